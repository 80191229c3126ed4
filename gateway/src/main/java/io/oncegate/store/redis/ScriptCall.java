package io.oncegate.store.redis;

import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import io.oncegate.store.redis.client.Failures;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.client.RedisClock;
import io.oncegate.store.redis.client.ScriptQuery;
import io.oncegate.store.redis.loss.Clearance;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** One run of read.lua or write.lua over a batch, or of a query. */
final class ScriptCall extends RedisCall {
  /** What becomes of each operation. */
  interface ResultListener {
    /** {@code result} is the script's value for this operation. */
    void onResult(Operation operation, Object result, long now);

    /** Redis ran none of the script. */
    void onRejected(Operation operation, String error);

    /** The write needs a check of the store first. Nothing was written. */
    void onUncleared(Operation operation, Clearance clearance);

    /** For a fault that no operation reports. */
    void warn(String cause);

    /** Comes before the results of a call that has written claims. */
    default void onMarked(Clearance clearance, long mark) {
      clearance.confirm(mark);
    }
  }

  static final Long ABSENT = 0L;
  static final Long WRITTEN = 1L;
  static final Long LATE = 2L;
  private static final Long UNCLEARED = 3L;
  static final Long WOULD_WRITE = 4L;

  /** Generous for what a record and its arguments take besides the body. */
  private static final int SPARE_BYTES = 16 << 10;

  private final List<Operation> batch;
  private final RedisClock clock;
  private final ResultListener listener;
  private final byte[] token;
  private final Clearance clearance;
  private final boolean writes;
  private final long sentNanos = System.nanoTime();

  ScriptCall(
      RedisConnection connection,
      Lua script,
      List<Operation> batch,
      CallTerms terms,
      RedisClock clock,
      ResultListener listener) {
    this(
        connection,
        script,
        connection.introduce(script),
        newToken(),
        batch,
        terms,
        clock,
        listener);
  }

  private ScriptCall(
      RedisConnection connection,
      Lua script,
      boolean withSource,
      byte[] token,
      List<Operation> batch,
      CallTerms terms,
      RedisClock clock,
      ResultListener listener) {
    super(
        connection,
        withSource ? CommandType.EVAL : CommandType.EVALSHA,
        ScriptArguments.of(script, withSource, token, terms, batch),
        3 + batch.size());
    this.clearance = terms.clearance();
    this.writes = script.writes();
    this.token = token;
    this.batch = batch;
    this.clock = clock;
    this.listener = listener;
    if (script.writes()) {
      batch.forEach(operation -> operation.mayHaveLanded = !operation.isTrial());
    }
  }

  /** Left to itself, the buffer would grow in steps, to as much as twice the size. */
  @Override
  public void encode(ByteBuf buffer) {
    int bytes =
        batch.stream()
            .filter(operation -> writes && operation.bulk)
            .mapToInt(operation -> operation.bodyBytes() + SPARE_BYTES)
            .sum();
    if (bytes > buffer.writableBytes()) {
      buffer.capacity(buffer.writerIndex() + bytes);
    }
    super.encode(buffer);
  }

  private static byte[] newToken() {
    return ByteBuffer.allocate(Long.BYTES).putLong(ThreadLocalRandom.current().nextLong()).array();
  }

  @Override
  void onReply(List<Object> values, long receivedNanos) {
    boolean isQuery = batch.size() == 1 && batch.get(0).query != null;
    // A client that has lost its place in the stream would confirm one claim with another's reply.
    if ((isQuery ? values.size() < 2 : values.size() != (writes ? 3 : 2) + batch.size())
        || !(values.get(0) instanceof byte[] echo && Arrays.equals(echo, token))
        || !(values.get(1) instanceof Long micros)) {
      String cause = "Redis sent a reply that belongs to another call";
      connection.close(cause);
      onLost(cause);
      return;
    }
    clock.observe(micros, sentNanos, receivedNanos);
    if (writes && values.get(2 + batch.size()) instanceof Long mark && mark > 0) {
      listener.onMarked(clearance, mark);
    }
    for (int i = 0; i < batch.size(); i++) {
      Object result =
          isQuery
              ? new ScriptQuery.QueryReply(values.subList(2, values.size()), micros / 1000)
              : values.get(2 + i);
      if (UNCLEARED.equals(result)) {
        batch.get(i).mayHaveLanded = false;
        listener.onUncleared(batch.get(i), clearance);
      } else {
        listener.onResult(batch.get(i), result, micros / 1000);
      }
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
    if (writes) {
      batch.forEach(operation -> operation.mayHaveLanded = false);
    }
    batch.forEach(operation -> listener.onRejected(operation, error));
  }

  @Override
  void onLost(String cause) {
    batch.forEach(operation -> operation.fail(cause));
  }
}
