package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.settings.Timings;
import java.util.SplittableRandom;

/** How hard a job's caller tries. */
public enum CallerHabit {
  /** The queue delivers the job until it is answered or held. */
  RETRIES(Timings.CALLER_TIMEOUT_MILLIS),
  /** One try, whatever comes of it. */
  GIVES_UP(Timings.CALLER_TIMEOUT_MILLIS),
  /** One try, which mostly ends before the provider has answered. */
  HANGS_UP(Timings.HANG_UP_MILLIS);

  private static final int ONE_HANG_UP_IN = 5;

  private final int timeoutMillis;

  CallerHabit(int timeoutMillis) {
    this.timeoutMillis = timeoutMillis;
  }

  int timeoutMillis() {
    return timeoutMillis;
  }

  /** Depends on nothing but its arguments. */
  public static CallerHabit draw(PlannedAction action, int giveUpPercent) {
    // Split, since the first draw from this seed chooses the jobs that are delivered twice.
    SplittableRandom random = new SplittableRandom(action.body().hashCode()).split();
    if (random.nextInt(100) >= giveUpPercent) {
      return RETRIES;
    }
    return random.nextInt(ONE_HANG_UP_IN) == 0 ? HANGS_UP : GIVES_UP;
  }
}
