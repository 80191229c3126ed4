package io.oncegate.store.sqlite;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.StoreStatus;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that writes. Calls that arrive during a commit share the next one. */
final class Committer {
  private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

  static final int MAX_QUEUED_CALLS = 16_384;
  private static final int MAX_BATCH_CALLS = 256;

  /** A new key takes two calls, so steps of this size keep up with the fullest batches. */
  private static final int EXPIRY_STEP_RECORDS = MAX_BATCH_CALLS / 2;

  /** New keys stop while this much is left, which the answers to those in flight can use. */
  static final long DISK_RESERVE_BYTES = 32 << 20;

  private static final String LOST =
      "The embedded store has lost records, and takes no new key until an operator accepts that.";

  private static final long UPKEEP_MILLIS = 100;
  private static final long STOP_MILLIS = 10_000;

  /** What waits for the thread. */
  sealed interface Queued permits SqliteCall, QueuedTask {}

  /** A task, whose result is given out only once its transaction has been committed. */
  private record QueuedTask<T>(SideTables.Task<T> task, CompletableFuture<T> reply)
      implements Queued {
    /** Returns what gives the result out. */
    Runnable run(SideTables tables, long now) throws SQLException {
      T result = task.run(tables, now);
      return () -> reply.complete(result);
    }

    void fail(String cause) {
      reply.completeExceptionally(new IOException(cause));
    }
  }

  private final GuardedFile file;
  private final StoreClock clock;
  private final LongSupplier freeDiskBytes;
  private final CommonSettings settings;
  private final BlockingQueue<Queued> queue = new ArrayBlockingQueue<>(MAX_QUEUED_CALLS);
  private final Thread thread = new Thread(this::run, "store-commit");

  private final AtomicLong epoch = new AtomicLong();

  /** Operators who accept a loss at the same time share one answer. */
  private final AtomicReference<@Nullable CompletableFuture<Boolean>> acceptance =
      new AtomicReference<>();

  private volatile boolean couldClaim;
  private volatile boolean stopping;
  private volatile boolean failing;
  private volatile boolean readable = true;
  private volatile boolean diskFull;
  private volatile long lastTurnNanos = System.nanoTime();

  private long upkeepAt;

  private Committer(GuardedFile file, LongSupplier freeDiskBytes, CommonSettings settings) {
    this.file = file;
    this.clock = file.clock();
    this.freeDiskBytes = freeDiskBytes;
    this.settings = settings;
  }

  static Committer start(GuardedFile file, LongSupplier freeDiskBytes, CommonSettings settings) {
    Committer committer = new Committer(file, freeDiskBytes, settings);
    committer.checkDisk();
    committer.couldClaim = committer.takesClaims();
    committer.thread.setDaemon(true);
    committer.thread.start();
    return committer;
  }

  /** Queues the call and returns null, or says why not. */
  @Nullable String offer(Queued call) {
    if (stopping) {
      return "The embedded store is closed.";
    }
    return queue.offer(call) ? null : "The embedded store has too many calls waiting.";
  }

  /**
   * Runs the task in the next transaction. The future completes on the executor, so that what
   * depends on it cannot hold up this thread.
   */
  <T> CompletableFuture<T> submit(Executor executor, SideTables.Task<T> task) {
    QueuedTask<T> job = new QueuedTask<>(task, new CompletableFuture<>());
    String refusal = offer(job);
    if (refusal != null) {
      job.fail(refusal);
    }
    return QueryThread.within(settings.timeoutMillis(), job.reply())
        .whenCompleteAsync((result, failure) -> {}, executor);
  }

  /** As {@link #submit}, for one statement. */
  CompletableFuture<Void> update(Executor executor, String sql, Object... parameters) {
    return submit(executor, (tables, now) -> tables.update(sql, parameters)).thenRun(() -> {});
  }

  long intactSince() {
    return file.intactSince();
  }

  /** True if the call had not been begun, and so never will be. */
  boolean withdraw(SqliteCall call) {
    return queue.remove(call);
  }

