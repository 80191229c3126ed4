package io.oncegate.loadtest.chaos;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.receiver.BookedEvent;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.OnlyTry;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The result of one {@link ChaosTrial}. It is written to the JSON result as it stands.
 *
 * @param heldThenFreed mail that a caller set aside unsent, and that a later retry could send
 * @param oldRecords empty unless the trial was a rollout
 * @param background null unless callers gave up
 * @param evidence all that is known about the first few actions under each violation
 */
record TrialResult(
    String protection,
    boolean passed,
    int processFaults,
    int connectionFaults,
    Map<String, Integer> requestFaults,
    Map<String, Integer> findings,
    Map<String, Integer> doneTwiceByProvider,
    int heldThenFreed,
    Map<String, Integer> replies,
    Map<String, RecoveryTimes> recoveryByFault,
    Map<String, RecoveryTimes> recoveryByProvider,
    @JsonProperty("strikes") List<InjectionTime> injections,
    List<OldRecordCount> oldRecords,
    @Nullable BackgroundResult background,
    List<Evidence> evidence) {

  /**
   * The records of one provider that were in one state when a rollout began.
   *
   * @param leftAlone how many of them nobody retried until every gateway was replaced
   */
  record OldRecordCount(String state, String provider, int records, int leftAlone) {}

  /** When a fault was injected. */
  record InjectionTime(String fault, long atMillis) {}

  /** One action as the provider, the callers, the receiver and the gateway saw it. */
  record Evidence(
      String finding,
      String reference,
      List<ProviderLedger.ReceivedCall> calls,
      List<ProviderLedger.LedgerEntry> done,
      List<AnswerLog.TimedReply> answers,
      @Nullable OnlyTry onlyTry,
      List<BookedEvent> events,
      @Nullable JsonNode record) {}

  /**
   * The gateway must show no violation. A control must show duplicates, or the run was too mild.
   */
  static boolean passes(Protection protection, Map<ChaosFinding, List<String>> findings) {
    return protection == Protection.GATEWAY
        ? findings.entrySet().stream()
            .noneMatch(found -> found.getKey().isViolation() && !found.getValue().isEmpty())
        : !findings.getOrDefault(ChaosFinding.DONE_TWICE, List.of()).isEmpty();
  }
}
