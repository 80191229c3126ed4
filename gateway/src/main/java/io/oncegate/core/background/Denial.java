package io.oncegate.core.background;

import io.oncegate.core.decision.Backoff;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Response;
import io.oncegate.core.policy.Classification;
import io.oncegate.core.policy.Meaning;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Pointer;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.State;
import io.oncegate.core.record.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules for an answer that a caller may take for "nothing happened". It may then pay in another
 * way, so where the worker resends, such an answer needs the store's word that the worker has not
 * and will not. Without that word the caller hears {@code outcome_pending}.
 */
public final class Denial {
  /**
   * A larger 2xx is replayed as a success, since matchers would hold up the loop at each replay.
   */
  private static final int MAX_REFUSAL_BYTES = 64 << 10;

  private Denial() {}

  /** Whether the worker may resend for this request, by its route or by its record, if any. */
  public static boolean isAtRisk(Policy policy, @Nullable KeyRecord record) {
    return policy.workerResends()
        || (record != null && record.background().resends() == Background.Resends.ALLOWED);
  }

  /**
   * Whether an answer says that nothing happened. An exchange's 4xx do not: they say that this is
   * not the request that has the key, or that it is no request at all.
   */
  public static boolean is(Answer answer, Policy policy) {
    Response replayed = replayedIn(answer);
    if (answer instanceof Answer.Failure failure) {
      return replayed == null
          ? saysNotSent(failure) && failure.problem().status() >= 500
          : !replayed.isSuccess();
    }
    Response response = ((Answer.Relay) answer).response();
    if (!response.isSuccess()) {
      return replayed != null || !policy.responses().listsAsUnknown(response);
    }
    if (replayed != null && response.body().size() > MAX_REFUSAL_BYTES) {
      return false;
    }
    Meaning meaning = policy.responses().read(response);
    return meaning.classification() != Classification.UNKNOWN && !meaning.showsAction();
  }

  /** The same for the answer of a request that has made a claim and will not send on it. */
  public static boolean isAfterClaim(Answer answer) {
    return !(answer instanceof Answer.Failure failure) || saysNotSent(failure);
  }

  /**
   * Whether a durable reading of the record can confirm it. The result of the caller's own attempt
   * is confirmed by the write that records it, or not at all.
   */
  public static boolean restsOnReading(Answer answer) {
    return answer instanceof Answer.Relay relay
        ? relay.status() == IdempotencyStatus.REPLAYED
        : ((Answer.Failure) answer).status() != IdempotencyStatus.RELEASED;
  }

  /** Whether it stands, given what a durable reading has found at each of the request's ids. */
  public static boolean stands(Answer answer, List<Stored> found, List<RecordId> ids) {
    Response replayed = replayedIn(answer);
    return replayed == null
        ? found.stream().noneMatch(stored -> mayBeResent(stored, ids))
        : found.stream().allMatch(stored -> agreesWith(replayed, stored));
  }

  /** Whether a request is turned away, before its record is read, for no fault in its content. */
  public static boolean isForWantOfMeans(Answer.Failure failure) {
    return failure.status() != IdempotencyStatus.UNPROTECTED
        && (failure.problem() == Problem.OVERLOADED
            || failure.problem() == Problem.STORE_UNAVAILABLE
            || failure.problem() == Problem.REQUEST_TIMEOUT);
  }

  /** What the caller hears in its place. */
  public static Answer.Failure instead(Answer answer, long now) {
    return answer instanceof Answer.Relay relay
        ? Answer.pending(Backoff.retryAfterMillis(relay.response(), now))
        : instead((Answer.Failure) answer);
  }

  /** It names what went wrong, which {@code outcome_pending} alone would hide from an operator. */
  public static Answer.Failure instead(Answer.Failure failure) {
    String cause =
        ("It stands in for " + failure.problem().code() + ". " + failure.cause()).strip();
    return new Answer.Failure(
        Problem.OUTCOME_PENDING, cause, IdempotencyStatus.UNKNOWN, failure.retryAfterMillis());
  }

  private static boolean mayBeResent(Stored stored, List<RecordId> ids) {
    if (stored instanceof Pointer pointer) {
      // The record may be under settings that only another instance has, and so has not been read.
      return !ids.contains(pointer.target());
    }
    KeyRecord record = (KeyRecord) stored;
    Background background = record.background();
    return !(record.state() instanceof State.Released)
        && (background.resends() == Background.Resends.ALLOWED || background.resent() > 0);
  }

  /** A failover may have undone the answer since it was read, and the worker found another. */
  private static boolean agreesWith(Response replayed, Stored stored) {
    return !(stored instanceof KeyRecord record)
        || record.state() instanceof State.Released
        || (record.state() instanceof State.Completed done
            && done.response().forCaller().equals(replayed));
  }

  /** The record's answer, or what is left of one that was too large to keep; else null. */
  private static @Nullable Response replayedIn(Answer answer) {
    if (answer instanceof Answer.Relay relay) {
      return relay.status() == IdempotencyStatus.REPLAYED ? relay.response() : null;
    }
    return ((Answer.Failure) answer).notKept();
  }

  private static boolean saysNotSent(Answer.Failure failure) {
    return switch (failure.problem().delivery()) {
      case TURNED_AWAY, NOT_REACHED -> true;
      case WAITING, ANSWERED, UNKNOWN -> false;
    };
  }
}
