package io.oncegate.store.redis.queue;

import io.oncegate.core.record.Event;
import io.oncegate.store.codec.EventCodec;
import io.oncegate.store.queue.Outbox;
import io.oncegate.store.redis.queue.Amendments.QueueChange;
import io.oncegate.store.redis.queue.QueueParts.LeasedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The outbox in Redis. An entry is an {@link EventHandle}. */
public final class RedisOutbox implements Outbox {
  private final QueueParts parts;
  private final EventCodec codec;

  public RedisOutbox(QueueParts parts, EventCodec codec) {
    this.parts = parts;
    this.codec = codec;
  }

  @Override
  public CompletableFuture<List<OwedEvent>> take(String receiver, int limit, long leaseMillis) {
    return parts
        .take(QueueName.outbox(receiver), limit, leaseMillis)
        .thenApply(leased -> decode(receiver, leased));
  }

  private List<OwedEvent> decode(String receiver, List<LeasedEntry> leased) {
    List<OwedEvent> owed = new ArrayList<>();
    for (LeasedEntry taken : leased) {
      EventHandle handle = EventHandle.parse(taken.entry());
      if (handle != null) {
        parts.noteOrigin(taken, handle.recordId());
        Event event = codec.decode(handle.recordId(), taken.event().array());
        owed.add(
            new OwedEvent(
                receiver, handle.id(), handle.recordId(), handle.at(), taken.at(), event));
      }
    }
    return owed;
  }

  @Override
  public CompletableFuture<Void> postpone(OwedEvent taken, long dueAt) {
    return amend(taken, Long.toString(dueAt));
  }

  @Override
  public CompletableFuture<Void> remove(OwedEvent taken) {
    return amend(taken, QueueChange.REMOVE);
  }

  private CompletableFuture<Void> amend(OwedEvent taken, String change) {
    EventHandle handle = new EventHandle(taken.at(), taken.recordId(), taken.id());
    return parts.amend(
        QueueName.outbox(taken.receiver()),
        taken.recordId(),
        new QueueChange(handle.toBytes(), QueueChange.ANY_LEASE, change));
  }

  @Override
  public CompletableFuture<Map<String, OutboxCounts>> count() {
    return parts.count(
        QueueName.QueueKind.OUTBOX,
        tally -> new OutboxCounts(tally.count(), tally.oldestAgeMillis(), tally.overdueMillis()));
  }
}
