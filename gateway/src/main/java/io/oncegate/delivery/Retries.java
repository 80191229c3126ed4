package io.oncegate.delivery;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** When an event is tried again. That follows from its age, so no instance needs to count tries. */
final class Retries {
  static final long GIVE_UP_MILLIS = Duration.ofDays(3).toMillis();
  static final long MAX_PAUSE_MILLIS = Duration.ofMinutes(15).toMillis();

  private static final long MIN_PAUSE_MILLIS = 1_000;

  private Retries() {}

  /** A tenth of its age, less up to a fifth of that, so that events which failed together part. */
  static long pauseMillis(long ageMillis) {
    long pause = Math.min(MAX_PAUSE_MILLIS, ageMillis / 10);
    return Math.max(
        MIN_PAUSE_MILLIS, (long) (pause * ThreadLocalRandom.current().nextDouble(0.8, 1)));
  }
}
