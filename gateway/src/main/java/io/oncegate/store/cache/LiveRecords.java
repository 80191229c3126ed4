package io.oncegate.store.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import io.oncegate.store.RecordBodies;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/**
 * The large records whose bodies are still in the heap for some request's sake. It keeps no body
 * alive. Each write has a new revision, so an id and a revision name one content for good.
 */
final class LiveRecords {
  /** For everything but the bodies. */
  private static final long MAX_BYTES = 1 << 20;

  record RecordVersion(RecordId id, long revision) {}

  private record LiveRecord(KeyRecord withoutBody, WeakReference<Bytes> body) {}

  private final Cache<RecordVersion, LiveRecord> entries =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_BYTES)
          .weigher(
              (RecordVersion version, LiveRecord parts) -> RecordBodies.weigh(parts.withoutBody()))
          .build();

  void add(@Nullable Stored stored) {
    if (stored instanceof KeyRecord record) {
      entries.put(
          new RecordVersion(record.id(), record.revision()),
          new LiveRecord(
              RecordBodies.with(record, Bytes.EMPTY),
              new WeakReference<>(RecordBodies.of(record))));
    }
  }

  @Nullable KeyRecord get(RecordVersion version) {
    LiveRecord parts = entries.getIfPresent(version);
    Bytes body = parts == null ? null : parts.body().get();
    return parts == null || body == null ? null : RecordBodies.with(parts.withoutBody(), body);
  }
}
