package io.oncegate.store.cache;

import io.oncegate.core.record.Binding;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.StoreIdentity;
import io.oncegate.store.StoreReply;
import io.oncegate.store.StoreStatus;
import java.util.function.Supplier;

/** The signs that a store is shared with a release that writes format 1. Any loop may call it. */
final class UpgradeWatch {
  private final Supplier<StoreStatus> status;

  /** The store's time when a record made by that release was last read. */
  private volatile long lastMetAt;

  UpgradeWatch(Supplier<StoreStatus> status) {
    this.status = status;
  }

  void onFound(StoreReply.Found found) {
    if (found.stored() instanceof KeyRecord record
        && record.generation().binding().rules() == Binding.Rules.FORMAT_1) {
      lastMetAt = found.now();
    }
  }

  /** A store that has not been reached yet may be anything. */
  boolean hasSignSince(long time) {
    StoreIdentity identity = status.get().identity();
    return identity == null
        || lastMetAt > time
        || (identity.inherited() && identity.since() > time);
  }
}
