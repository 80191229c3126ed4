package io.oncegate.metrics;

import io.oncegate.core.Events;
import io.oncegate.core.Outcome;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Gauge;
import io.prometheus.client.Histogram;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Counts and times events. Every label comes from the configuration or from a fixed set. */
final class Metrics implements Events {
  private static final double NANOS_PER_SECOND = 1e9;
  private static final double[] BUCKET_SECONDS = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10,
    30, 120
  };

  private record Labels(String upstream, String route, String outcome) {}

  /** All that one request touches, so that it costs a single map lookup. */
  private record Series(
      Counter.Child requests, Counter.Child duplicates, Histogram.Child seconds) {}

  private final Map<Labels, Series> served = new ConcurrentHashMap<>();
  private final Counter requests;
  private final Counter duplicates;
  private final Counter recoveries;
  private final Counter storeFailures;
  private final Histogram requestSeconds;
  private final Histogram providerSeconds;
  private final Histogram storeSeconds;
  private final Gauge breaker;

  Metrics(CollectorRegistry registry, List<String> upstreams) {
    requests =
        counter("requests", "Requests answered.", "upstream", "route", "outcome")
            .register(registry);
    duplicates =
        counter(
                "duplicates_prevented",
                "Requests that met their key's record and were not sent.",
                "upstream")
            .register(registry);
    recoveries =
        counter("recoveries", "Unknown outcomes that were settled.", "upstream", "method")
            .register(registry);
    storeFailures =
        counter("store_failures", "Store calls that failed.", "operation").register(registry);
    requestSeconds =
        histogram("request", "Time to answer a caller.", "upstream", "outcome").register(registry);
    providerSeconds =
        histogram("provider", "Time of an attempt at the provider.", "upstream", "result")
            .register(registry);
    storeSeconds = histogram("store", "Time of a store call.", "operation").register(registry);
    breaker =
        Gauge.build("oncegate_breaker_state", "1 for the state that the breaker is in.")
            .labelNames("upstream", "state")
            .register(registry);
    upstreams.forEach(this::startAtZero);
  }

  /** Prometheus cannot see the first increase of a series that did not exist before it. */
  private void startAtZero(String upstream) {
    duplicates.labels(upstream);
    for (Recovery method : Recovery.values()) {
      recoveries.labels(upstream, label(method));
    }
    onBreaker(upstream, BreakerState.CLOSED);
  }

  @Override
  public void onServed(Served request) {
    Labels labels = new Labels(request.upstream(), request.route(), request.outcome());
    Series series = served.get(labels);
    if (series == null) {
      series = served.computeIfAbsent(labels, this::newSeries);
    }
    series.requests().inc();
    series.seconds().observe(request.nanos() / NANOS_PER_SECOND);
    if (request.duplicatePrevented()) {
      series.duplicates().inc();
    }
  }

  @Override
  public void onAttempt(String upstream, Outcome outcome, long nanos) {
    providerSeconds.labels(upstream, label(outcome)).observe(nanos / NANOS_PER_SECOND);
  }

  @Override
  public void onStoreCall(String operation, boolean failed, long nanos) {
    storeSeconds.labels(operation).observe(nanos / NANOS_PER_SECOND);
    if (failed) {
      storeFailures.labels(operation).inc();
    }
  }

  @Override
  public void onRecovery(String upstream, Recovery method) {
    recoveries.labels(upstream, label(method)).inc();
  }

  /** Synchronized so that two loops cannot leave two states set. */
  @Override
  public synchronized void onBreaker(String upstream, BreakerState state) {
    for (BreakerState each : BreakerState.values()) {
      breaker.labels(upstream, label(each)).set(each == state ? 1 : 0);
    }
  }

  private Series newSeries(Labels labels) {
    return new Series(
        requests.labels(labels.upstream(), labels.route(), labels.outcome()),
        duplicates.labels(labels.upstream()),
        requestSeconds.labels(labels.upstream(), labels.outcome()));
  }

  private static String label(Outcome outcome) {
    if (outcome instanceof Outcome.Answered) {
      return "answered";
    }
    return outcome instanceof Outcome.Lost ? "lost" : "not_sent";
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  static Counter.Builder counter(String name, String help, String... labels) {
    return Counter.build("oncegate_" + name + "_total", help).labelNames(labels).withoutExemplars();
  }

  private static Histogram.Builder histogram(String name, String help, String... labels) {
    return Histogram.build("oncegate_" + name + "_duration_seconds", help)
        .labelNames(labels)
        .buckets(BUCKET_SECONDS)
        .withoutExemplars();
  }
}
