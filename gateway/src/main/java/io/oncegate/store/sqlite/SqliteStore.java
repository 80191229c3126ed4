package io.oncegate.store.sqlite;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.EventLoop;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.SideWrite;
import io.oncegate.core.record.Stored;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.sqlite.SqliteCall.EncodedWrite;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One loop's calls. They are answered in order, so one timer, for the oldest, serves them all. */
final class SqliteStore implements Store {
  private static final Logger LOG = LoggerFactory.getLogger(SqliteStore.class);

  private static final String KEEP = "REPLACE INTO kept VALUES (?, ?)";
  private static final String DISCARD = "DELETE FROM kept WHERE id = ?";
  private static final String READ_KEPT = "SELECT request FROM kept WHERE id = ?";

  private final EventLoop loop;
  private final Committer committer;

  private final StoreClock clock;
  private final RecordCodec codec;
  private final long timeoutMillis;
  private final Deque<SqliteCall> unanswered = new ArrayDeque<>();
  private boolean timerSet;

  SqliteStore(
      EventLoop loop,
      Committer committer,
      StoreClock clock,
      RecordCodec codec,
      long timeoutMillis) {
    this.loop = loop;
    this.committer = committer;

    this.clock = clock;
    this.codec = codec;
    this.timeoutMillis = timeoutMillis;
  }

  @Override
  public long now(RecordId id) {
    return clock.now();
  }

  @Override
  public long timeoutMillis() {
    return timeoutMillis;
  }

  @Override
  public void read(RecordId id, Consumer<StoreReply> then) {
    submit(new SqliteCall(this, id, null, EncodedWrite.NOTHING, Integer.MAX_VALUE, then));
  }

  @Override
  public void peek(RecordId id, Consumer<StoreReply> then) {
    submit(new SqliteCall(this, id, null, EncodedWrite.NOTHING, INLINE_BYTES, then));
  }

  /** Nothing is reported before its transaction is on the disk. */
  @Override
  public void readDurably(RecordId id, Consumer<StoreReply> then) {
    peek(id, then);
  }

  @Override
  public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
    committer
        .submit(
            loop, (tables, now) -> tables.select(READ_KEPT, row -> row.getBytes(1), id.toBytes()))
        .handle(
            (rows, failure) -> {
              if (failure != null) {
                Throwable cause = requireNonNullElse(failure.getCause(), failure);
                return new KeptReply.CallFailed(String.valueOf(cause.getMessage()));
              }
              return rows.isEmpty()
                  ? new KeptReply.NotKept()
                  : KeptReply.decode(codec, id, generation, rows.get(0));
            })
        .thenAccept(then)
        .exceptionally(
            e -> {
              LOG.error("Handling the kept request of record {} failed.", id, e);
              return null;
            });
  }

  @Override
  public long intactSince(RecordId id) {
    return committer.intactSince();
  }

  @Override
  public void write(ConditionalWrite write, Consumer<StoreReply> then) {
    Stored next = write.next();
    AuditEntry entry = write.audit();
    EncodedWrite encoded =
        new EncodedWrite(
            next == null ? Bytes.EMPTY : Bytes.wrap(codec.encode(next)),
            entry == null ? Bytes.EMPTY : Bytes.wrap(codec.audit().encode(entry)),
            sides(write));
    submit(new SqliteCall(this, write.id(), write, encoded, INLINE_BYTES, then));
  }

  private List<SideTables.Task<?>> sides(ConditionalWrite write) {
    return write.sides().isEmpty()
        ? List.of()
        : write.sides().stream().<SideTables.Task<?>>map(side -> task(write.id(), side)).toList();
  }

  private SideTables.Task<?> task(RecordId id, SideWrite side) {
    if (side instanceof SideWrite.Keep keep) {
      byte[] sealed = codec.kept().encode(keep.request());
      return (tables, now) -> tables.update(KEEP, id.toBytes(), sealed);
    }
    if (side instanceof SideWrite.Discard) {
      return (tables, now) -> tables.update(DISCARD, id.toBytes());
    }
    if (side instanceof SideWrite.Schedule entry) {
      return SqliteAgenda.schedule(id, entry);
    }
    if (side instanceof SideWrite.Unschedule entry) {
      return SqliteAgenda.unschedule(id, entry.upstream());
    }
    return SqliteOutbox.owe(((SideWrite.Owe) side).event(), codec.events());
  }

  /** Called by the committer, once for each batch that held calls of this loop. */
  void onCommitted() {
    try {
      loop.execute(this::answerDue);
    } catch (RejectedExecutionException e) {
      LOG.debug("A loop ended before its store calls did.", e);
    }
  }

  private void submit(SqliteCall call) {
    String refusal = committer.offer(call);
    if (refusal == null) {
      unanswered.add(call);
      setTimer();
    } else {
      loop.execute(() -> call.then.accept(new StoreReply.Failed(refusal, false)));
    }
  }

  private void setTimer() {
    SqliteCall oldest = unanswered.peek();
    if (!timerSet && oldest != null) {
      timerSet = true;
      loop.schedule(this::onTimer, oldest.deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
  }

  private void onTimer() {
    answerDue();
    timerSet = false;
    setTimer();
  }

  private void answerDue() {
    long now = System.nanoTime();
    // Calls that the answers give rise to wait for the next turn, so that sockets get theirs.
    for (int left = unanswered.size(); left > 0; left--) {
      SqliteCall call = unanswered.element();
      SqliteCall.RowResult result = call.result;
      if (result == null && now - call.deadlineNanos < 0) {
        return;
      }
      unanswered.remove();
      try {
        call.then.accept(result == null ? timedOut(call) : decode(call.id, result));
      } catch (RuntimeException e) {
        LOG.error("Handling the store's reply for record {} failed.", call.id, e);
      }
    }
  }

  private StoreReply timedOut(SqliteCall call) {
    boolean begun = !committer.withdraw(call);
    return new StoreReply.Failed(
        "The embedded store did not answer within " + timeoutMillis + " ms.",
        begun && call.write != null);
  }

  private StoreReply decode(RecordId id, SqliteCall.RowResult result) {
    Bytes stored = result.stored();
    if (stored == null) {
      return result.reply();
    }
    return StoreReply.decode(
        codec, id, stored.array(), result.revision(), ((StoreReply.Found) result.reply()).now());
  }
}
