package io.oncegate.store.cache;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.RecordId;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.util.function.Consumer;

/** A store that reports how long each call took and whether it failed. */
record TimedStore(Store store, TelemetryListener telemetry) implements Store {
  @Override
  public long now(RecordId id) {
    return store.now(id);
  }

  @Override
  public long timeoutMillis() {
    return store.timeoutMillis();
  }

  @Override
  public long intactSince(RecordId id) {
    return store.intactSince(id);
  }

  @Override
  public void readDurably(RecordId id, Consumer<StoreReply> then) {
    store.readDurably(id, timed("read", then));
  }

  @Override
  public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
    long start = System.nanoTime();
    store.readKept(
        id,
        generation,
        reply -> {
          telemetry.onStoreCall(
              "read_kept", reply instanceof KeptReply.CallFailed, System.nanoTime() - start);
          then.accept(reply);
        });
  }

  @Override
  public void read(RecordId id, Consumer<StoreReply> then) {
    store.read(id, timed("read", then));
  }

  @Override
  public void peek(RecordId id, Consumer<StoreReply> then) {
    store.peek(id, timed("read", then));
  }

  @Override
  public void write(ConditionalWrite write, Consumer<StoreReply> then) {
    store.write(write, timed(write.isClaim() ? "claim" : "write", then));
  }

  private Consumer<StoreReply> timed(String operation, Consumer<StoreReply> then) {
    long start = System.nanoTime();
    return reply -> {
      telemetry.onStoreCall(
          operation, reply instanceof StoreReply.Failed, System.nanoTime() - start);
      if (reply instanceof StoreReply.Unreadable unreadable) {
        telemetry.onUnreadable(unreadable.cause());
      }
      then.accept(reply);
    };
  }
}
