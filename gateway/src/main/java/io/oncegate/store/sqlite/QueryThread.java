package io.oncegate.store.sqlite;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The thread that lists and counts, so that neither an operator nor a metric delays a request. */
final class QueryThread implements AutoCloseable {
  private static final int MAX_QUEUED_QUERIES = 64;

  private final GuardedFile file;
  private final long timeoutMillis;
  private final ExecutorService thread =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_QUEUED_QUERIES),
          new DefaultThreadFactory("store-list", true));

  QueryThread(GuardedFile file, long timeoutMillis) {
    this.file = file;
    this.timeoutMillis = timeoutMillis;
  }

  <T> CompletableFuture<T> submit(String sql, GuardedFile.Query<T> query) {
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
    return within(timeoutMillis, result);
  }

  /** Runs a query whose first parameter is the time, and whose first column names each row. */
  <T> CompletableFuture<Map<String, T>> count(String sql, SideTables.RowMapper<T> counts) {
    return submit(
        sql,
        statement -> {
          statement.setLong(1, file.clock().now());
          Map<String, T> byName = new HashMap<>();
          try (ResultSet row = statement.executeQuery()) {
            while (row.next()) {
              byName.put(row.getString(1), counts.map(row));
            }
          }
          return byName;
        });
  }

  /** Ends {@code result} when the time is over, and gives that failure a sentence. */
  static <T> CompletableFuture<T> within(long timeoutMillis, CompletableFuture<T> result) {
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
