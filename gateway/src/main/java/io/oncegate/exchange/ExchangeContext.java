package io.oncegate.exchange;

import io.oncegate.capacity.ConcurrencyLimiter;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.WriteContext;
import io.oncegate.memory.Account;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.spi.ClaimGate;
import io.oncegate.spi.Loop;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.spi.UpstreamClient;
import io.oncegate.store.Store;
import java.util.random.RandomGenerator;

/** What the exchanges of one upstream share on one loop, and the way to start one. */
public final class ExchangeContext {
  final Loop loop;
  final Store store;
  final UpstreamClient client;
  final ConcurrencyLimiter limiter;
  final ClaimGate gate;
  final Account memory;
  final TelemetryListener telemetry;
  final Waiters waiters;
  private final RandomGenerator random;
  private final TokenNotes tokens = new TokenNotes(this);

  public ExchangeContext(
      Loop loop,
      Store store,
      UpstreamClient client,
      ConcurrencyLimiter limiter,
      TelemetryListener telemetry,
      RandomGenerator random) {
    this(
        loop,
        store,
        client,
        limiter,
        ClaimGate.OPEN,
        new MemoryBudget(0).upstream(""),
        telemetry,
        random);
  }

  public ExchangeContext(
      Loop loop,
      Store store,
      UpstreamClient client,
      ConcurrencyLimiter limiter,
      ClaimGate gate,
      Account memory,
      TelemetryListener telemetry,
      RandomGenerator random) {
    this.gate = gate;
    this.memory = memory;
    this.loop = loop;
    this.store = store;
    this.client = client;
    this.limiter = limiter;
    this.telemetry = telemetry;
    this.random = random;
    this.waiters = new Waiters(loop, store, limiter);
  }

  public void start(ProtectedRequest request, Caller caller) {
    new Exchange(this, request, caller).start();
  }

  public TokenNotes tokens() {
    return tokens;
  }

  WriteContext writeContext(RecordId id) {
    return WriteContext.at(store.now(id), random);
  }

  /** How long to leave a failing store alone before the next try of a write. */
  static long pauseMillis(int failures) {
    return Math.min(1_000, 25L << Math.min(failures, 6));
  }
}
