package io.oncegate.store.cache;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store that answers from the {@link ReplayCache} where it can. It learns of them from replays
 * only: most keys are never retried, and would only push out those that are.
 */
record CachedStore(Store store, Executor loop, ReplayCache cache, UpgradeWatch upgrade)
    implements Store {
  @Override
  public long now(RecordId id) {
    return store.now(id);
  }

  @Override
  public long timeoutMillis() {
    return store.timeoutMillis();
  }

  @Override
  public boolean format1MayRun(long withinMillis) {
    return upgrade.hasSignSince(store.now(new RecordId(0, 0)) - withinMillis);
  }

  @Override
  public @Nullable KeyRecord cached(RecordId id) {
    KeyRecord cached = cache.get(id);
    // The cache counts on the monotonic clock, which misses a jump of the store's.
    if (cached != null && store.now(id) >= cached.state().dueAt()) {
      cache.forget(id);
      return null;
    }
    return cached;
  }

  @Override
  public long intactSince(RecordId id) {
    return store.intactSince(id);
  }

  /** Never from the cache, whose entries may have been read before any replica had them. */
  @Override
  public void readDurably(RecordId id, Consumer<StoreReply> then) {
    store.readDurably(id, then);
  }

  @Override
  public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
    store.readKept(id, generation, then);
  }

  @Override
  public void read(RecordId id, Consumer<StoreReply> then) {
    if (!answered(cached(id), then)) {
      store.read(id, remembering(then));
    }
  }

  @Override
  public void peek(RecordId id, Consumer<StoreReply> then) {
    if (!answered(cached(id), then)) {
      store.peek(id, remembering(then));
    }
  }

  /**
   * Only a claim is answered from the cache. An entry may have been read before any replica had it,
   * so the owner who writes that answer again must hear from the store that it is safe.
   */
  @Override
  public void write(ConditionalWrite write, Consumer<StoreReply> then) {
    KeyRecord cached = cached(write.id());
    if (cached != null && (!write.isClaim() || cached.revision() == write.expected())) {
      cache.forget(write.id());
    } else if (answered(cached, then)) {
      return;
    }
    store.write(write, remembering(then));
  }

  private boolean answered(@Nullable KeyRecord cached, Consumer<StoreReply> then) {
    if (cached == null) {
      return false;
    }
    long now = store.now(cached.id());
    loop.execute(() -> then.accept(new StoreReply.Found(cached, now)));
    return true;
  }

  private Consumer<StoreReply> remembering(Consumer<StoreReply> then) {
    long askedAtNanos = cache.nanoTime();
    return reply -> {
      if (reply instanceof StoreReply.Found found) {
        cache.offer(found, askedAtNanos);
        upgrade.onFound(found);
      }
      then.accept(reply);
    };
  }
}
