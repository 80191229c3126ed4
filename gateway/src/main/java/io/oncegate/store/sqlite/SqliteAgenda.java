package io.oncegate.store.sqlite;

import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.SideWrite;
import io.oncegate.store.queue.Agenda;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The embedded store's agenda. Its changes complete on the event loops. */
record SqliteAgenda(Committer committer, QueryThread queries, Executor loops) implements Agenda {
  static final String DUE =
      """
      SELECT id FROM agenda INDEXED BY agenda_by_time
      WHERE upstream = ? AND due_at <= ? ORDER BY due_at LIMIT ?""";

  private static final String ENTRY = " WHERE upstream = ?1 AND id = ?2";

  /** Every other change clears {@code taken}, so one to the very end of the lease is seen too. */
  private static final String UNCHANGED = ENTRY + " AND taken AND due_at = ?3";

  private static final String TAKE = "UPDATE agenda SET taken = 1, due_at = ?3" + ENTRY;
  private static final String POSTPONE = "UPDATE agenda SET taken = 0, due_at = ?4" + UNCHANGED;
  private static final String REMOVE = "DELETE FROM agenda" + UNCHANGED;
  private static final String SCHEDULE = "REPLACE INTO agenda VALUES (?, ?, ?, ?, 0)";
  private static final String UNSCHEDULE = "DELETE FROM agenda" + ENTRY;

  /** An entry that is due already keeps its place. */
  private static final String WAKE =
      """
      INSERT INTO agenda VALUES (?1, ?2, ?3, 0, 0)
      ON CONFLICT DO UPDATE SET taken = 0, due_at = min(due_at, ?3)""";

  private static final String COUNT =
      """
      SELECT upstream, count(nullif(backlog_from, 0)),
        max(0, ?1 - ifnull(min(nullif(backlog_from, 0)), ?1)), max(0, ?1 - min(due_at))
      FROM agenda GROUP BY upstream""";

  static SideTables.Task<?> schedule(RecordId id, SideWrite.Schedule entry) {
    return (tables, now) ->
        tables.update(SCHEDULE, entry.upstream(), id.toBytes(), entry.dueAt(), entry.backlogFrom());
  }

  static SideTables.Task<?> unschedule(RecordId id, String upstream) {
    return (tables, now) -> tables.update(UNSCHEDULE, upstream, id.toBytes());
  }

  @Override
  public CompletableFuture<List<Entry>> take(String upstream, int limit, long leaseMillis) {
    return committer.submit(
        loops,
        (tables, now) -> {
          List<Entry> due =
              tables.select(
                  DUE,
                  row -> new Entry(RecordId.of(row.getBytes(1)), upstream, now + leaseMillis),
                  upstream,
                  now,
                  Math.max(0, limit));
          for (Entry entry : due) {
            tables.update(TAKE, upstream, entry.id().toBytes(), entry.leasedUntil());
          }
          return due;
        });
  }

  @Override
  public CompletableFuture<Void> postpone(Entry taken, long dueAt) {
    return committer.update(
        loops, POSTPONE, taken.upstream(), taken.id().toBytes(), taken.leasedUntil(), dueAt);
  }

  @Override
  public CompletableFuture<Void> remove(Entry taken) {
    return committer.update(
        loops, REMOVE, taken.upstream(), taken.id().toBytes(), taken.leasedUntil());
  }

  @Override
  public CompletableFuture<Void> wake(String upstream, List<RecordId> ids) {
    List<RecordId> woken = List.copyOf(ids);
    return committer
        .submit(
            loops,
            (tables, now) -> {
              for (RecordId id : woken) {
                tables.update(WAKE, upstream, id.toBytes(), now);
              }
              return woken;
            })
        .thenRun(() -> {});
  }

  @Override
  public CompletableFuture<Map<String, AgendaCounts>> count() {
    return queries.count(
        COUNT, row -> new AgendaCounts(row.getLong(2), row.getLong(3), row.getLong(4)));
  }
}
