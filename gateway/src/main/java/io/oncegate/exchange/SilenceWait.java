package io.oncegate.exchange;

import io.oncegate.capacity.ConcurrencyLimiter;

/**
 * The wait of a new key, before its claim, while it is too early to tell a slow provider from one
 * that hangs. It ends with the provider's next answer, the breaker's opening or the route's {@code
 * wait}, and counts against {@code capacity.waiters}.
 */
record SilenceWait(GuardedIo io, ConcurrencyLimiter limiter, CallerTracker caller, Runnable then) {
  private static final long POLL_MILLIS = 100;

  /** False if the key need not or may not wait; {@code then} is not run. */
  boolean tryStart() {
    if (!goesOn() || !limiter.tryWait()) {
      return false;
    }
    io.schedule(POLL_MILLIS, this::poll);
    return true;
  }

  private void poll() {
    if (goesOn()) {
      io.schedule(POLL_MILLIS, this::poll);
    } else {
      limiter.stopWaiting(1);
      then.run();
    }
  }

  private boolean goesOn() {
    return limiter.breaker().isInDoubt(io.nanoTime())
        && caller.state().allowsDecisionAfterWait()
        && caller.state().waitLeftMillis() > 0;
  }
}
