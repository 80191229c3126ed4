package io.oncegate.worker;

import io.oncegate.capacity.CircuitBreaker;
import io.oncegate.capacity.ConcurrencyLimiter;
import io.oncegate.exchange.WorkerExchange;
import io.oncegate.spi.Loop;

/**
 * How much the worker of one upstream does at a time. A slot covers one kept request, from its
 * reading to the end of the call that it leads to.
 */
final class Pace {
  static final int MAX_CALLS = 16;

  /**
   * Between two rounds of visits beside live callers or a failing provider: 160 visits a second.
   */
  static final long GENTLE_PAUSE_MILLIS = 100;

  private static final long BUSY_PAUSE_MILLIS = 2_000;

  private final Loop loop;
  private final ConcurrencyLimiter limiter;
  private int taken;
  private boolean lastCallSettled;
  private volatile boolean stopped;

  Pace(Loop loop, ConcurrencyLimiter limiter) {
    this.loop = loop;
    this.limiter = limiter;
  }

  /**
   * None while the breaker cools down. Only a new key can close it, and there may be none, so after
   * that the worker tries one call at a time until one settles its record.
   */
  int freeSlots() {
    boolean coolsDown = coolDownMillis() > 0;
    // A success from before the breaker opened says nothing about the provider now.
    lastCallSettled &= !coolsDown;
    if (stopped || coolsDown || !limiter.hasSpareRoom()) {
      return 0;
    }
    return Math.max(0, (limiter.breaker().isClosed() || lastCallSettled ? MAX_CALLS : 1) - taken);
  }

  boolean tryTakeSlot() {
    if (freeSlots() == 0) {
      return false;
    }
    taken++;
    return true;
  }

  void releaseSlot(WorkerExchange.StepEnd end) {
    taken--;
    if (end != WorkerExchange.StepEnd.DROPPED) {
      lastCallSettled = end == WorkerExchange.StepEnd.SETTLED;
    }
  }

  /** When to try again for a record that got no slot. */
  long millisUntilSlot() {
    return Math.max(BUSY_PAUSE_MILLIS, coolDownMillis());
  }

  /** Whether a backlog is to be worked off slowly, rather than as fast as the slots allow. */
  boolean isGentle() {
    return limiter.hasCallers() || !lastCallSettled;
  }

  /** Any thread may call it. */
  void stop() {
    stopped = true;
  }

  boolean isStopped() {
    return stopped;
  }

  private long coolDownMillis() {
    CircuitBreaker breaker = limiter.breaker();
    return breaker.isClosed() ? 0 : breaker.millisUntilProbe(loop.nanoTime());
  }
}
