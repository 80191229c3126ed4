package io.oncegate.store.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Ticker;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.State;
import io.oncegate.store.RecordBodies;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Providers' own successes, each for a few seconds, shared by the loops and bounded in bytes. */
final class ReplayCache {
  private record CachedRecord(KeyRecord record, long deadlineNanos) {}

  private final Ticker ticker;

  /** A larger record would push out thousands of others. */
  private final long maxBodyBytes;

  private final Cache<RecordId, CachedRecord> entries;

  ReplayCache(long maxBytes, Ticker ticker) {
    this.ticker = ticker;
    this.maxBodyBytes = maxBytes / 4;
    this.entries =
        Caffeine.newBuilder()
            .ticker(ticker)
            // Upkeep is brief, and costs less than waking another thread for it.
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher((RecordId id, CachedRecord entry) -> RecordBodies.weigh(entry.record()))
            .expireAfter(
                Expiry.writing(
                    (RecordId id, CachedRecord entry) ->
                        Duration.ofNanos(entry.deadlineNanos() - ticker.read())))
            .build();
  }

  long nanoTime() {
    return ticker.read();
  }

  @Nullable KeyRecord get(RecordId id) {
    CachedRecord entry = entries.getIfPresent(id);
    return entry == null ? null : entry.record();
  }

  /**
   * Keeps the record if it may be kept. Its life is counted from before the store was asked, less
   * the millisecond that the store's time was rounded by, so a slow reply can only shorten it.
   */
  void offer(StoreReply.Found found, long askedAtNanos) {
    if (found.stored() instanceof KeyRecord record
        && record.isCacheable()
        && record.state() instanceof State.Completed done
        && done.response().body().size() <= maxBodyBytes) {
      long lifeMillis = Math.min(Store.MAX_CACHED_MILLIS, done.expiresAt() - found.now() - 1);
      long deadlineNanos = askedAtNanos + TimeUnit.MILLISECONDS.toNanos(lifeMillis);
      entries.put(record.id(), new CachedRecord(record, deadlineNanos));
    }
  }

  void forget(RecordId id) {
    entries.invalidate(id);
  }
}
