package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A comparison of a trial's ledger and answers with the ledger of the baseline, which had no
 * faults.
 *
 * @param ends how each reference's last job ended
 * @param listed the references that the gateway lists as unknown
 * @param disobeyed the references whose {@link OldRecord} was not obeyed
 */
record LedgerComparison(
    ProviderLedger baseline,
    ProviderLedger withFaults,
    AnswerLog answers,
    Map<String, QueuedJob.End> ends,
    Set<String> listed,
    Set<String> disobeyed) {

  /** The references under each finding; every finding is present. */
  Map<ChaosFinding, List<String>> findings() {
    Set<String> references = new TreeSet<>(baseline.references());
    references.addAll(withFaults.references());
    Map<ChaosFinding, List<String>> findings = new EnumMap<>(ChaosFinding.class);
    for (ChaosFinding finding : ChaosFinding.values()) {
      findings.put(finding, references.stream().filter(each -> holds(finding, each)).toList());
    }
    return findings;
  }

  private boolean holds(ChaosFinding finding, String reference) {
    List<ProviderLedger.LedgerEntry> done = withFaults.entries(reference);
    QueuedJob.End end = ends.getOrDefault(reference, QueuedJob.End.OPEN);
    boolean held = end == QueuedJob.End.HELD;
    return switch (finding) {
      case DONE_TWICE -> done.size() > 1;
      case MISSING -> done.isEmpty() && !held;
      case DONE_DIFFERENTLY -> done.stream().anyMatch(entry -> !doneInBaseline(reference, entry));
      case ANSWERED_DIFFERENTLY -> answeredDifferently(replies(reference), held);
      case REPLAYED_THEN_LOST -> replayedThenLost(replies(reference), held);
      case ANSWERED_FALSELY -> replies(reference).stream().anyMatch(r -> !matchesLedger(done, r));
      case UNSETTLED -> end == QueuedJob.End.OPEN || (!held && listed.contains(reference));
      case HELD_BUT_UNLISTED -> held && !listed.contains(reference);
      case OLD_RECORD_DISOBEYED -> disobeyed.contains(reference);
      case HELD_AND_SENT -> held && !done.isEmpty();
      case HELD_AND_NOT_SENT -> held && done.isEmpty();
    };
  }

  private boolean doneInBaseline(String reference, ProviderLedger.LedgerEntry entry) {
    return baseline.entries(reference).stream()
        .anyMatch(
            wanted ->
                wanted.request().equals(entry.request()) && wanted.status() == entry.status());
  }

  /**
   * Status and body must always agree. The Request-Id must too once an answer is recorded; before
   * that, as with one marked unrecorded, a resend may fairly bring another.
   */
  private static boolean answeredDifferently(List<CallerReply> replies, boolean held) {
    long contents = replies.stream().map(r -> r.status() + " " + r.body()).distinct().count();
    List<CallerReply> fromFirstHand =
        replies.stream()
            .dropWhile(reply -> !reply.isRecorded() || reply.mark().equals("replayed"))
            .toList();
    return contents > 1 || withdrawn(fromFirstHand, held);
  }

  private static boolean replayedThenLost(List<CallerReply> replies, boolean held) {
    return withdrawn(replies, held) && !answeredDifferently(replies, held);
  }

  private static boolean withdrawn(List<CallerReply> replies, boolean held) {
    long recorded =
        replies.stream()
            .filter(CallerReply::isRecorded)
            .map(CallerReply::requestId)
            .distinct()
            .count();
    return recorded > (held ? 0 : 1);
  }

  private static boolean matchesLedger(List<ProviderLedger.LedgerEntry> done, CallerReply reply) {
    return done.stream()
        .anyMatch(entry -> entry.status() == reply.status() && entry.answer().equals(reply.body()));
  }

  private List<CallerReply> replies(String reference) {
    return answers.of(reference).stream().map(AnswerLog.TimedReply::reply).toList();
  }
}
