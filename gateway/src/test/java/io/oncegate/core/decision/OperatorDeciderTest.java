package io.oncegate.core.decision;

import static io.oncegate.core.SampleOperator.CLEAR;
import static io.oncegate.core.SampleOperator.CLEAR_SUCCEEDED;
import static io.oncegate.core.SampleOperator.ON_CALL;
import static io.oncegate.core.SampleOperator.RELEASE;
import static io.oncegate.core.SampleOperator.REOPEN;
import static io.oncegate.core.SampleOperator.judged;
import static io.oncegate.core.SampleOperator.resolve;
import static io.oncegate.core.SampleOperator.rule;
import static io.oncegate.core.SampleRequest.RETENTION;
import static io.oncegate.core.SampleRequest.SETTLE;
import static io.oncegate.core.SampleRequest.response;
import static io.oncegate.core.decision.StoredRecord.AT;
import static io.oncegate.core.decision.StoredRecord.NOW;
import static io.oncegate.core.decision.StoredRecord.REVISION;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.decision.OperatorDecider.Allowed;
import io.oncegate.core.decision.OperatorDecider.Denied;
import io.oncegate.core.record.Attribution;
import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.State;
import io.oncegate.core.record.VerdictType;
import io.oncegate.core.record.WriteContext;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The table state × operator's action → what is stored. */
class OperatorDeciderTest {
  private static final List<OperatorAction> ACTIONS =
      List.of(resolve(402), RELEASE, REOPEN, CLEAR, CLEAR_SUCCEEDED);
  private static final WriteContext LATER = new WriteContext(NOW + SETTLE, 100);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # record             | resolve       | release  | reopen        | clear    | clear, succeeded
          IN_FLIGHT            | denied        | denied   | denied        | denied   | denied
          LEASE_EXPIRED        | completed 402 | denied   | denied        | denied   | denied
          UNKNOWN              | completed 402 | denied   | denied        | denied   | denied
          UNKNOWN_AFTER_500    | completed 402 | denied   | denied        | denied   | denied
          UNKNOWN_PAST_SETTLE  | completed 402 | released | denied        | denied   | denied
          UNKNOWN_PAST_WINDOW  | completed 402 | denied   | denied        | denied   | denied
          BACKING_OFF          | completed 402 | denied   | denied        | denied   | denied
          BEING_LOOKED_UP      | completed 402 | denied   | denied        | denied   | denied
          LOOKUP_LEASE_EXPIRED | completed 402 | denied   | denied        | denied   | denied
          COMPLETED            | denied        | denied   | denied        | denied   | released
          COMPLETED_TOO_LARGE  | denied        | denied   | denied        | denied   | released
          COMPLETED_REDIRECT   | denied        | denied   | denied        | denied   | released
          REJECTED             | denied        | denied   | denied        | released | denied
          RETRYABLE            | denied        | denied   | denied        | released | denied
          RELEASED             | denied        | denied   | denied        | denied   | denied
          """)
  void eachStateAllowsOnlyItsOwnVerdicts(
      StoredRecord stored,
      String resolved,
      String released,
      String reopened,
      String cleared,
      String succeeded) {
    assertThat(row(stored.record(), AT))
        .containsExactly(resolved, released, reopened, cleared, succeeded);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # record            | verdict     | reopen        | clear    | clear, succeeded
          UNKNOWN_AFTER_500   | resolve 201 | unknown 500   | denied   | released
          UNKNOWN_AFTER_500   | resolve 399 | unknown 500   | denied   | released
          LEASE_EXPIRED       | resolve 400 | unknown       | released | denied
          UNKNOWN_PAST_SETTLE | release     | unknown       | denied   | denied
          RETRYABLE           | clear       | retryable 412 | denied   | denied
          REJECTED            | clear       | rejected 402  | denied   | denied
          COMPLETED           | succeeded   | completed 200 | denied   | denied
          """)
  void aVerdictIsFollowedOnlyByAReopenOrAClear(
      StoredRecord stored, String verdict, String reopened, String cleared, String succeeded) {
    KeyRecord before = stored.record();
    KeyRecord judged = judged(before, action(verdict), AT);

    assertThat(row(judged, LATER))
        .containsExactly("denied", "denied", reopened, cleared, succeeded);

    KeyRecord undone = judged(judged, REOPEN, LATER);
    assertThat(undone.state()).isEqualTo(before.stateAt(NOW));
    assertThat(undone.generation()).isEqualTo(before.generation());
    assertThat(undone.mayHaveEarlierAction()).isFalse();
    assertThat(undone.past().clearedBelow()).isZero();
    assertThat(undone.past().clearedSuccess()).isFalse();
    assertThat(rule(undone, REOPEN, LATER)).isInstanceOf(Denied.class);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
  void anOperatorWhoSawAnotherRevisionChangesNothing(StoredRecord stored) {
    long other = ApiRevision.of(stored.record(), LATER.now()) + 1;

    assertThat(ACTIONS)
        .map(action -> cell(OperatorDecider.decide(stored.record(), other, action, ON_CALL, LATER)))
        .containsOnly("denied");
  }

  @Test
  void oneWriteHoldsTheVerdictItsHistoryAndItsAuditEntry() {
    KeyRecord record = StoredRecord.LEASE_EXPIRED.record();
    Attribution by = new Attribution("finance", "December statement", "batch-1");

    ConditionalWrite write =
        ((Allowed)
                OperatorDecider.decide(record, ApiRevision.of(record, NOW), resolve(402), by, AT))
            .write();

    assertThat(write.expected()).isEqualTo(REVISION);
    assertThat(write.record().verdict().by()).isEqualTo(by);
    assertThat(write.record().history())
        .endsWith(
            HistoryEntry.of(HistoryEntry.Type.LEASE_EXPIRED, NOW),
            HistoryEntry.of(HistoryEntry.Type.OPERATOR_RESOLVED, NOW, 402, by));
    assertThat(write.audit())
        .isEqualTo(
            new AuditEntry(
                NOW,
                VerdictType.RESOLVE,
                record.recordKey(),
                ApiRevision.of(write.record(), NOW),
                402,
                "finance",
                "December statement",
                "batch-1"));
  }

  @Test
  void aClearOfARecordThatWasUnknownWaitsExactlyAsLongAsARelease() {
    long releaseAfter = OperatorOptions.of(StoredRecord.UNKNOWN.record(), NOW).releaseAfter();
    KeyRecord resolved =
        judged(
            StoredRecord.UNKNOWN
                .record()
                .withEntry(HistoryEntry.of(HistoryEntry.Type.LOST, releaseAfter - SETTLE)),
            resolve(402),
            AT);

    assertThat(((Denied) rule(resolved, CLEAR, new WriteContext(releaseAfter - 1, 1))).why())
        .contains("may still act", Instant.ofEpochMilli(releaseAfter).toString());
    assertThat(rule(resolved, CLEAR, new WriteContext(releaseAfter, 1)))
        .isInstanceOf(Allowed.class);
  }

  @Test
  void aClearWaitsUntilTheProviderHasForgottenAKeyThatWouldNotChange() {
    KeyRecord rejected = StoredRecord.REJECTED.record();
    KeyRecord forwarded =
        rejected.withGeneration(rejected.generation().withKeyRememberedUntil(LATER.now()));

    assertThat(((Denied) rule(forwarded, CLEAR, AT)).why())
        .contains("still remembers the key", Instant.ofEpochMilli(LATER.now()).toString());
    assertThat(judged(forwarded, CLEAR, LATER).generation().number()).isEqualTo(1);
  }

  @Test
  void anAnswerThatExpiredWhileItWasClearedComesBackForAWholeRetention() {
    KeyRecord old =
        StoredRecord.COMPLETED
            .record()
            .withState(new State.Completed(response(201, ""), false, NOW + 1));

    KeyRecord reopened = judged(judged(old, CLEAR_SUCCEEDED, AT), REOPEN, LATER);

    assertThat(reopened.dueAt()).isEqualTo(LATER.now() + RETENTION);
  }

  @Test
  void aReopenBringsBackNoLookupsLease() {
    KeyRecord reopened =
        judged(judged(StoredRecord.BEING_LOOKED_UP.record(), resolve(201), AT), REOPEN, AT);

    assertThat(((State.Unknown) reopened.state()).hasUnfinishedLookup()).isFalse();
  }

  @Test
  void onlyAProvidersOwnSuccessIsCachedAndOnlyItsClearWaitsForCaches() {
    KeyRecord resolved = judged(StoredRecord.UNKNOWN.record(), resolve(201), AT);
    KeyRecord success = StoredRecord.COMPLETED.record();
    KeyRecord failure =
        success.withState(new State.Completed(response(409, ""), false, NOW + RETENTION));
    KeyRecord refusalIn200 =
        success.withState(new State.Completed(response(200, ""), true, NOW + RETENTION));

    assertThat(List.of(resolved, failure, refusalIn200, StoredRecord.COMPLETED_REDIRECT.record()))
        .noneMatch(KeyRecord::isCacheable);
    assertThat(success.isCacheable()).isTrue();
    assertThat(((Allowed) rule(success, CLEAR_SUCCEEDED, AT)).mayBeCached()).isTrue();
    assertThat(((Allowed) rule(resolved, CLEAR_SUCCEEDED, LATER)).mayBeCached()).isFalse();
    assertThat(((Allowed) rule(failure, CLEAR, AT)).mayBeCached()).isFalse();
  }

  @Test
  void aVerdictThatClosesTheNextGenerationWaitsForTheClearedSuccessToLeaveCaches() {
    KeyRecord next =
        judged(StoredRecord.COMPLETED.record(), CLEAR_SUCCEEDED, AT)
            .withState(StoredRecord.UNKNOWN.record().state());

    assertThat(((Allowed) rule(next, resolve(201), AT)).mayBeCached()).isTrue();
  }

  private static OperatorAction action(String name) {
    return switch (name) {
      case "release" -> RELEASE;
      case "clear" -> CLEAR;
      case "succeeded" -> CLEAR_SUCCEEDED;
      default -> resolve(Integer.parseInt(name.substring("resolve ".length())));
    };
  }

  private static List<String> row(KeyRecord record, WriteContext at) {
    return ACTIONS.stream().map(action -> cell(rule(record, action, at))).toList();
  }

  private static String cell(OperatorDecider.Ruling ruling) {
    return ruling instanceof Allowed allowed ? Cells.of(allowed.write()) : "denied";
  }
}
