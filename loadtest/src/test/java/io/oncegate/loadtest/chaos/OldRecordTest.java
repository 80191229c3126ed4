package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.OldRecord.OldState;
import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OldRecordTest {
  private static final String REFERENCE = "action-1";

  private final ProviderLedger ledger = new ProviderLedger();
  private final AnswerLog answers = new AnswerLog();

  @ParameterizedTest
  @CsvSource({
    "replayed, a, id 1, true",
    "replayed, a, '', false",
    "replayed, b, id 1, false",
    "stored, a, id 1, false"
  })
  void aCompletedRecordMustBeReplayedByteForByte(
      String mark, String requestId, String body, boolean obeyed) {
    OldRecord old = completed();
    answers.add(REFERENCE, new CallerReply(201, mark, requestId, body));
    assertThat(old.wasObeyed(ledger, answers, false)).isEqualTo(obeyed);
  }

  @Test
  void aRecordThatNobodyRetriedDoesNotCountAsObeyed() {
    assertThat(completed().wasObeyed(ledger, answers, false)).isFalse();
  }

  @Test
  void aCompletedPaymentMustNotReachTheBankThoughTheBankWouldDeduplicate() {
    OldRecord old = completed();
    received();
    answered("replayed");
    assertThat(old.wasObeyed(ledger, answers, false)).isFalse();
  }

  @Test
  void unknownMailMustStayHeldThoughItWasNeverSent() {
    OldRecord old = old(ProviderKind.MAIL, OldState.UNKNOWN);
    assertThat(old.wasObeyed(ledger, answers, true)).isTrue();
    sentAndAnswered("stored");
    assertThat(old.wasObeyed(ledger, answers, false)).isFalse();
  }

  @Test
  void anUnknownShipmentMustBeSettled() {
    OldRecord old = old(ProviderKind.COURIER, OldState.UNKNOWN);
    assertThat(old.wasObeyed(ledger, answers, true)).isFalse();
    sentAndAnswered("recovered");
    assertThat(old.wasObeyed(ledger, answers, false)).isTrue();
  }

  @Test
  void aReleasedRecordMustBeSentExactlyOnce() {
    received();
    OldRecord old = old(ProviderKind.BANK, OldState.RELEASED);
    assertThat(old.wasObeyed(ledger, answers, true)).isFalse();
    sentAndAnswered("stored");
    assertThat(old.wasObeyed(ledger, answers, false)).isTrue();
    received();
    assertThat(old.wasObeyed(ledger, answers, false)).isFalse();
  }

  private OldRecord completed() {
    sentAndAnswered("stored");
    return old(ProviderKind.BANK, OldState.COMPLETED);
  }

  private OldRecord old(ProviderKind provider, OldState state) {
    return new OldRecord(
        new PlannedAction(provider, REFERENCE, "{}"),
        state,
        ledger.calls(REFERENCE).size(),
        answers.of(REFERENCE).size());
  }

  private void sentAndAnswered(String mark) {
    received();
    ledger.add(REFERENCE, new ProviderLedger.LedgerEntry(0, "{}", 201, "id 1"));
    answered(mark);
  }

  private void received() {
    ledger.add(REFERENCE, new ProviderLedger.ReceivedCall(0, "POST", null));
  }

  private void answered(String mark) {
    answers.add(REFERENCE, new CallerReply(201, mark, "a", "id 1"));
  }
}
