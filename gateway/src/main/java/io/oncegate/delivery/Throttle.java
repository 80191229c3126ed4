package io.oncegate.delivery;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * How many of one queue's events may be posted at once. After a run of failures the queue is
 * paused, and single events probe the receiver until one is accepted. Times are in milliseconds on
 * any steady clock.
 */
final class Throttle {
  static final int MAX_POSTS = 64;
  static final int FAILURES_TO_PAUSE = 8;

  /** A receiver that has just come back gets this many at once, and one more for each success. */
  private static final int POSTS_AFTER_PAUSE = 8;

  private static final long FIRST_PAUSE_MILLIS = 1_000;
  private static final long MAX_PAUSE_MILLIS = 30_000;

  /** An event waits for all of its Retry-After, but it may have been meant for that event alone. */
  private static final long MAX_ASKED_PAUSE_MILLIS = 60_000;

  private static final int MAX_REMEMBERED = 10_000;

  /** Hashes of the ids of events that have failed before, the oldest first. */
  private final Set<Integer> failedBefore = new LinkedHashSet<>();

  private int posts = MAX_POSTS;
  private int failuresInARow;
  private long pauseMillis;
  private long probeAt;

  boolean isPaused() {
    return pauseMillis > 0;
  }

  int allowedPosts(long now) {
    if (isPaused()) {
      return now < probeAt ? 0 : 1;
    }
    return posts;
  }

  void onSuccess() {
    posts = isPaused() ? POSTS_AFTER_PAUSE : Math.min(MAX_POSTS, posts + 1);
    failuresInARow = 0;
    pauseMillis = 0;
  }

  void onFailure(String eventId, Failure failure, long now) {
    // An event that fails once more says nothing about the others.
    boolean isNews = failure.kind() == Failure.Kind.UNREACHABLE || remember(eventId);
    if (!isPaused() && !(isNews && ++failuresInARow >= FAILURES_TO_PAUSE)) {
      return;
    }
    // Posts that were under way when a pause began do not lengthen it.
    if (!isPaused() || now >= probeAt) {
      // A receiver that refuses one event may want the next, so it is asked again soon.
      pauseMillis =
          !isPaused() || failure.kind() == Failure.Kind.REFUSED
              ? FIRST_PAUSE_MILLIS
              : Math.min(MAX_PAUSE_MILLIS, 2 * pauseMillis);
      probeAt = now + pauseMillis;
    }
    if (failure.kind() == Failure.Kind.BUSY) {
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
