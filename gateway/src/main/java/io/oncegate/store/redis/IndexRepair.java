package io.oncegate.store.redis;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import io.oncegate.store.StoreReply;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings a record's entry in the index in step with the record, where one script could not change
 * both. Two writers' changes to the index may arrive in either order, so each reads the record
 * afterwards, and goes again if it has changed.
 */
final class IndexRepair {
  private static final long PAUSE_MILLIS = 1_000;
  private static final int MAX_PAUSES = 600;

  private final RedisStore store;
  private final RecordId id;
  private int pauses;

  IndexRepair(RedisStore store, RecordId id) {
    this.store = store;
    this.id = id;
  }

  /** Tells {@code then} whether the first try worked, and goes on by itself. */
  void file(@Nullable Stored stored, Consumer<Boolean> then) {
    long revision = ConditionalWrite.revisionOf(stored);
    store.run(
        id,
        SplitStep.index(id, stored),
        reply -> {
          if (reply instanceof StoreReply.Failed) {
            afterPause();
          } else {
            store.peek(id, seen -> verify(revision, seen));
          }
          then.accept(reply instanceof StoreReply.Written);
        });
  }

  void afterPause() {
    if (pauses++ < MAX_PAUSES && !store.isClosed()) {
      store.loop.schedule(() -> store.read(id, this::onRead), PAUSE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private void verify(long filedRevision, StoreReply seen) {
    if (seen.showsRevision(filedRevision)) {
      return;
    }
    if (seen instanceof StoreReply.Large) {
      store.fetch(id, this::onRead);
    } else {
      onRead(seen);
    }
  }

  private void onRead(StoreReply reply) {
    if (reply instanceof StoreReply.Found found) {
      file(found.stored(), filed -> {});
    } else if (reply instanceof StoreReply.Failed) {
      afterPause();
    }
  }
}
