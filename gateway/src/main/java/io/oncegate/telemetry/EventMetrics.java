package io.oncegate.telemetry;

import io.oncegate.spi.DeliveryListener;
import io.oncegate.store.Backend;
import io.oncegate.store.queue.Outbox.OutboxCounts;
import io.prometheus.client.Collector;
import io.prometheus.client.Counter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The metrics of events, by receiver. A gateway that delivers none never asks the store for them.
 */
final class EventMetrics extends Collector implements DeliveryListener {
  private static final String LABEL = "receiver";
  private static final OutboxCounts NOTHING_OWED = new OutboxCounts(0, 0, 0);

  private final Set<String> served = ConcurrentHashMap.newKeySet();
  private final Counter tries;
  private final Counter givenUp;
  private final CachedCounts<OutboxCounts> owed;

  EventMetrics(MetricFactory factory, Backend backend) {
    tries = factory.counter("event_deliveries", "Tries to deliver an event.", LABEL, "result");
    givenUp = factory.counter("events_given_up", "Events dropped after three days.", LABEL);
    owed =
        new CachedCounts<>(
            LABEL,
            () ->
                served.isEmpty()
                    ? CompletableFuture.completedFuture(Map.of())
                    : backend.outbox().count().thenApply(this::withIdleReceivers));
  }

  /** Prometheus cannot see the first increase of a series that did not exist before it. */
  @Override
  public void onServing(String receiver) {
    served.add(receiver);
    givenUp.labels(receiver);
    for (PostResult result : PostResult.values()) {
      tries.labels(receiver, MetricFactory.label(result));
    }
  }

  @Override
  public void onTry(String receiver, PostResult result) {
    tries.labels(receiver, MetricFactory.label(result)).inc();
  }

  @Override
  public void onGivenUp(String receiver) {
    givenUp.labels(receiver).inc();
  }

  @Override
  public List<MetricFamilySamples> collect() {
    CachedCounts.refresh(owed);
    return List.of(
        owed.gauge("owed_events", "Events that are not delivered yet.", OutboxCounts::owed),
        owed.gauge(
            "oldest_owed_event_age_seconds",
            "Age of the oldest event that is not delivered yet.",
            counts -> counts.oldestAgeMillis() / MILLISECONDS_PER_SECOND));
  }

  private Map<String, OutboxCounts> withIdleReceivers(Map<String, OutboxCounts> counts) {
    Map<String, OutboxCounts> all = new TreeMap<>(counts);
    served.forEach(receiver -> all.putIfAbsent(receiver, NOTHING_OWED));
    return all;
  }
}
