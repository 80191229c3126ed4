package io.oncegate.delivery;

import io.netty.channel.EventLoop;
import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Note;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.WriteContext;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/** Keeps each mark as an empty note that expires. {@code store} belongs to {@code loop}. */
record NotedMarks(Store store, EventLoop loop) implements QueueMarks {

  /** To lose the race is as good: the winner has renewed the mark. */
  @Override
  public void renew(String queue) {
    read(
        queue,
        reply -> {
          if (reply instanceof StoreReply.Found found) {
            write(queue, ConditionalWrite.revisionOf(found.stored()), found.now());
          } else if (reply instanceof StoreReply.Unreadable unreadable) {
            write(queue, unreadable.revision(), unreadable.now());
          }
        });
  }

  @Override
  public CompletableFuture<Boolean> mayBeMarked(String queue) {
    CompletableFuture<Boolean> marked = new CompletableFuture<>();
    read(queue, reply -> marked.complete(!reply.showsRevision(ConditionalWrite.ABSENT)));
    return marked;
  }

  private void read(String queue, Consumer<StoreReply> then) {
    loop.execute(() -> store.read(id(queue), then));
  }

  private void write(String queue, long expected, long now) {
    long revision = WriteContext.at(now, ThreadLocalRandom.current()).revision();
    Note mark = new Note(id(queue), revision, Bytes.EMPTY, now + LIFE_MILLIS);
    store.write(
        new ConditionalWrite(mark.id(), expected, mark, ConditionalWrite.ANY_TIME), reply -> {});
  }

  private static RecordId id(String queue) {
    return RecordId.of(new Digest("receiver-note").add(queue).finish());
  }
}
