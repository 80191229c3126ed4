package io.oncegate.store.redis;

import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisClock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;

/** Operations that wait for the same script. A query brings its own. */
final class Batches {
  /** Redis serves nobody else during a script, and holds all of its arguments twice. */
  private static final int MAX_OPERATIONS = 64;

  private static final int MAX_BYTES = 256 * 1024;
  private static final Comparator<Operation> BY_BUCKET =
      Comparator.comparingInt(operation -> Keys.bucket(operation.id));

  private final Lua script;
  private final boolean cluster;
  private final ScriptCall.ResultListener listener;
  private List<Operation> waiting = new ArrayList<>();

  Batches(Lua script, boolean cluster, ScriptCall.ResultListener listener) {
    this.script = script;
    this.cluster = cluster;
    this.listener = listener;
  }

  void add(Operation operation) {
    // Those that timed out while the connection was busy still hold their bodies.
    if (operation.bulk) {
      waiting.removeIf(Operation::isReported);
    }
    waiting.add(operation);
  }

  /**
   * Turns all that waits into as few calls as possible. In a Cluster a call has one bucket.
   *
   * @param terms by part
   */
  void drainTo(
      List<RedisCall> calls,
      RedisConnection connection,
      RedisClock clock,
      IntFunction<CallTerms> terms) {
    if (cluster) {
      waiting.sort(BY_BUCKET);
    }
    List<Operation> batch = List.of();
    int bytes = 0;
    for (Operation operation : waiting) {
      if (operation.isReported()) {
        continue;
      }
      if (operation.alone) {
        if (operation.asking) {
          calls.add(new AskingCall(connection, listener::warn));
        }
        List<Operation> one = List.of(operation);
        Lua own = operation.query == null ? script : operation.query.script();
        calls.add(new ScriptCall(connection, own, one, terms.apply(part(one)), clock, listener));
        continue;
      }
      if (batch.isEmpty()) {
        batch = new ArrayList<>();
      } else if (batch.size() == MAX_OPERATIONS
          || bytes >= MAX_BYTES
          || (cluster && BY_BUCKET.compare(batch.get(0), operation) != 0)) {
        calls.add(
            new ScriptCall(connection, script, batch, terms.apply(part(batch)), clock, listener));
        batch = new ArrayList<>();
        bytes = 0;
      }
      batch.add(operation);
      bytes += weight(operation);
    }
    if (!batch.isEmpty()) {
      calls.add(
          new ScriptCall(connection, script, batch, terms.apply(part(batch)), clock, listener));
    }
    waiting.clear();
  }

  /** A large kept request, whose size is not known here, ends its batch. */
  private static int weight(Operation operation) {
    if (operation.readsKept && operation.bulk) {
      return MAX_BYTES;
    }
    return operation.isTrial() ? 0 : operation.bodyBytes();
  }

  private int part(List<Operation> batch) {
    return cluster ? Keys.bucket(batch.get(0).id) : 0;
  }

  void failAll(String cause) {
    // A caller may add its next operation while it is being told.
    List<Operation> failed = waiting;
    waiting = new ArrayList<>();
    failed.forEach(operation -> operation.fail(cause));
  }
}
