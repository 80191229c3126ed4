package io.oncegate.telemetry;

import io.oncegate.config.Config;
import io.oncegate.config.Upstream;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.Backend;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.hotspot.BufferPoolsExports;
import io.prometheus.client.hotspot.GarbageCollectorExports;
import io.prometheus.client.hotspot.MemoryPoolsExports;
import io.prometheus.client.hotspot.StandardExports;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One gateway's metrics, in a registry of their own, and its logs. */
public final class Telemetry implements AutoCloseable {
  private final Supplier<Config> config;
  private final MetricFactory factory = new MetricFactory(new CollectorRegistry());

  private final BreakerCollector breakers = new BreakerCollector(this::upstreams);
  private final ChangedKeys changedKeys = new ChangedKeys(System::nanoTime);
  private final Metrics metrics = new Metrics(factory, this::logAccess, breakers, changedKeys);
  private final Counter.Child acceptedReloads;
  private final Counter.Child refusedReloads;
  private final AccessLog accessLog;
  private volatile Config.Log log;
  private volatile @Nullable StoreCollector store;
  private volatile boolean lastReloadAccepted = true;

  Telemetry(Supplier<Config> config, PrintStream accessOut) {
    this.config = config;
    this.log = config.get().log();
    Counter reloads = factory.counter("config_reloads", "Reloads that were asked for.", "result");
    acceptedReloads = reloads.labels("accepted");
    refusedReloads = reloads.labels("refused");
    factory.gauge(
        "config_last_reload_successful",
        "0 from a refused reload until the next accepted one.",
        () -> lastReloadAccepted ? 1 : 0);
    factory.counter(
        "log_dropped",
        "Diagnostic and audit lines that could not be written.",
        StandardError::droppedLines);
    accessLog =
        AccessLog.start(
            accessOut,
            factory.counter("access_log_dropped", "Access log lines that could not be written."));
    List.of(
            breakers,
            new StandardExports(),
            new MemoryPoolsExports(),
            new BufferPoolsExports(),
            new GarbageCollectorExports())
        .forEach(factory.registry()::register);
    apply(config.get());
  }

  /** {@code config} gives the configuration in use, and must do so already. */
  public static Telemetry start(Supplier<Config> config) {
    return new Telemetry(config, System.out);
  }

  /** Adds the gauges that come from the store. */
  public void watch(Backend backend) {
    factory.gauge(
        "store_up", "1 if new keys can be claimed.", () -> backend.status().canClaim() ? 1 : 0);
    factory.gauge(
        "store_lost",
        "1 from a loss of records until an operator accepts it.",
        () -> backend.status().loss() == null ? 0 : 1);
    store = new StoreCollector(backend, config).register(registry());
  }

  /** Adds the metrics of events, and returns what counts them. */
  public DeliveryListener watchEvents(Backend backend) {
    return new EventMetrics(factory, backend).register(registry());
  }

  /** Adds the gauges that come from the proxy. They are read off the loops. */
  public void watch(LongSupplier connections, LongSupplier bodyMemoryBytes) {
    factory.gauge("connections", "Open connections from callers.", connections);
    factory.gauge(
        "body_memory_bytes",
        "Memory charged to the budget, without the replay cache.",
        bodyMemoryBytes);
  }

  public TelemetryListener listener() {
    return metrics;
  }

  /** For these upstreams, and any other with open records. May wait briefly for the store. */
  public Map<String, UpstreamStats> stats(List<String> upstreams) {
    StoreCollector collector = store;
    StoreCollector.Census census =
        collector == null ? StoreCollector.Census.NONE : collector.census();
    return Stream.concat(upstreams.stream(), census.open().keySet().stream())
        .distinct()
        .collect(
            Collectors.toMap(
                name -> name,
                name -> metrics.stats(name, census.open().get(name), census.agenda().get(name))));
  }

  public CollectorRegistry registry() {
    return factory.registry();
  }

  /** The latest few, newest first. */
  public List<TelemetryListener.ChangedKey> changedKeys() {
    return changedKeys.latest();
  }

  /** Call it after each reload, once an accepted configuration is the one in use. */
  public void onReloaded(boolean accepted) {
    (accepted ? acceptedReloads : refusedReloads).inc();
    lastReloadAccepted = accepted;
    if (accepted) {
      apply(config.get());
    }
  }

  /** Writes out the rest of the access log. */
  @Override
  public void close() {
    accessLog.close();
  }

  private void logAccess(TelemetryListener.Served request) {
    Config.Log wanted = log;
    if (wanted.access()) {
      accessLog.add(request, wanted);
    }
  }

  private void apply(Config current) {
    log = current.log();
    LogEncoder.useJson(current.log().json());
    current.upstreams().forEach(metrics::startAtZero);
    breakers.forgetRemoved();
  }

  private List<String> upstreams() {
    return config.get().upstreams().stream().map(Upstream::name).toList();
  }
}
