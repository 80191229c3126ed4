package io.oncegate.store.redis;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import io.oncegate.store.RecordBodies;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.store.redis.client.Failures;
import io.oncegate.store.redis.client.ScriptQuery;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One read or write, from the call until its only report. */
final class Operation {
  final RecordId id;

  /** Null for a read. */
  final @Nullable ConditionalWrite write;

  /**
   * Whether it moves a large record, and so takes the bulk connection. A large write does so only
   * after a trial without its value has shown that it is needed: its owner tries again and again
   * while replies are lost.
   */
  boolean bulk;

  final long deadlineNanos;

  /**
   * Set when the write is handed to a connection, and cleared if Redis says that it did nothing.
   */
  boolean mayHaveLanded;

  /** Whether the write is an answer that must be acknowledged under {@code store.acks}. */
  boolean awaitsAck;

  /** Whether it gets a call of its own with a single key, as a slot that is being moved needs. */
  boolean alone;

  /** Whether it is on its way to a server that is importing its slot. */
  boolean asking;

  /** For a write that is alone: whether the stamp and the mark were found as they should be. */
  boolean vouched;

  /** What it does instead of reading. */
  @Nullable ScriptQuery query;

  /** Whether it reads the kept request instead of the record. */
  boolean readsKept;

  /** For a read or a query: whether it reports only what would survive a failover. */
  boolean durable;

  /** Takes the script's value for a query or a kept request, which is then reported as written. */
  @Nullable AtomicReference<@Nullable Object> result;

  private final RecordCodec codec;
  private final Set<Operation> pending;
  private @Nullable Consumer<StoreReply> then;

  Operation(
      RecordId id,
      @Nullable ConditionalWrite write,
      RecordCodec codec,
      long deadlineNanos,
      Set<Operation> pending,
      Consumer<StoreReply> then) {
    this.id = id;
    this.write = write;
    this.codec = codec;
    this.deadlineNanos = deadlineNanos;
    this.pending = pending;
    this.then = then;
  }

  /** Whether it asks only if its large record would be written. */
  boolean isTrial() {
    return !bulk && write != null && write.next() != null && bodyBytes() > Store.LARGE_WRITE_BYTES;
  }

  int bodyBytes() {
    return write == null ? 0 : RecordBodies.size(write.next()) + SideCommand.keptBytes(write);
  }

  /** Whether this result of a read is only an outline, with which its caller could do nothing. */
  boolean mustFetch(Object read) {
    return (readsKept || durable) && read instanceof RedisCall.Outline;
  }

  /** Made for each send and not kept, so that an operation which waits holds no second copy. */
  byte[] encode() {
    Stored next = write == null || isTrial() ? null : write.next();
    return next == null ? new byte[0] : codec.encode(next);
  }

  /** Whether the write stores more than its record, all of which one script must do. */
  boolean hasSideWrite() {
    return write != null && (write.audit() != null || !write.sides().isEmpty());
  }

  /** Made for each send, like the record. */
  List<SideCommand> encodeSides(int part) {
    return write == null || !hasSideWrite() || isTrial()
        ? List.of()
        : SideCommand.of(write, part, codec);
  }

  /**
   * Whether somebody is told something on the strength of it, as with a verdict. Unlike an answer,
   * it then counts only where a claim would.
   */
  boolean isPromise() {
    return write == null ? durable : write.audit() != null || write.durable();
  }

  /**
   * Once reported, an operation must not be sent: its caller may have been told that it was not.
   */
  boolean isReported() {
    return then == null;
  }

  void fail(String cause) {
    report(new StoreReply.Failed(cause, mayHaveLanded));
  }

  void report(StoreReply reply) {
    Consumer<StoreReply> caller = then;
    if (caller == null) {
      return;
    }
    then = null;
    pending.remove(this);
    try {
      caller.accept(reply);
    } catch (RuntimeException e) {
      // The rest of the batch must still be reported.
      LoggerFactory.getLogger(Operation.class).error("Could not act on the store's reply", e);
    }
  }

  /** Turns a script's value for one record into a reply. */
  StoreReply interpret(Object value, long now) {
    if (result != null) {
      result.set(value);
      return new StoreReply.Written(now);
    }
    if (value instanceof byte[] stored) {
      return StoreReply.decode(codec, id, stored, RecordCodec.revisionOf(stored), now);
    }
    if (value instanceof RedisCall.Outline large) {
      return new StoreReply.Large(
          RecordCodec.revisionOf(large.header().array()), large.size(), now);
    }
    if (value instanceof String error && Failures.isWrongType(error)) {
      String cause =
          "Record "
              + id
              + " cannot be read: its key in Redis is not a string. Restore it from a backup.";
      return new StoreReply.Unreadable(cause, false, KeyRecord.MAX_REVISION, now);
    }
    if (ScriptCall.WRITTEN.equals(value)) {
      return new StoreReply.Written(now);
    }
    if (ScriptCall.ABSENT.equals(value)) {
      return new StoreReply.Found(null, now);
    }
    return ScriptCall.LATE.equals(value)
        ? new StoreReply.Late(now)
        : new StoreReply.Failed("Redis refused: " + value, false);
  }
}
