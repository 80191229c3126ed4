package io.oncegate.store.queue;

import io.oncegate.core.record.Event;
import io.oncegate.core.record.RecordId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The events that are owed, in one queue for each receiver, by due time. None expires by itself.
 * Any thread may call it, and its futures complete on any, within the store's timeout.
 */
public interface Outbox {

  /**
   * Up to {@code limit} of a receiver's events that are due, roughly the earliest first. Each
   * becomes due again after the lease, so that no other instance takes it meanwhile. A part of the
   * store that is out of reach is left out. An event is given out only once its write would survive
   * a failover.
   */
  CompletableFuture<List<OwedEvent>> take(String receiver, int limit, long leaseMillis);

  /** Makes the event due at another time, if it is still there. */
  CompletableFuture<Void> postpone(OwedEvent taken, long dueAt);

  /** Removes an event that has been delivered or given up. */
  CompletableFuture<Void> remove(OwedEvent taken);

  /** By receiver, without reading the events. One that has none may be left out. */
  CompletableFuture<Map<String, OutboxCounts>> count();

  /**
   * An event that was taken. All but {@code event} is known without decrypting it.
   *
   * @param id see {@link Event#id}
   * @param at see {@link Event#at}
   * @param takenAt the store's time
   * @param event null if this instance cannot read it
   */
  record OwedEvent(
      String receiver,
      String id,
      RecordId recordId,
      long at,
      long takenAt,
      @Nullable Event event) {}

  /**
   * One receiver's events.
   *
   * @param oldestAgeMillis since the earliest timestamp among them
   * @param overdueMillis how long the earliest of them has been due, or 0
   */
  record OutboxCounts(long owed, long oldestAgeMillis, long overdueMillis) {}
}
