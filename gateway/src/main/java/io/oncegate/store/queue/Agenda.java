package io.oncegate.store.queue;

import io.oncegate.core.record.RecordId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * The records that a worker is to look at, each once and by due time. An entry is only a reminder:
 * the record says what to do. Any thread may call it, and its futures complete on any, within the
 * store's timeout.
 */
public interface Agenda {

  /**
   * Up to {@code limit} of an upstream's entries that are due, roughly the earliest first. Each
   * becomes due again after the lease, so that no other instance takes it meanwhile. A part of the
   * store that is out of reach is left out.
   */
  CompletableFuture<List<Entry>> take(String upstream, int limit, long leaseMillis);

  /** Makes the entry due at another time, unless it has changed since it was taken. */
  CompletableFuture<Void> postpone(Entry taken, long dueAt);

  /** Removes the entry, unless it has changed since it was taken. */
  CompletableFuture<Void> remove(Entry taken);

  /** Makes these records due now, whether or not they have entries. */
  CompletableFuture<Void> wake(String upstream, List<RecordId> ids);

  /** By upstream, without reading the entries. One that has none may be left out. */
  CompletableFuture<Map<String, AgendaCounts>> count();

  /** An entry that was taken, and is now due at {@code leasedUntil}. */
  record Entry(RecordId id, String upstream, long leasedUntil) {}

  /**
   * One upstream's entries.
   *
   * @param backlog those that are the worker's to settle
   * @param oldestAgeMillis since the earliest of those became so
   * @param overdueMillis how long the earliest entry of all has been due, or 0
   */
  record AgendaCounts(long backlog, long oldestAgeMillis, long overdueMillis) {}
}
