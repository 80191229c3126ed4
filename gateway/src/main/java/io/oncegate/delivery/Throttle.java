package io.oncegate.delivery;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * How fast one queue's events may be posted. After a run of failures the queue is paused, and one
 * event a second probes the receiver. A refusal is no such failure: it may be about one event, so
 * it slows only retries. Times are in milliseconds from any start, and not negative.
 */
final class Throttle {
  static final int MAX_POSTS = 64;
  static final int FAILURES_TO_PAUSE = 8;

  /** A receiver that has just come back gets this many at once, and one more for each success. */
  private static final int POSTS_AFTER_PAUSE = 8;

  private static final long PROBE_MILLIS = 1_000;

  /** Refused events are spread out so that 50 a second fall due. */
  private static final long MILLIS_PER_REFUSAL = 20;

  /** An event waits for all of its Retry-After, but it may have been meant for that event alone. */
  private static final long MAX_ASKED_PAUSE_MILLIS = 60_000;

  private static final int MAX_REMEMBERED = 10_000;

  /** Hashes of the ids of events that have failed before, the oldest first. */
  private final Set<Integer> failedBefore = new LinkedHashSet<>();

  private int posts = MAX_POSTS;
  private int failuresInARow;
  private long probeAt;
  private long refusalsSpreadUntil;

  boolean isPaused() {
    return failuresInARow >= FAILURES_TO_PAUSE;
  }

  /** How many more posts may begin. A probe does not wait for an earlier one that hangs. */
  int room(int underWay, long now) {
    if (isPaused()) {
      return now < probeAt ? 0 : Math.min(1, MAX_POSTS - underWay);
    }
    return posts - underWay;
  }

  void onPost(long now) {
    probeAt = Math.max(probeAt, now + PROBE_MILLIS);
  }

  /** The receiver has accepted or refused an event, so it is at work. */
  void onAnswer() {
    posts = isPaused() ? POSTS_AFTER_PAUSE : Math.min(MAX_POSTS, posts + 1);
    failuresInARow = 0;
    probeAt = 0;
  }

  /** How long a refused event would have to wait for its turn after those refused before it. */
  long onRefusal(long now) {
    onAnswer();
    long wait = Math.max(0, refusalsSpreadUntil - now) + MILLIS_PER_REFUSAL;
    refusalsSpreadUntil = now + Math.min(wait, Retries.MAX_PAUSE_MILLIS);
    return refusalsSpreadUntil - now;
  }

  void onFailure(String eventId, PostFailure failure, long now) {
    // An event that fails once more says nothing about the others.
    boolean isNews = failure.kind() == PostFailure.FailureKind.UNREACHABLE || remember(eventId);
    if (isNews && !isPaused()) {
      failuresInARow++;
    }
    if (isPaused()) {
      probeAt =
          Math.max(probeAt, now + Math.min(MAX_ASKED_PAUSE_MILLIS, failure.retryAfterMillis()));
    }
  }

  /** False if it was remembered already. */
  private boolean remember(String eventId) {
    boolean added = failedBefore.add(eventId.hashCode());
    if (failedBefore.size() > MAX_REMEMBERED) {
      failedBefore.remove(failedBefore.iterator().next());
    }
    return added;
  }
}
