package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LedgerComparisonTest {
  private static final String MAIL = "mail-1";
  private static final String REQUEST = "to ada";

  private final ProviderLedger baseline = new ProviderLedger();
  private final ProviderLedger withFaults = new ProviderLedger();
  private final AnswerLog answers = new AnswerLog();
  private final Set<String> listed = new HashSet<>();
  private QueuedJob.End end = QueuedJob.End.ANSWERED;

  @BeforeEach
  void recordTheBaseline() {
    baseline.add(MAIL, new ProviderLedger.LedgerEntry(0, REQUEST, 201, "id 9"));
  }

  @Test
  void oneEffectAndOneAnswerIsNoFinding() {
    done("id 1");
    answered("stored", "a", "id 1");
    answers.add(MAIL, new CallerReply(503, "", "", "store_unavailable"));
    answered("replayed", "a", "id 1");
    assertThat(found()).isEmpty();
    assertThat(passes(Protection.GATEWAY)).isTrue();
  }

  @Test
  void findsAnActionDoneTwiceThoughItsCallerSawOneAnswer() {
    done("id 1");
    done("id 2");
    answered("stored", "b", "id 2");
    assertViolations(ChaosFinding.DONE_TWICE);
  }

  @Test
  void findsAnActionThatWasAnsweredButNeverDone() {
    answered("stored", "a", "id 1");
    assertViolations(ChaosFinding.MISSING, ChaosFinding.ANSWERED_FALSELY);
  }

  @Test
  void findsARequestThatWasAltered() {
    withFaults.add(MAIL, new ProviderLedger.LedgerEntry(0, "to bob", 201, "id 1"));
    answered("stored", "a", "id 1");
    assertViolations(ChaosFinding.DONE_DIFFERENTLY);
  }

  @Test
  void findsAnActionThatNobodyAskedFor() {
    done("id 1");
    withFaults.add("mail-2", new ProviderLedger.LedgerEntry(0, REQUEST, 201, "id 2"));
    assertThat(findings().get(ChaosFinding.DONE_DIFFERENTLY)).containsExactly("mail-2");
  }

  @Test
  void findsAReplayWithAnotherBody() {
    done("id 1");
    answered("stored", "a", "id 1");
    answered("replayed", "a", "id");
    assertViolations(ChaosFinding.ANSWERED_DIFFERENTLY, ChaosFinding.ANSWERED_FALSELY);
  }

  @Test
  void findsTwoRecordedAnswersThatDifferOnlyInAHeader() {
    done("id 1");
    answered("stored", "a", "id 1");
    answered("recovered", "b", "id 1");
    assertViolations(ChaosFinding.ANSWERED_DIFFERENTLY);
  }

  @Test
  void anUnrecordedAnswerPromisesNoHeaders() {
    done("id 1");
    answered("unrecorded", "a", "id 1");
    answered("recovered", "b", "id 1");
    assertThat(found()).isEmpty();
  }

  @Test
  void findsARecordedAnswerThatTurnedIntoAHeldRecord() {
    done("id 1");
    answered("stored", "a", "id 1");
    end = QueuedJob.End.HELD;
    listed.add(MAIL);
    assertViolations(ChaosFinding.ANSWERED_DIFFERENTLY, ChaosFinding.HELD_AND_SENT);
  }

  @Test
  void findsAReplayWithAnotherHeader() {
    done("id 1");
    answered("stored", "a", "id 1");
    answered("replayed", "b", "id 1");
    assertViolations(ChaosFinding.ANSWERED_DIFFERENTLY);
  }

  @Test
  void namesAnAnswerThatWasOnlyReplayedBeforeItWasLost() {
    done("id 1");
    answered("replayed", "a", "id 1");
    answered("recovered", "b", "id 1");
    assertThat(found()).containsExactly(ChaosFinding.REPLAYED_THEN_LOST);
    assertThat(passes(Protection.GATEWAY)).isTrue();
  }

  @Test
  void findsAWrongfulRefusal() {
    done("id 1");
    answers.add(MAIL, new CallerReply(422, "", "", "key_reused"));
    assertViolations(ChaosFinding.ANSWERED_FALSELY);
  }

  @Test
  void findsAJobThatNeverEnded() {
    done("id 1");
    end = QueuedJob.End.OPEN;
    assertViolations(ChaosFinding.UNSETTLED);
  }

  @Test
  void findsAnAnsweredJobThatIsStillListed() {
    done("id 1");
    answered("stored", "a", "id 1");
    listed.add(MAIL);
    assertViolations(ChaosFinding.UNSETTLED);
  }

  @Test
  void findsHeldMailThatIsNotListed() {
    end = QueuedJob.End.HELD;
    assertViolations(ChaosFinding.HELD_BUT_UNLISTED, ChaosFinding.HELD_AND_NOT_SENT);
  }

  @Test
  void heldMailThatIsListedIsCountedButNoViolation() {
    end = QueuedJob.End.HELD;
    listed.add(MAIL);
    assertThat(found()).containsExactly(ChaosFinding.HELD_AND_NOT_SENT);
    assertThat(passes(Protection.GATEWAY)).isTrue();
  }

  @Test
  void aControlPassesOnlyWithDuplicates() {
    done("id 1");
    assertThat(passes(Protection.LOCK)).isFalse();
    done("id 2");
    assertThat(passes(Protection.LOCK)).isTrue();
  }

  private void done(String answer) {
    withFaults.add(MAIL, new ProviderLedger.LedgerEntry(0, REQUEST, 201, answer));
  }

  private void answered(String mark, String requestId, String body) {
    answers.add(MAIL, new CallerReply(201, mark, requestId, body));
  }

  private void assertViolations(ChaosFinding... expected) {
    assertThat(found()).containsExactlyInAnyOrder(expected);
    assertThat(passes(Protection.GATEWAY)).isFalse();
  }

  private boolean passes(Protection protection) {
    return TrialResult.passes(protection, findings());
  }

  private List<ChaosFinding> found() {
    return Stream.of(ChaosFinding.values())
        .filter(each -> !findings().get(each).isEmpty())
        .toList();
  }

  private Map<ChaosFinding, List<String>> findings() {
    return new LedgerComparison(baseline, withFaults, answers, Map.of(MAIL, end), listed, Set.of())
        .findings();
  }
}
