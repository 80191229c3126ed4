package io.oncegate.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.EventLoop;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Calls a store from a test's thread, and checks that each reply comes later and on the loop. */
public record StoreClient(Store store, OpenIndex index, EventLoop loop) {
  public static StoreClient of(Backend backend, EventLoop loop) {
    return new StoreClient(backend.on(loop), backend.index(), loop);
  }

  public StoreReply read(RecordId id) {
    return this.<StoreReply>call(then -> store.read(id, then)).join();
  }

  public StoreReply readDurably(RecordId id) {
    return this.<StoreReply>call(then -> store.readDurably(id, then)).join();
  }

  public KeptReply readKept(RecordId id, int generation) {
    return this.<KeptReply>call(then -> store.readKept(id, generation, then)).join();
  }

  public StoreReply write(ConditionalWrite write) {
    return startWrite(write).join();
  }

  public CompletableFuture<StoreReply> startWrite(ConditionalWrite write) {
    return call(then -> store.write(write, then));
  }

  /** The record, or null; fails the test if the store does. */
  public KeyRecord get(RecordId id) {
    return found(read(id));
  }

  /** Creates the record; fails the test if it cannot. */
  public KeyRecord put(KeyRecord record) {
    assertThat(write(Samples.create(record))).isInstanceOf(StoreReply.Written.class);
    return record;
  }

  /** The store's own time, not an estimate. */
  public long now() {
    return ((StoreReply.Found) read(new RecordId(0, 0))).now();
  }

  public static KeyRecord found(StoreReply reply) {
    assertThat(reply).isInstanceOf(StoreReply.Found.class);
    return ((StoreReply.Found) reply).record();
  }

  public static void assertDamaged(StoreReply reply) {
    assertThat(reply)
        .isInstanceOfSatisfying(
            StoreReply.Unreadable.class, unreadable -> assertThat(unreadable.damaged()).isTrue());
  }

  private <T> CompletableFuture<T> call(Consumer<Consumer<T>> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    loop.execute(
        () -> {
          AtomicBoolean returned = new AtomicBoolean();
          call.accept(
              reply -> {
                if (returned.get() && loop.inEventLoop()) {
                  result.complete(reply);
                } else {
                  result.completeExceptionally(
                      new AssertionError("reported early or off the loop"));
                }
              });
          returned.set(true);
        });
    return result.orTimeout(60, TimeUnit.SECONDS);
  }
}
