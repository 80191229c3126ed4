package io.oncegate.store.redis.queue;

import io.oncegate.core.message.Bytes;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.ScriptQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Gathers a tick's changes to queues into few calls of amend.lua. Call it on its loop. */
final class Amendments {
  /** Redis serves nobody else during a script. */
  private static final int MAX_PER_CALL = 256;

  /** One change, in the words of amend.lua. */
  record QueueChange(Bytes entry, String leasedUntil, String change) {
    static final String ANY_LEASE = "";
    static final String REMOVE = "remove";
    static final String WAKE = "wake";
  }

  private record QueuePart(QueueName queue, int part) {}

  private record Gathered(List<QueueChange> changes, CompletableFuture<Void> done) {}

  private final Executor loop;
  private final QueueParts.QueryRunner redis;
  private final Map<QueuePart, Gathered> waiting = new HashMap<>();

  Amendments(Executor loop, QueueParts.QueryRunner redis) {
    this.loop = loop;
    this.redis = redis;
  }

  CompletableFuture<Void> add(QueueName queue, int part, QueueChange change) {
    if (waiting.isEmpty()) {
      loop.execute(this::flush);
    }
    QueuePart place = new QueuePart(queue, part);
    Gathered call =
        waiting.computeIfAbsent(
            place, unused -> new Gathered(new ArrayList<>(), new CompletableFuture<>()));
    call.changes.add(change);
    if (call.changes.size() == MAX_PER_CALL) {
      waiting.remove(place);
      send(place, call);
    }
    return call.done;
  }

  private void flush() {
    waiting.forEach(this::send);
    waiting.clear();
  }

  private void send(QueuePart place, Gathered call) {
    List<Bytes> keys = new ArrayList<>(place.queue.keys(place.part));
    if (call.changes.stream().anyMatch(each -> each.change.equals(QueueChange.WAKE))) {
      keys.add(Bytes.wrap(Keys.queues(place.part)));
    }
    List<Bytes> arguments = new ArrayList<>(List.of(place.queue.toBytes()));
    for (QueueChange each : call.changes) {
      arguments.addAll(List.of(each.entry, Bytes.utf8(each.leasedUntil), Bytes.utf8(each.change)));
    }
    var unused =
        redis
            .run(place.part, new ScriptQuery(Lua.AMEND, keys, arguments, /* durable= */ false))
            .whenComplete(
                (answer, failure) -> {
                  if (failure == null) {
                    call.done.complete(null);
                  } else {
                    call.done.completeExceptionally(failure);
                  }
                });
  }
}
