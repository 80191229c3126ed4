package io.oncegate.capacity;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** The calls that have been sent since a provider's last answer, and are still out. */
final class UnansweredCalls {
  /** Fewer calls than this are never taken for a hang, however long they last. */
  private static final int MANY = 200;

  /** The silence is timed from this many, so that a few long calls do not age a fresh burst. */
  private static final int TIMED_FROM = 50;

  private final AtomicInteger count = new AtomicInteger();
  private volatile long sinceNanos;

  void add(long nowNanos) {
    if (count.get() < TIMED_FROM) {
      sinceNanos = nowNanos;
    }
    count.incrementAndGet();
  }

  void remove() {
    count.decrementAndGet();
  }

  boolean areMany() {
    return count.get() >= MANY;
  }

  /** For how long the provider has been silent; 0 unless many calls are out. */
  long silenceMillis(long nowNanos) {
    return areMany() ? TimeUnit.NANOSECONDS.toMillis(nowNanos - sinceNanos) : 0;
  }
}
