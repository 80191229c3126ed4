package io.oncegate.store.redis;

import io.lettuce.core.protocol.CommandType;
import io.oncegate.store.redis.client.Failures;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisClock;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** One run of read.lua or write.lua over a batch. */
final class ScriptCall extends RedisCall {
  /** What becomes of each operation. */
  interface ResultListener {
    /** {@code result} is the script's value for this operation. */
    void onResult(Operation operation, Object result, long now);

    /** Redis ran none of the script. */
    void onRejected(Operation operation, String error);
  }

  static final Long ABSENT = 0L;
  static final Long WRITTEN = 1L;
  static final Long LATE = 2L;

  private final List<Operation> batch;
  private final RedisClock clock;
  private final ResultListener listener;
  private final byte[] token;
  private final long sentNanos = System.nanoTime();

  ScriptCall(
      RedisConnection connection,
      Lua script,
      List<Operation> batch,
      int knownReplicas,
      RedisClock clock,
      ResultListener listener) {
    this(
        connection,
        script,
        connection.introduce(script),
        newToken(),
        batch,
        knownReplicas,
        clock,
        listener);
  }

  private ScriptCall(
      RedisConnection connection,
      Lua script,
      boolean withSource,
      byte[] token,
      List<Operation> batch,
      int knownReplicas,
      RedisClock clock,
      ResultListener listener) {
    super(
        connection,
        withSource ? CommandType.EVAL : CommandType.EVALSHA,
        ScriptArguments.of(script, withSource, token, knownReplicas, batch),
        2 + batch.size());
    this.token = token;
    this.batch = batch;
    this.clock = clock;
    this.listener = listener;
    if (script.writes()) {
      batch.forEach(operation -> operation.mayHaveLanded = true);
    }
  }

  private static byte[] newToken() {
    return ByteBuffer.allocate(Long.BYTES).putLong(ThreadLocalRandom.current().nextLong()).array();
  }

  @Override
  void onReply(List<Object> values, long receivedNanos) {
    // A client that has lost its place in the stream would confirm one claim with another's reply.
    if (values.size() != 2 + batch.size()
        || !(values.get(0) instanceof byte[] echo && Arrays.equals(echo, token))
        || !(values.get(1) instanceof Long micros)) {
      String cause = "Redis sent a reply that belongs to another call";
      connection.close(cause);
      onLost(cause);
      return;
    }
    clock.observe(micros, sentNanos, receivedNanos);
    for (int i = 0; i < batch.size(); i++) {
      listener.onResult(batch.get(i), values.get(2 + i), micros / 1000);
    }
  }

  @Override
  void onError(String error) {
    if (!Failures.didNothing(error)) {
      onLost("Redis failed: " + error);
      return;
    }
    if (Failures.code(error).equals("NOSCRIPT")) {
      connection.forgetScripts();
    }
    batch.forEach(operation -> operation.mayHaveLanded = false);
    batch.forEach(operation -> listener.onRejected(operation, error));
  }

  @Override
  void onLost(String cause) {
    batch.forEach(operation -> operation.fail(cause));
  }
}
