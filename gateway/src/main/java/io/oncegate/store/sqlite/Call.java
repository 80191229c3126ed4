package io.oncegate.store.sqlite;

import io.oncegate.core.Bytes;
import io.oncegate.core.RecordId;
import io.oncegate.core.Write;
import io.oncegate.store.Reply;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A read or a write on its way from a loop to the committer and back. */
final class Call {
  /** What the committer found. A record stays in bytes, which its loop decodes. */
  record Result(Reply reply, @Nullable Bytes stored) {
    static Result of(Reply reply) {
      return new Result(reply, null);
    }
  }

  final SqliteStore from;
  final RecordId id;

  /** Null for a read. */
  final @Nullable Write write;

  /** The record to write, encoded; empty for a read or a deletion. */
  final Bytes encoded;

  final Consumer<Reply> then;
  final long deadlineNanos;

  /** Set only after the commit, because a result may rest on other writes of its batch. */
  volatile @Nullable Result result;

  Call(SqliteStore from, RecordId id, @Nullable Write write, Bytes encoded, Consumer<Reply> then) {
    this.from = from;
    this.id = id;
    this.write = write;
    this.encoded = encoded;
    this.then = then;
    this.deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(from.timeoutMillis());
  }
}