  StoreStatus status() {
    long silentMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastTurnNanos);
    boolean turning = !stopping && silentMillis < settings.timeoutMillis() + UPKEEP_MILLIS;
    StoreFacts facts = file.facts();
    return new StoreStatus(
        turning && takesClaims(),
        couldClaim,
        turning && readable,
        facts.identity(),
        epoch.get(),
        facts.loss());
  }

  private boolean takesClaims() {
    return !failing && !diskFull && !refusesForLoss();
  }

  private boolean refusesForLoss() {
    return file.facts().loss() != null && !settings.allowLoss();
  }

  CompletableFuture<Boolean> acceptLoss() {
    if (file.facts().loss() == null) {
      return CompletableFuture.completedFuture(false);
    }
    CompletableFuture<Boolean> fresh = new CompletableFuture<>();
    CompletableFuture<Boolean> waiting = acceptance.compareAndExchange(null, fresh);
    return (waiting == null ? fresh : waiting)
        .copy()
        .orTimeout(settings.timeoutMillis() + UPKEEP_MILLIS, TimeUnit.MILLISECONDS)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof TimeoutException
                        ? new StoreException(
                            "The embedded store did not answer in time. The loss may still be accepted.",
                            failure)
                        : failure));
  }

  /** Carries out what is queued, and returns whether the thread has ended. */
  boolean stop() {
    stopping = true;
    try {
      thread.join(STOP_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return !thread.isAlive();
  }

  private void run() {
    try {
      while (!stopping || !queue.isEmpty()) {
        List<Queued> batch = new ArrayList<>();
        Queued first = queue.poll(upkeepAt - clock.now(), TimeUnit.MILLISECONDS);
        if (first != null) {
          batch.add(first);
          queue.drainTo(batch, MAX_BATCH_CALLS - 1);
        }
        carryOut(batch);
        acceptIfAsked();
        couldClaim = couldClaim || takesClaims();
        lastTurnNanos = System.nanoTime();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      stopping = true;
      file.close();
    }
  }

  private void carryOut(List<Queued> batch) {
    List<SqliteCall> calls = new ArrayList<>(batch.size());
    List<QueuedTask<?>> jobs = new ArrayList<>();
    for (Queued queued : batch) {
      if (queued instanceof SqliteCall call) {
        calls.add(call);
      } else if (queued instanceof QueuedTask<?> job && failing) {
        // Like upkeep, it must not take the replays of its batch down with it.
        job.fail("The embedded store is failing.");
      } else if (queued instanceof QueuedTask<?> job && !job.reply().isDone()) {
        jobs.add(job);
      }
    }
    answer(calls, commit(calls, jobs));
  }

  private List<SqliteCall.RowResult> commit(List<SqliteCall> batch, List<QueuedTask<?>> jobs) {
    // Read after the calls were taken, so that no call is dated before it was made.
    long now = clock.now();
    boolean upkeep = now >= upkeepAt;
    if (upkeep) {
      upkeepAt = now + UPKEEP_MILLIS;
      checkDisk();
    }
    // Upkeep that cannot be written must not take the replays of its batch down with it.
    boolean mayWrite = upkeep && (!failing || batch.isEmpty());
    boolean committing = false;
    try {
      RecordTable table =
          file.begin(
              mayWrite || !jobs.isEmpty() || batch.stream().anyMatch(call -> call.write != null));
      List<SqliteCall.RowResult> results = new ArrayList<>(batch.size());
      for (SqliteCall call : batch) {
        results.add(table.apply(call, now, refusal(call.write)));
      }
      List<Runnable> replies = new ArrayList<>();
      for (QueuedTask<?> job : jobs) {
        replies.add(job.run(table.sides(), now));
      }
      if (mayWrite && table.expire(now, EXPIRY_STEP_RECORDS) == EXPIRY_STEP_RECORDS) {
        upkeepAt = now;
      }
      readable = true;
      committing = true;
      if (file.commit(table, now, mayWrite && failing) && failing) {
        failing = false;
        LOG.info("The embedded store works again.");
      }
      withholdClaims(batch, results);
      replies.forEach(Runnable::run);
      return results;
    } catch (SQLException | IOException | StoreException | RuntimeException | OutOfMemoryError e) {
      return fail(batch, jobs, e, committing);
    }
  }

  private @Nullable String refusal(@Nullable ConditionalWrite write) {
    if (write == null || !write.isClaim()) {
      return null;
    }
    if (diskFull) {
      return "The embedded store's disk is full.";
    }
    return isBarredByLoss(write) ? LOST : null;
  }

  private boolean isBarredByLoss(@Nullable ConditionalWrite write) {
    return write != null && write.isClaim() && !write.isResend() && refusesForLoss();
  }

  /** The files may have gone during the transaction, and its claims with them. */
  private void withholdClaims(List<SqliteCall> batch, List<SqliteCall.RowResult> results) {
    for (int i = 0; i < batch.size(); i++) {
      if (isBarredByLoss(batch.get(i).write)
          && results.get(i).reply() instanceof StoreReply.Written) {
        results.set(i, SqliteCall.RowResult.of(new StoreReply.Failed(LOST, true)));
      }
    }
  }

  private void acceptIfAsked() {
    CompletableFuture<Boolean> asked = acceptance.getAndSet(null);
    if (asked == null) {
      return;
    }
    try {
      epoch.incrementAndGet();
      boolean accepted = file.acceptLoss();
      failing = failing && !accepted;
      readable = readable || accepted;
      couldClaim = couldClaim || takesClaims();
      asked.complete(accepted);
    } catch (SQLException | IOException | StoreException | RuntimeException e) {
      file.afterError();
      asked.completeExceptionally(
          new StoreException("The embedded store failed: " + e.getMessage(), e));
    }
  }

  private List<SqliteCall.RowResult> fail(
      List<SqliteCall> batch, List<QueuedTask<?>> jobs, Throwable error, boolean committing) {
    String cause = "The embedded store failed: " + error.getMessage();
    if (!failing) {
      LOG.error("{} ({})", cause, file.path());
    }
    failing = true;
    readable = committing;
    file.afterError();
    jobs.forEach(job -> job.fail(cause));
    return batch.stream()
        .map(
            call ->
                SqliteCall.RowResult.of(
                    new StoreReply.Failed(cause, committing && call.write != null)))
        .toList();
  }

  private static void answer(List<SqliteCall> batch, List<SqliteCall.RowResult> results) {
    Set<SqliteStore> loops = new HashSet<>();
    for (int i = 0; i < batch.size(); i++) {
      batch.get(i).result = results.get(i);
      loops.add(batch.get(i).from);
    }
    loops.forEach(SqliteStore::onCommitted);
  }

  private void checkDisk() {
    boolean full = freeDiskBytes.getAsLong() < DISK_RESERVE_BYTES;
    if (full && !diskFull) {
      LOG.error(
          "Less than {} MiB is free for {}. New keys are refused until there is room.",
          DISK_RESERVE_BYTES >> 20,
          file.path());
    }
    diskFull = full;
  }
}
