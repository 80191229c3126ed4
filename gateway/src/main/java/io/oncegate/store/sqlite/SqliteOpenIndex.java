package io.oncegate.store.sqlite;

import io.netty.util.concurrent.DefaultThreadFactory;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.OpenIndex;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Lists and counts open records on a thread of its own, so that an operator delays no request. */
final class SqliteOpenIndex implements OpenIndex, AutoCloseable {
  private static final int MAX_QUEUED_QUERIES = 64;

  static final String LIST =
      """
      SELECT id, upstream, unknown_from FROM records INDEXED BY open_records
      WHERE unknown_from IS NOT NULL AND (unknown_from, id) > (?1, ?2) AND unknown_from <= ?3
        AND (?4 IS NULL OR upstream = ?4)
      ORDER BY unknown_from, id LIMIT ?5""";

  static final String COUNT =
      """
      SELECT upstream, sum(unknown_from > ?1), sum(unknown_from <= ?1), min(unknown_from)
      FROM records INDEXED BY open_records WHERE unknown_from IS NOT NULL GROUP BY upstream""";

  private final GuardedFile file;
  private final StoreClock clock;
  private final long timeoutMillis;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_QUEUED_QUERIES),
          new DefaultThreadFactory("store-list", true));

  SqliteOpenIndex(GuardedFile file, StoreClock clock, long timeoutMillis) {
    this.file = file;
    this.clock = clock;
    this.timeoutMillis = timeoutMillis;
  }

  @Override
  public CompletableFuture<List<OpenEntry>> list(OpenQuery query) {
    return submit(
        LIST,
        statement -> {
          OpenEntry after = query.after();
          statement.setLong(1, after == null ? Long.MIN_VALUE : after.unknownFrom());
          statement.setBytes(2, after == null ? new byte[0] : after.id().toBytes());
          statement.setLong(3, query.until());
          statement.setString(4, query.upstream());
          statement.setInt(5, query.limit());
          List<OpenEntry> entries = new ArrayList<>();
          try (ResultSet row = statement.executeQuery()) {
            while (row.next()) {
              entries.add(
                  new OpenEntry(RecordId.of(row.getBytes(1)), row.getString(2), row.getLong(3)));
            }
          }
          return entries;
        });
  }

  @Override
  public CompletableFuture<Map<String, OpenCounts>> count() {
    return submit(
        COUNT,
        statement -> {
          long now = clock.now();
          statement.setLong(1, now);
          Map<String, OpenCounts> counts = new HashMap<>();
          try (ResultSet row = statement.executeQuery()) {
            while (row.next()) {
              long oldestAgeMillis = Math.max(0, now - row.getLong(4));
              counts.put(
                  row.getString(1),
                  new OpenCounts(row.getLong(2), row.getLong(3), oldestAgeMillis));
            }
          }
          return counts;
        });
  }

  private <T> CompletableFuture<T> submit(String sql, GuardedFile.Query<T> query) {
    CompletableFuture<T> result = new CompletableFuture<>();
    try {
      thread.execute(
          () -> {
            try {
              result.complete(file.query(sql, query));
            } catch (SQLException | IOException | RuntimeException e) {
              result.completeExceptionally(e);
            }
          });
    } catch (RejectedExecutionException e) {
      result.completeExceptionally(
          new IOException("The embedded store is closed or has too many lists waiting.", e));
    }
    return result
        .orTimeout(timeoutMillis, TimeUnit.MILLISECONDS)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof TimeoutException
                        ? new IOException(
                            "The embedded store did not answer within " + timeoutMillis + " ms.")
                        : failure));
  }

  @Override
  public void close() {
    thread.shutdown();
  }
}
