package io.oncegate.delivery;

import io.oncegate.core.decision.Backoff;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Response;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why a post did not deliver its event.
 *
 * @param cause for a log; it holds nothing that the receiver wrote
 * @param retryAfterMillis the pause that the receiver asked for, or 0
 */
record PostFailure(FailureKind kind, String cause, long retryAfterMillis) {
  /** The statuses on which Standard Webhooks asks a sender to slow down, and 503. */
  private static final Set<Integer> BUSY_STATUSES = Set.of(429, 502, 503, 504);

  enum FailureKind {
    /** No connection, so the event cannot be the cause. */
    UNREACHABLE,
    /** The event left, and no answer came. */
    SILENT,
    /** The receiver, or a proxy before it, says that it cannot cope. */
    BUSY,
    /** Any other answer, which may be about this event alone. */
    REFUSED
  }

  /** Null for a 2xx. */
  static @Nullable PostFailure of(Outcome outcome, long now) {
    if (outcome instanceof Outcome.NotSent notSent) {
      return new PostFailure(
          FailureKind.UNREACHABLE, notSent.cause().replace("provider", "receiver"), 0);
    }
    if (outcome instanceof Outcome.Lost lost) {
      return new PostFailure(FailureKind.SILENT, lost.cause(), 0);
    }
    Response response = ((Outcome.Answered) outcome).response();
    return response.isSuccess()
        ? null
        : new PostFailure(
            BUSY_STATUSES.contains(response.status()) ? FailureKind.BUSY : FailureKind.REFUSED,
            "it answered " + response.status(),
            Backoff.retryAfterMillis(response, now));
  }

  boolean wasAnswered() {
    return kind == FailureKind.BUSY || kind == FailureKind.REFUSED;
  }
}
