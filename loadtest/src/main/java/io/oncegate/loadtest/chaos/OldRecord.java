package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.CallerReply;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import java.util.List;

/**
 * A record that the gateways wrote before a rollout, and what they owe it afterwards.
 *
 * @param calls how many calls about it the provider had received by then
 * @param replies how many final answers its callers had got by then
 */
record OldRecord(PlannedAction action, OldState state, int calls, int replies) {
  /** The state of a record when the rollout began. */
  enum OldState {
    COMPLETED,
    UNKNOWN,
    RELEASED
  }

  /**
   * Whether its retries were treated as its state demands.
   *
   * @param held whether its last job was set aside
   */
  boolean wasObeyed(ProviderLedger ledger, AnswerLog answers, boolean held) {
    List<ProviderLedger.ReceivedCall> allCalls = ledger.calls(action.reference());
    List<ProviderLedger.ReceivedCall> newCalls = allCalls.subList(calls, allCalls.size());
    List<CallerReply> allReplies =
        answers.of(action.reference()).stream().map(AnswerLog.TimedReply::reply).toList();
    List<CallerReply> newReplies = allReplies.subList(replies, allReplies.size());
    boolean answered = !held && !newReplies.isEmpty();
    boolean doneOnce = ledger.entries(action.reference()).size() == 1;
    return switch (state) {
      case COMPLETED ->
          answered
              && newCalls.isEmpty()
              && newReplies.stream().allMatch(reply -> replays(reply, allReplies));
      case UNKNOWN ->
          action.provider().holds()
              ? held && newCalls.isEmpty() && newReplies.isEmpty()
              : answered && doneOnce;
      case RELEASED ->
          answered
              && doneOnce
              && newCalls.stream().filter(call -> call.method().equals("POST")).count() == 1;
    };
  }

  private boolean replays(CallerReply reply, List<CallerReply> allReplies) {
    return allReplies.subList(0, replies).stream()
        .filter(CallerReply::isRecorded)
        .map(first -> new CallerReply(first.status(), "replayed", first.requestId(), first.body()))
        .anyMatch(reply::equals);
  }
}
