package io.oncegate.store;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's reads and writes of records. Call it on that loop. Each call reports exactly
 * once, on that loop, after returning and within the store's timeout.
 */
public interface Store {
  /** A stored record over this size is reported as {@link StoreReply.Large}. */
  int INLINE_BYTES = 8 << 10;

  /** A write of a body over this size is kept out of the way of claims. */
  int LARGE_WRITE_BYTES = 64 << 10;

  /**
   * How long after a record has changed an instance may still answer from its older copy. Only a
   * provider's own 2xx is ever kept.
   */
  long MAX_CACHED_MILLIS = 5_000;

  /** The present time on the clock that governs this record, estimated from recent replies. */
  long now(RecordId id);

  /** How long one call may take. */
  long timeoutMillis();

  /** The record, if a copy no older than {@link #MAX_CACHED_MILLIS} is at hand without a call. */
  default @Nullable KeyRecord cached(RecordId id) {
    return null;
  }

  /** Whether an instance that writes format 1 may have used the store within this time. */
  default boolean format1MayRun(long withinMillis) {
    return false;
  }

  /**
   * Reports {@link StoreReply.Found}, {@link StoreReply.Unreadable} or {@link StoreReply.Failed}.
   */
  void read(RecordId id, Consumer<StoreReply> then);

  /** As {@link #read}, but it may report {@link StoreReply.Large}. */
  default void peek(RecordId id, Consumer<StoreReply> then) {
    read(id, then);
  }

  /** As {@link #read}, for a record that is known to be large. */
  default void fetch(RecordId id, Consumer<StoreReply> then) {
    read(id, then);
  }

  /**
   * As {@link #read}, but it reports {@link StoreReply.Found} only once that state, an absence too,
   * would survive a failover. A store that is not behind the cache may report {@link
   * StoreReply.Large} for such a state.
   */
  void readDurably(RecordId id, Consumer<StoreReply> then);

  /** Reads the request that is kept beside a record, whose generation must be given to open it. */
  void readKept(RecordId id, int generation, Consumer<KeptReply> then);

  /**
   * The store's time from which no write of this record can have been lost, as far as anyone has
   * noticed: that of the latest loss's acceptance or, under {@code allow_loss}, of its discovery; 0
   * if there was none. {@link Long#MAX_VALUE} during a loss, and until the store has been checked.
   * Never blocks.
   */
  long intactSince(RecordId id);

  /**
   * A record whose revision is not the expected one is reported as {@link StoreReply.Found} or, by
   * a store that is not behind a {@link CachedBackend}, as {@link StoreReply.Large}.
   */
  void write(ConditionalWrite write, Consumer<StoreReply> then);
}
