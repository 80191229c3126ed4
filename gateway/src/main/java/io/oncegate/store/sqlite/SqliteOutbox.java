package io.oncegate.store.sqlite;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.codec.EventCodec;
import io.oncegate.store.queue.Outbox;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * The embedded store's outbox. Its changes complete, and events are decoded, on the event loops.
 */
record SqliteOutbox(Committer committer, QueryThread queries, Executor loops, EventCodec codec)
    implements Outbox {
  static final String DUE =
      """
      SELECT id, record_id, at, event FROM outbox INDEXED BY outbox_by_time
      WHERE receiver = ? AND due_at <= ? ORDER BY due_at, at LIMIT ?""";

  static final String COUNT =
      """
      SELECT receiver, count(*), max(0, ?1 - min(at)), max(0, ?1 - min(due_at))
      FROM outbox INDEXED BY outbox_by_time GROUP BY receiver""";

  private static final String OWE = "INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?)";
  private static final String POSTPONE =
      "UPDATE outbox SET due_at = ?3 WHERE receiver = ?1 AND id = ?2";
  private static final String REMOVE = "DELETE FROM outbox WHERE receiver = ? AND id = ?";

  private record TakenRow(String id, RecordId recordId, long at, long takenAt, Bytes event) {}

  /** Encodes the event now, which spares the committer that. */
  static SideTables.Task<?> owe(Event event, EventCodec codec) {
    String id = event.id();
    byte[] encoded = codec.encode(event);
    return (tables, now) ->
        tables.update(
            OWE, event.receiver(), id, event.record().id().toBytes(), event.at(), now, encoded);
  }

  @Override
  public CompletableFuture<List<OwedEvent>> take(String receiver, int limit, long leaseMillis) {
    return committer
        .submit(loops, (tables, now) -> lease(tables, now, receiver, limit, now + leaseMillis))
        .thenApply(rows -> rows.stream().map(row -> decode(receiver, row)).toList());
  }

  private static List<TakenRow> lease(
      SideTables tables, long now, String receiver, int limit, long until) throws SQLException {
    List<TakenRow> due =
        tables.select(
            DUE,
            row ->
                new TakenRow(
                    row.getString(1),
                    RecordId.of(row.getBytes(2)),
                    row.getLong(3),
                    now,
                    Bytes.wrap(row.getBytes(4))),
            receiver,
            now,
            Math.max(0, limit));
    for (TakenRow row : due) {
      tables.update(POSTPONE, receiver, row.id(), until);
    }
    return due;
  }

  private OwedEvent decode(String receiver, TakenRow row) {
    Event event = codec.decode(row.recordId(), row.event().array());
    return new OwedEvent(receiver, row.id(), row.recordId(), row.at(), row.takenAt(), event);
  }

  @Override
  public CompletableFuture<Void> postpone(OwedEvent taken, long dueAt) {
    return committer.update(loops, POSTPONE, taken.receiver(), taken.id(), dueAt);
  }

  @Override
  public CompletableFuture<Void> remove(OwedEvent taken) {
    return committer.update(loops, REMOVE, taken.receiver(), taken.id());
  }

  @Override
  public CompletableFuture<Map<String, OutboxCounts>> count() {
    return queries.count(
        COUNT, row -> new OutboxCounts(row.getLong(2), row.getLong(3), row.getLong(4)));
  }
}
