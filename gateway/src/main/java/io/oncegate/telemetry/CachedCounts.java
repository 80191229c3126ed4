package io.oncegate.telemetry;

import io.prometheus.client.GaugeMetricFamily;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Counts by upstream or by receiver that the store is asked for at most once a second. While it
 * cannot count there are none: a zero would tell an operator that nothing is held.
 */
final class CachedCounts<T> {
  private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_WAIT_MILLIS = 500;

  private final String label;
  private final Supplier<CompletableFuture<Map<String, T>>> count;
  private volatile Map<String, T> latest = Map.of();
  private @Nullable CompletableFuture<?> refresh;
  private long refreshedAtNanos;

  CachedCounts(Supplier<CompletableFuture<Map<String, T>>> count) {
    this("upstream", count);
  }

  CachedCounts(String label, Supplier<CompletableFuture<Map<String, T>>> count) {
    this.label = label;
    this.count = count;
  }

  /** Asks again for those that are stale, and waits briefly, once for them all. */
  static void refresh(CachedCounts<?>... all) {
    // The timeout goes on a future of its own, so a slow count goes on and serves the next scrape.
    CompletableFuture.allOf(
            Stream.of(all).map(CachedCounts::refreshIfStale).toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS)
        .join();
  }

  Map<String, T> latest() {
    return latest;
  }

  GaugeMetricFamily gauge(String name, String help, ToDoubleFunction<T> value) {
    GaugeMetricFamily family =
        new GaugeMetricFamily(MetricFactory.PREFIX + name, help, List.of(label));
    latest.forEach((key, counts) -> family.addMetric(List.of(key), value.applyAsDouble(counts)));
    return family;
  }

  private synchronized CompletableFuture<?> refreshIfStale() {
    long now = System.nanoTime();
    if (refresh == null || (refresh.isDone() && now - refreshedAtNanos > FRESH_NANOS)) {
      refreshedAtNanos = now;
      refresh =
          count.get().exceptionally(failure -> Map.of()).thenAccept(counts -> latest = counts);
    }
    return refresh;
  }
}
