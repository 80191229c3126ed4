package io.oncegate.store.redis.queue;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.redis.queue.Amendments.QueueChange;
import io.oncegate.store.redis.queue.QueueParts.LeasedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The agenda in Redis. An entry is a record's id. */
public final class RedisAgenda implements Agenda {
  private final QueueParts parts;

  public RedisAgenda(QueueParts parts) {
    this.parts = parts;
  }

  @Override
  public CompletableFuture<List<Entry>> take(String upstream, int limit, long leaseMillis) {
    return parts
        .take(QueueName.agenda(upstream), limit, leaseMillis)
        .thenApply(
            leased -> {
              List<Entry> entries = new ArrayList<>();
              for (LeasedEntry taken : leased) {
                // Another program may have added anything.
                if (taken.entry().size() == RecordId.BYTES) {
                  RecordId id = RecordId.of(taken.entry().array());
                  parts.noteOrigin(taken, id);
                  entries.add(new Entry(id, upstream, taken.at() + leaseMillis));
                }
              }
              return entries;
            });
  }

  @Override
  public CompletableFuture<Void> postpone(Entry taken, long dueAt) {
    return amend(taken, Long.toString(dueAt));
  }

  @Override
  public CompletableFuture<Void> remove(Entry taken) {
    return amend(taken, QueueChange.REMOVE);
  }

  private CompletableFuture<Void> amend(Entry taken, String change) {
    return amend(taken.upstream(), taken.id(), Long.toString(taken.leasedUntil()), change);
  }

  private CompletableFuture<Void> amend(
      String upstream, RecordId id, String leasedUntil, String change) {
    QueueChange amendment = new QueueChange(Bytes.wrap(id.toBytes()), leasedUntil, change);
    return parts.amend(QueueName.agenda(upstream), id, amendment);
  }

  @Override
  public CompletableFuture<Void> wake(String upstream, List<RecordId> ids) {
    return CompletableFuture.allOf(
        ids.stream()
            .map(id -> amend(upstream, id, QueueChange.ANY_LEASE, QueueChange.WAKE))
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public CompletableFuture<Map<String, AgendaCounts>> count() {
    return parts.count(
        QueueName.QueueKind.AGENDA,
        tally -> new AgendaCounts(tally.count(), tally.oldestAgeMillis(), tally.overdueMillis()));
  }
}
