package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.provider.RequestFault;
import io.oncegate.loadtest.chaos.receiver.BookedEvent;
import io.oncegate.loadtest.chaos.receiver.ReceiverBooks;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.OnlyTry;
import io.oncegate.loadtest.support.EnumNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BackgroundComparisonTest {
  private static final String PAYMENT = "bank-1";
  private static final long HEARD_AT = 1000;

  private final ProviderLedger ledger = new ProviderLedger();
  private final Map<String, OnlyTry> tries = new HashMap<>();
  private final Map<String, JsonNode> listed = new HashMap<>();
  private final ReceiverBooks books = new ReceiverBooks();

  @ParameterizedTest
  @CsvSource({
    "502, upstream_unreachable",
    "503, store_unavailable",
    "503, upstream_paused",
    "429, slow_down",
    "402, declined"
  })
  void findsAnActionDoneThoughItsCallerHeardThatItWasNot(int status, String code) {
    heard(status, code);
    assertThat(found()).isEmpty();
    doneAndBooked(HEARD_AT - 1, 201);
    assertViolations(BackgroundFinding.DONE_THOUGH_DENIED);
  }

  @ParameterizedTest
  @CsvSource({
    "0, timeout",
    "409, in_flight",
    "500, internal",
    "503, outcome_pending",
    "504, outcome_unknown"
  })
  void theWorkerMayActAfterAnAnswerThatDeniesNothing(int status, String code) {
    heard(status, code);
    doneAndBooked(HEARD_AT + 1, 201);
    event(BookedEvent.SETTLED, 5, "completed", 201);
    assertThat(found()).isEmpty();
  }

  @Test
  void aDeclineThatTheLedgerHasIsNoAction() {
    heard(402, "declined");
    doneAndBooked(HEARD_AT - 1, 402);
    assertThat(found()).isEmpty();
  }

  @Test
  void aRelayed401AllowsAnEarlierActionAndLookupsButNoResend() {
    heard(401, "expired");
    doneAndBooked(HEARD_AT - 1, 201);
    called(HEARD_AT + 1, "GET", null);
    assertThat(found()).isEmpty();
    called(HEARD_AT + 2, "POST", null);
    assertViolations(BackgroundFinding.DONE_THOUGH_DENIED);
  }

  @ParameterizedTest
  @CsvSource({
    "bank, ''",
    "courier, ''",
    "bank, not_kept",
    "bank, caller_refused",
    "bank, credentials_refused"
  })
  void findsARecordThatTheWorkerLeftThoughTheProviderRefusedNoCredentials(
      String upstream, String reason) {
    listAndAnnounce(upstream, reason);
    assertViolations(BackgroundFinding.LEFT_UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({"caller_refused, BARRED_BY_A_RELAYED_401", "credentials_refused, PAUSED_BY_A_401"})
  void aRecordThatA401StoppedIsCountedButNoViolation(String reason, BackgroundFinding expected) {
    called(0, "POST", RequestFault.UNAUTHORIZED);
    listAndAnnounce("bank", reason);
    assertThat(found()).containsExactly(expected);
    assertThat(result(0).hasViolation()).isFalse();
  }

  @Test
  void heldMailNeedNotBeInTheBooksButMustBeAnnounced() {
    done(0, 201);
    listAndAnnounce("mail", "");
    assertThat(found()).isEmpty();
    event(BookedEvent.SETTLED, 2, "released", 0);
    assertViolations(BackgroundFinding.EVENT_MISSING);
  }

  @Test
  void findsAnActionOfWhichTheReceiverHeardNothing() {
    done(0, 201);
    assertViolations(BackgroundFinding.BOOKS_DIFFER, BackgroundFinding.EVENT_MISSING);
  }

  @Test
  void findsABookedActionThatWasNeverDone() {
    event(BookedEvent.COMPLETED, 1, "completed", 201);
    assertViolations(BackgroundFinding.BOOKS_DIFFER);
  }

  @Test
  void findsADeclineThatWasBookedAsAPayment() {
    done(0, 402);
    event(BookedEvent.COMPLETED, 1, "completed", 201);
    assertViolations(BackgroundFinding.BOOKS_DIFFER);
  }

  @Test
  void findsAnAnnouncedRecordThatClosedInSilence() {
    event(BookedEvent.UNKNOWN, 1, "unknown", 0);
    assertViolations(BackgroundFinding.BOOKS_DIFFER, BackgroundFinding.EVENT_MISSING);
    event(BookedEvent.SETTLED, 2, "released", 0);
    assertThat(found()).isEmpty();
  }

  @Test
  void findsACallerInDoubtWhoseRecordWasNotReportedAsSettled() {
    heard(504, "outcome_unknown");
    doneAndBooked(0, 201);
    assertViolations(BackgroundFinding.EVENT_MISSING);
  }

  @Test
  void theLaterTimestampWinsWhateverTheOrderAndTheRepeats() {
    doneAndBooked(0, 201);
    event(BookedEvent.SETTLED, 2, "released", 0);
    event(BookedEvent.UNKNOWN, 1, "unknown", 0);
    event(BookedEvent.UNKNOWN, 1, "unknown", 0);
    assertThat(found()).isEmpty();
    assertThat(books.counts().repeats()).isEqualTo(1);
    assertThat(books.counts().outOfOrder()).isEqualTo(2);
  }

  @Test
  void findsAnEventThatCameUnderASecondId() {
    doneAndBooked(0, 201);
    books.add("another", PAYMENT, books.of(PAYMENT).get(0));
    assertViolations(BackgroundFinding.EVENT_ID_CHANGED);
  }

  @Test
  void findsTwoEventsUnderOneId() {
    books.add("one", PAYMENT, new BookedEvent(BookedEvent.SETTLED, 1, "released", 0, 0));
    books.add("one", PAYMENT, new BookedEvent(BookedEvent.SETTLED, 2, "released", 0, 0));
    assertViolations(BackgroundFinding.EVENT_ID_CHANGED);
  }

  @Test
  void anInvalidDeliveryIsAViolation() {
    assertThat(result(1).hasViolation()).isTrue();
  }

  @Test
  void aRunInWhichTheWorkerSettledNothingIsTooMild() {
    heard(504, "outcome_unknown");
    doneAndBooked(0, 201);
    assertThat(result(0).wasTooMild()).isTrue();
    books.add("settled", PAYMENT, new BookedEvent(BookedEvent.SETTLED, 9, "completed", 201, 1));
    assertThat(result(0).wasTooMild()).isFalse();
  }

  @Test
  void theTimeToSettleRunsFromTheEndOfTheFaultThatMetTheTryAndOfNoLaterOne() {
    heard(0, "reset");
    books.add("settled", PAYMENT, new BookedEvent(BookedEvent.SETTLED, 9000, "completed", 201, 1));
    List<FaultInjector.Injection> faults =
        List.of(
            fault(SystemFault.GATEWAY_KILLED, 900, 3000),
            fault(SystemFault.RECEIVER_DOWN, 900, 7000),
            fault(SystemFault.REDIS_PAUSED, 2000, 8000));

    assertThat(RecoveryTimes.untilSettled(tries, faults, books))
        .containsEntry("the_fault_ended", new RecoveryTimes(1, 6000, 6000, 6000))
        .containsEntry("the_caller_left", new RecoveryTimes(1, 8000, 8000, 8000));
  }

  private static FaultInjector.Injection fault(SystemFault fault, long from, long until) {
    return new FaultInjector.Injection(
        fault, from, CompletableFuture.completedFuture(until), List.of());
  }

  private void heard(int status, String code) {
    tries.put(
        PAYMENT,
        new OnlyTry(HEARD_AT, new CallerReply(status, "", "", "{\"code\":\"" + code + "\"}")));
  }

  private void called(long atMillis, String method, @Nullable RequestFault fault) {
    ledger.add(PAYMENT, new ProviderLedger.ReceivedCall(atMillis, method, fault));
  }

  private void done(long atMillis, int status) {
    called(atMillis, "POST", null);
    ledger.add(PAYMENT, new ProviderLedger.LedgerEntry(atMillis, "pay", status, "id 1"));
  }

  private void doneAndBooked(long atMillis, int status) {
    done(atMillis, status);
    event(BookedEvent.COMPLETED, 5, "completed", status);
  }

  private void event(String type, long atMillis, String state, int status) {
    books.add(type + atMillis, PAYMENT, new BookedEvent(type, atMillis, state, status, 0));
  }

  private void listAndAnnounce(String upstream, String reason) {
    Map<String, Object> background = Map.of("reason", Map.of("code", reason));
    listed.put(
        PAYMENT,
        JsonMapper.shared().valueToTree(Map.of("upstream", upstream, "background", background)));
    event(BookedEvent.UNKNOWN, 1, "unknown", 0);
  }

  private void assertViolations(BackgroundFinding... expected) {
    assertThat(found()).containsExactlyInAnyOrder(expected);
    assertThat(result(0).hasViolation()).isTrue();
  }

  private BackgroundResult result(int invalidDeliveries) {
    Map<String, Integer> counts =
        found().stream().collect(Collectors.toMap(EnumNames::snakeCase, finding -> 1));
    return new BackgroundResult(
        2,
        1,
        counts,
        RecoveryTimes.untilSettled(tries, List.of(), books),
        books.counts(),
        invalidDeliveries,
        null);
  }

  private List<BackgroundFinding> found() {
    BackgroundComparison comparison = new BackgroundComparison(ledger, tries, listed, books);
    return Stream.of(BackgroundFinding.values())
        .filter(each -> !comparison.under(each).isEmpty())
        .toList();
  }
}
