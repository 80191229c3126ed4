package io.oncegate.capacity;

import io.oncegate.spi.TelemetryListener;
import io.oncegate.spi.TelemetryListener.BreakerState;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A circuit breaker that stops new keys for a provider that leaves outcomes unknown, since each
 * further key would be held too. After the cooldown one new key at a time goes through as a probe.
 *
 * <p>A provider that hangs shows no outcome until {@code timeouts.response}, so a long silence
 * while many calls are out opens the breaker too. Any answer then closes it.
 */
public final class CircuitBreaker {
  private static final Logger LOG = LoggerFactory.getLogger(CircuitBreaker.class);

  /** After this silence new keys wait: the provider may only be slow. */
  private static final long DOUBT_MILLIS = 2_500;

  private static final long HANG_MILLIS = 7_000;

  private final String upstream;
  private final TelemetryListener telemetry;

  private volatile BreakerState state = BreakerState.CLOSED;
  private volatile int unknownInARow;
  private volatile UnansweredCalls unanswered = new UnansweredCalls();
  private volatile int after;
  private volatile boolean openedBySilence;
  private long cooldownNanos;
  private long openedAtNanos;

  /** How an attempt stands with the breaker. */
  enum Ticket {
    /** A new key, while the breaker is closed. */
    ORDINARY,
    /** The one new key that tests the provider after the cooldown. */
    PROBE,
    /**
     * A key that is unknown already: it adds no held record, so it is neither stopped nor counted.
     */
    RECOVERY,
    /** A new key that must not be claimed. */
    REFUSED
  }

  public CircuitBreaker(
      String upstream, int after, long cooldownMillis, TelemetryListener telemetry) {
    this.upstream = upstream;
    this.after = after;
    this.cooldownNanos = TimeUnit.MILLISECONDS.toNanos(cooldownMillis);
    this.telemetry = telemetry;
  }

  /** An open breaker stays open under new settings, unless they turn it off. */
  public synchronized void configure(int after, long cooldownMillis) {
    this.after = after;
    this.cooldownNanos = TimeUnit.MILLISECONDS.toNanos(cooldownMillis);
    if (after == 0) {
      close();
    }
  }

  /** Forgets what the provider has done so far. */
  public synchronized void close() {
    unknownInARow = 0;
    openedBySilence = false;
    unanswered = new UnansweredCalls();
    moveTo(BreakerState.CLOSED);
  }

  /** Whether it is closed, with too few calls unanswered for any silence to change that. */
  boolean isCalm() {
    return isClosed() && (after == 0 || !unanswered.areMany());
  }

  /** Whether a new key would get an ordinary ticket. */
  private boolean admitsNewKeys(long nowNanos) {
    return isClosed() && silenceMillis(nowNanos) < DOUBT_MILLIS;
  }

  /** Whether new keys are paused for a silence that is still too short to open the breaker. */
  public boolean isInDoubt(long nowNanos) {
    long silence = silenceMillis(nowNanos);
    return isClosed() && silence >= DOUBT_MILLIS && silence < HANG_MILLIS;
  }

  /** Asks for a new key. */
  Ticket tryRequest(long nowNanos) {
    return admitsNewKeys(nowNanos) ? Ticket.ORDINARY : probe(nowNanos);
  }

  private synchronized Ticket probe(long nowNanos) {
    if (admitsNewKeys(nowNanos)) {
      return Ticket.ORDINARY;
    }
    if (isClosed()) {
      openIfHanging(nowNanos);
      return Ticket.REFUSED;
    }
    if (state == BreakerState.PROBING || nowNanos - openedAtNanos < cooldownNanos) {
      return Ticket.REFUSED;
    }
    moveTo(BreakerState.PROBING);
    return Ticket.PROBE;
  }

  private void openIfHanging(long nowNanos) {
    // Set before the silence is read: an answer on another loop then sees it, or has ended that.
    openedBySilence = true;
    if (silenceMillis(nowNanos) < HANG_MILLIS) {
      openedBySilence = false;
      return;
    }
    LOG.warn("Upstream {} has answered none of hundreds of calls; new keys are paused", upstream);
    openedAtNanos = nowNanos;
    moveTo(BreakerState.OPEN);
  }

  public synchronized long millisUntilProbe(long nowNanos) {
    return isClosed()
        ? DOUBT_MILLIS
        : TimeUnit.NANOSECONDS.toMillis(openedAtNanos + cooldownNanos - nowNanos);
  }

  /** Returns the calls from which to remove this one when it ends. */
  UnansweredCalls onSent(long nowNanos) {
    UnansweredCalls calls = unanswered;
    calls.add(nowNanos);
    return calls;
  }

  /** The provider gave a clear answer to any call, however late. */
  void onAnswer() {
    unanswered = new UnansweredCalls();
    if (openedBySilence) {
      endSilence();
    }
  }

  private synchronized void endSilence() {
    if (openedBySilence) {
      close();
    }
  }

  void onSuccess(Ticket ticket) {
    if (ticket == Ticket.PROBE || unknownInARow != 0) {
      reset(ticket);
    }
  }

  private synchronized void reset(Ticket ticket) {
    unknownInARow = 0;
    if (ticket == Ticket.PROBE) {
      close();
    }
  }

  synchronized void onFailure(Ticket ticket, long nowNanos) {
    // A probe whose breaker has closed meanwhile is one failure like any other.
    boolean counts = ticket != Ticket.RECOVERY && isClosed() && after > 0;
    if (isProbe(ticket) || (counts && ++unknownInARow >= after)) {
      openedAtNanos = nowNanos;
      moveTo(BreakerState.OPEN);
    }
  }

  /** The request never left, so it showed nothing: the next new key may probe. */
  void onNotSent(Ticket ticket) {
    if (ticket == Ticket.PROBE) {
      cancelProbe();
    }
  }

  private synchronized void cancelProbe() {
    if (state == BreakerState.PROBING) {
      moveTo(BreakerState.OPEN);
    }
  }

  private boolean isProbe(Ticket ticket) {
    return ticket == Ticket.PROBE && state == BreakerState.PROBING;
  }

  public boolean isClosed() {
    return state == BreakerState.CLOSED;
  }

  private long silenceMillis(long nowNanos) {
    return after == 0 ? 0 : unanswered.silenceMillis(nowNanos);
  }

  private synchronized void moveTo(BreakerState next) {
    state = next;
    telemetry.onBreaker(upstream, next);
  }
}
