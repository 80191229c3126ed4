package io.oncegate.capacity;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** The limits on one upstream's calls in flight and waiting duplicates, shared by the loops. */
public final class ConcurrencyLimiter {

  private final CircuitBreaker breaker;
  private final AtomicInteger waiters = new AtomicInteger();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger exchanges = new AtomicInteger();
  private volatile int maxInFlight;
  private volatile int maxWaiters;

  /** In flight are claims and lookups under way, with those that the store has yet to record. */
  public ConcurrencyLimiter(CircuitBreaker breaker, int maxInFlight, int maxWaiters) {
    this.maxWaiters = maxWaiters;
    this.breaker = breaker;
    this.maxInFlight = maxInFlight;
  }

  /** Work that is under way goes on, and counts against the new limits. */
  public void configure(int maxInFlight, int maxWaiters) {
    this.maxInFlight = maxInFlight;
    this.maxWaiters = maxWaiters;
  }

  /** Whether no request is being served and nothing is left to record. */
  public boolean isIdle() {
    return exchanges.get() == 0 && inFlight.get() == 0;
  }

  public CircuitBreaker breaker() {
    return breaker;
  }

  /** Many unanswered calls count as no room, so that a retry is read before it could be paused. */
  public boolean hasRoomForNewKey() {
    return breaker.isCalm() && inFlight.get() < maxInFlight;
  }

  public Optional<Permit> tryAcquire() {
    if (inFlight.incrementAndGet() > maxInFlight) {
      onReleased();
      return Optional.empty();
    }
    return Optional.of(new Permit(this));
  }

  /** Whether the worker may begin a call: it leaves half of the slots to callers. */
  public boolean hasSpareRoom() {
    return 2L * inFlight.get() < maxInFlight;
  }

  public Optional<Permit> tryAcquireSpare() {
    return hasSpareRoom() ? tryAcquire() : Optional.empty();
  }

  public boolean hasCallers() {
    return exchanges.get() > 0;
  }

  void onReleased() {
    inFlight.decrementAndGet();
  }

  public boolean tryWait() {
    if (waiters.incrementAndGet() > maxWaiters) {
      stopWaiting(1);
      return false;
    }
    return true;
  }

  public void stopWaiting(int count) {
    waiters.addAndGet(-count);
  }

  public void onExchangeStarted() {
    exchanges.incrementAndGet();
  }

  public void onExchangeEnded() {
    exchanges.decrementAndGet();
  }
}
