package io.oncegate.store.sqlite;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The system's time, except that it never goes back. When the system's clock does, this one runs on
 * at the monotonic clock's pace: standing still would keep leases from ending.
 */
final class StoreClock {
  private static final Logger LOG = LoggerFactory.getLogger(StoreClock.class);
  private static final long NOTABLE_MILLIS = 1_000;

  private final LongSupplier wallClock;
  private final long startNanos = System.nanoTime();

  /** What this clock showed at {@code startNanos}, moved on by every forward jump since. */
  private final AtomicLong start;

  StoreClock(LongSupplier wallClock, long notBefore) {
    this.wallClock = wallClock;
    this.start = new AtomicLong(notBefore);
    long behindMillis = notBefore - wallClock.getAsLong();
    if (behindMillis > NOTABLE_MILLIS) {
      LOG.warn(
          "The system's clock is {} s behind the embedded store's last write. The store goes on from its own time, and has not counted the time for which it was stopped.",
          behindMillis / 1000);
    }
  }

  long now() {
    // In this order, a pause between the two readings cannot pass for a jump.
    long wall = wallClock.getAsLong();
    long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    long known = start.get();
    return elapsed
        + (wall - elapsed > known ? start.accumulateAndGet(wall - elapsed, Math::max) : known);
  }
}
