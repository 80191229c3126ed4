package io.oncegate.store.cache;

import io.oncegate.store.Store;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/** The real replay cache, for tests that bring their own store and clock. */
public final class Caches {
  private Caches() {}

  public static Store over(Store store, Executor loop, LongSupplier nanoTime) {
    return new CachedStore(
        store, loop, new ReplayCache(1 << 20, nanoTime::getAsLong), new UpgradeWatch(() -> null));
  }
}
