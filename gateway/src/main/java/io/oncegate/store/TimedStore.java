package io.oncegate.store;

import io.oncegate.core.Events;
import io.oncegate.core.RecordId;
import io.oncegate.core.Write;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reports how long each call took and whether it failed. */
record TimedStore(Store store, Events events) implements Store {
  @Override
  public long now(RecordId id) {
    return store.now(id);
  }

  @Override
  public long timeoutMillis() {
    return store.timeoutMillis();
  }

  @Override
  public void read(RecordId id, Consumer<Reply> then) {
    store.read(id, timed("read", then));
  }

  @Override
  public void write(Write write, Consumer<Reply> then) {
    store.write(write, timed(write.isClaim() ? "claim" : "write", then));
  }

  @Override
  public CompletableFuture<List<OpenEntry>> listOpen(OpenQuery query) {
    return timed("list", () -> store.listOpen(query));
  }

  @Override
  public CompletableFuture<Map<String, Census>> census() {
    return timed("census", store::census);
  }

  private Consumer<Reply> timed(String operation, Consumer<Reply> then) {
    long start = System.nanoTime();
    return reply -> {
      events.onStoreCall(operation, reply instanceof Reply.Failed, System.nanoTime() - start);
      then.accept(reply);
    };
  }

  private <T> CompletableFuture<T> timed(String operation, Supplier<CompletableFuture<T>> call) {
    long start = System.nanoTime();
    return call.get()
        .whenComplete(
            (result, failure) ->
                events.onStoreCall(operation, failure != null, System.nanoTime() - start));
  }
}
