package io.oncegate.store.sqlite;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.StoreReply;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A read or a write on its way from a loop to the committer and back. */
final class SqliteCall implements Committer.Queued {
  /** What the committer found. A record stays in bytes, which its loop decodes. */
  record RowResult(StoreReply reply, @Nullable Bytes stored, long revision) {
    static RowResult of(StoreReply reply) {
      return new RowResult(reply, null, 0);
    }
  }

  /** What a write stores. Each part is empty if the write has none. */
  record EncodedWrite(Bytes record, Bytes auditEntry, List<SideTables.Task<?>> sides) {
    static final EncodedWrite NOTHING = new EncodedWrite(Bytes.EMPTY, Bytes.EMPTY, List.of());
  }

  final SqliteStore from;
  final RecordId id;

  /** Null for a read. */
  final @Nullable ConditionalWrite write;

  final EncodedWrite encoded;

  /** The size up to which a record that is found is returned. */
  final int mostBytes;

  final Consumer<StoreReply> then;
  final long deadlineNanos;

  /** Set only after the commit, because a result may rest on other writes of its batch. */
  volatile @Nullable RowResult result;

  SqliteCall(
      SqliteStore from,
      RecordId id,
      @Nullable ConditionalWrite write,
      EncodedWrite encoded,
      int mostBytes,
      Consumer<StoreReply> then) {
    this.from = from;
    this.id = id;
    this.write = write;
    this.encoded = encoded;
    this.mostBytes = mostBytes;
    this.then = then;
    this.deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(from.timeoutMillis());
  }
}
