package io.oncegate.store.cache;

import io.oncegate.core.record.RecordId;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Wraps a backend's index and queues, to report how long each call took and whether it failed. */
record TimedQueries(TelemetryListener telemetry) {
  OpenIndex around(OpenIndex index) {
    return new OpenIndex() {
      @Override
      public CompletableFuture<List<OpenEntry>> list(OpenQuery query) {
        return timed("list", () -> index.list(query));
      }

      @Override
      public CompletableFuture<Map<String, OpenCounts>> count() {
        return timed("census", index::count);
      }

      @Override
      public CompletableFuture<Boolean> prune(OpenEntry entry, long revision) {
        return index.prune(entry, revision);
      }

      @Override
      public List<DamagedKey> damage() {
        return index.damage();
      }
    };
  }

  Agenda around(Agenda agenda) {
    return new Agenda() {
      @Override
      public CompletableFuture<List<Entry>> take(String upstream, int limit, long leaseMillis) {
        return timed("agenda", () -> agenda.take(upstream, limit, leaseMillis));
      }

      @Override
      public CompletableFuture<Void> postpone(Entry taken, long dueAt) {
        return timed("agenda", () -> agenda.postpone(taken, dueAt));
      }

      @Override
      public CompletableFuture<Void> remove(Entry taken) {
        return timed("agenda", () -> agenda.remove(taken));
      }

      @Override
      public CompletableFuture<Void> wake(String upstream, List<RecordId> ids) {
        return timed("agenda", () -> agenda.wake(upstream, ids));
      }

      @Override
      public CompletableFuture<Map<String, Agenda.AgendaCounts>> count() {
        return timed("agenda", agenda::count);
      }
    };
  }

  Outbox around(Outbox outbox) {
    return new Outbox() {
      @Override
      public CompletableFuture<List<OwedEvent>> take(String receiver, int limit, long leaseMillis) {
        return timed("outbox", () -> outbox.take(receiver, limit, leaseMillis));
      }

      @Override
      public CompletableFuture<Void> postpone(OwedEvent taken, long dueAt) {
        return timed("outbox", () -> outbox.postpone(taken, dueAt));
      }

      @Override
      public CompletableFuture<Void> remove(OwedEvent taken) {
        return timed("outbox", () -> outbox.remove(taken));
      }

      @Override
      public CompletableFuture<Map<String, Outbox.OutboxCounts>> count() {
        return timed("outbox", outbox::count);
      }
    };
  }

  private <T> CompletableFuture<T> timed(String operation, Supplier<CompletableFuture<T>> call) {
    long start = System.nanoTime();
    return call.get()
        .whenComplete(
            (result, failure) ->
                telemetry.onStoreCall(operation, failure != null, System.nanoTime() - start));
  }
}
