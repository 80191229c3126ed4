package io.oncegate.metrics;

import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.core.Events;
import io.oncegate.core.Outcome;
import io.oncegate.store.Backend;
import io.oncegate.store.Store;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.hotspot.BufferPoolsExports;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import java.util.List;

/** One gateway's metrics, in a registry of their own, and its access log. */
public final class Telemetry implements Events, AutoCloseable {
  private final CollectorRegistry registry = new CollectorRegistry();
  private final List<String> upstreams;
  private final Metrics metrics;
  private final AccessLog accessLog;

  private Telemetry(Config config) {
    upstreams = config.upstreams().stream().map(Upstream::name).toList();
    metrics = new Metrics(registry, upstreams);
    Counter dropped =
        Metrics.counter("access_log_dropped", "Access log lines that could not be written.")
            .register(registry);
    accessLog = AccessLog.start(System.out, dropped);
    List.of(
            new StandardExports(),
            new MemoryPoolsExports(),
            new BufferPoolsExports(),
            new GarbageCollectorExports())
        .forEach(registry::register);
  }

  public static Telemetry start(Config config) {
    return new Telemetry(config);
  }

  /** Adds the gauges that come from the store. Any loop's view of it will do. */
  public void watch(Backend backend, Store store) {
    registry.register(new StoreCollector(backend::usable, store::census, upstreams));
  }

  public CollectorRegistry registry() {
    return registry;
  }

  @Override
  public void onServed(Served served) {
    metrics.onServed(served);
    accessLog.add(served);
  }

  @Override
  public void onAttempt(String upstream, Outcome outcome, long nanos) {
    metrics.onAttempt(upstream, outcome, nanos);
  }

  @Override
  public void onStoreCall(String operation, boolean failed, long nanos) {
    metrics.onStoreCall(operation, failed, nanos);
  }

  @Override
  public void onRecovery(String upstream, Recovery method) {
    metrics.onRecovery(upstream, method);
  }

  @Override
  public void onBreaker(String upstream, BreakerState state) {
    metrics.onBreaker(upstream, state);
  }

  /** Writes out the access log's queue. */
  @Override
  public void close() {
    accessLog.close();
  }
}
