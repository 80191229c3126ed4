package io.oncegate.startup;

import io.netty.channel.EventLoop;
import io.oncegate.content.Digest;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.WriteContext;
import io.oncegate.store.Backend;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The store as this package uses it, for a thread that may wait. A call that fails throws {@link
 * StoreNotReadyException}.
 */
final class NoteStore {
  /** An open record never expires, so neither may the settings that find it. */
  static final long LASTING_MILLIS = Duration.ofDays(3650).toMillis();

  /** Each lost race is another instance's progress, after which there is often nothing to write. */
  private static final int MAX_TRIES = 16;

  private static final SecureRandom REVISIONS = new SecureRandom();

  private final EventLoop loop;
  private final Store store;
  private final OpenIndex index;

  NoteStore(Backend backend, EventLoop loop) {
    this.loop = loop;
    this.store = backend.on(loop);
    this.index = backend.index();
  }

  static RecordId id(String kind, String name) {
    return RecordId.of(new Digest(kind).add(name).finish());
  }

  /** Repeats a reading and writing that reports null when it has lost a race. */
  static <T> T retrying(Supplier<@Nullable T> attempt) {
    for (int i = 0; i < MAX_TRIES; i++) {
      T result = attempt.get();
      if (result != null) {
        return result;
      }
    }
    throw new StoreNotReadyException("Other instances keep changing the stored settings.");
  }

  JsonNote read(RecordId id) {
    return read(id, json -> {});
  }

  JsonNote read(RecordId id, Consumer<ObjectNode> validator) {
    return JsonNote.of(id, fetch(id), validator);
  }

  /** Writes those that have changed. False if another write came first to any of them. */
  boolean write(Collection<JsonNote> notes, long lifeMillis) {
    List<CompletableFuture<StoreReply>> calls =
        notes.stream()
            .filter(JsonNote::needsWriting)
            .map(note -> note.write(WriteContext.at(0, REVISIONS).revision(), lifeMillis))
            .map(write -> call(then -> store.write(write, then)))
            .toList();
    return calls.stream().map(this::await).toList().stream()
        .allMatch(StoreReply.Written.class::isInstance);
  }

  OpenRecords openRecords() {
    return new OpenRecords(this, index, now());
  }

  /** Asks the store, since an idle gateway has no recent reply to estimate its time from. */
  long now() {
    return read(new RecordId(0, 0)).readAt();
  }

  StoreReply fetch(RecordId id) {
    return await(call(then -> store.read(id, then)));
  }

  private CompletableFuture<StoreReply> call(Consumer<Consumer<StoreReply>> start) {
    CompletableFuture<StoreReply> reply = new CompletableFuture<>();
    loop.execute(() -> start.accept(reply::complete));
    return reply;
  }

  <T> T await(CompletableFuture<T> call) {
    try {
      // The store's own timeout comes first, unless the loop has stopped.
      T result = call.get(2 * store.timeoutMillis() + 1_000, TimeUnit.MILLISECONDS);
      if (result instanceof StoreReply.Failed failed) {
        throw new StoreNotReadyException(failed.cause());
      }
      return result;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreNotReadyException("The gateway is stopping.");
    } catch (ExecutionException | TimeoutException e) {
      throw new StoreNotReadyException(e.toString());
    }
  }
}
