package io.oncegate.core;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An answer that settles the action, whichever attempt or lookup brought it.
 *
 * @param own the record as its finder knew it, whose fingerprint and credentials go with the answer
 */
record Completion(
    KeyRecord own,
    Identity identity,
    Policy policy,
    Answer.Relay answer,
    Step.Kind kind,
    Events.@Nullable Recovery recovery) {

  /**
   * Completes any record that is not complete yet, even a released one or somebody else's claim.
   */
  Conclusion of(@Nullable KeyRecord current, boolean owned, Moment moment) {
    if (current != null && current.state() instanceof State.Completed winner) {
      return Conclusion.tell(afterLosing(current, winner));
    }
    Response response = answer.response();
    boolean correctable = identity.correctable() && policy.responses().isRefusal(response);
    State completed =
        new State.Completed(
            response.forStorage(), correctable, moment.now() + policy.retentionMillis());
    List<Step> history =
        current == null
            ? own.history()
            : owned ? current.history() : current.historyAt(moment.now());
    Step step = new Step(kind, moment.now(), response.status(), "", "");
    Write write =
        moment.replace(
            current, own.subject(), own.origin(), completed, KeyRecord.append(history, step));
    return new Conclusion(write, answer, recovery);
  }

  /** The first answer stands. It is shown only to a request that could have it replayed. */
  private Answer afterLosing(KeyRecord current, State.Completed winner) {
    Origin origin = current.origin();
    return identity.credentials().open(origin.credentials())
            && identity.fingerprint().equals(origin.fingerprint())
        ? Arrival.replay(winner)
        : new Answer.Relay(
            answer.response(), IdempotencyStatus.UNRECORDED, false, answer.overflow());
  }
}
