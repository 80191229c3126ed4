package io.oncegate.store.redis;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.oncegate.store.redis.client.NewerCommand;
import io.oncegate.store.redis.topology.Replicas;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** WAIT or WAITAOF, each of which covers the earlier writes of its own connection only. */
final class WaitCall extends RedisCall {
  private final long least;
  private final String shortfall;
  private final Consumer<Optional<String>> then;

  private WaitCall(
      RedisConnection connection,
      ProtocolKeyword type,
      long least,
      String shortfall,
      Consumer<Optional<String>> then,
      long... arguments) {
    super(connection, type, numbers(arguments), 2);
    this.least = least;
    this.shortfall = shortfall;
    this.then = then;
  }

  /** {@code then} gets the reason if the writes are not acknowledged. */
  static WaitCall forReplicas(
      RedisConnection connection, Replicas replicas, long millis, Consumer<Optional<String>> then) {
    String shortfall = "Too few replicas acknowledged the write in time";
    return new WaitCall(
        connection, CommandType.WAIT, replicas.least(), shortfall, then, replicas.wanted(), millis);
  }

  static WaitCall forFsync(
      RedisConnection connection, long millis, Consumer<Optional<String>> then) {
    String shortfall = "Redis did not sync the write to disk in time";
    return new WaitCall(connection, NewerCommand.WAITAOF, 1, shortfall, then, 1, 0, millis);
  }

  private static CommandArgs<byte[], byte[]> numbers(long... numbers) {
    CommandArgs<byte[], byte[]> arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    for (long number : numbers) {
      arguments.add(number);
    }
    return arguments;
  }

  /** For both commands the first number of the reply answers the first argument. */
  @Override
  void onReply(List<Object> values, long receivedNanos) {
    boolean enough = !values.isEmpty() && values.get(0) instanceof Long count && count >= least;
    then.accept(enough ? Optional.empty() : Optional.of(shortfall));
  }

  @Override
  void onError(String error) {
    then.accept(Optional.of("Redis did not acknowledge the write: " + error));
  }

  @Override
  void onLost(String cause) {
    then.accept(Optional.of(cause));
  }
}
