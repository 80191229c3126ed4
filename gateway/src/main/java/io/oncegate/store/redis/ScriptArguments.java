package io.oncegate.store.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandArgs;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Stored;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import java.nio.ByteBuffer;
import java.util.List;

/** The arguments of read.lua and write.lua for a batch. Those files describe them. */
final class ScriptArguments {
  private static final byte[] NOTHING = new byte[0];
  private static final int REVISION_BYTES = 6;

  private ScriptArguments() {}

  static CommandArgs<byte[], byte[]> of(
      Lua script, boolean withSource, byte[] token, int knownReplicas, List<Operation> batch) {
    boolean writes = script.writes();
    CommandArgs<byte[], byte[]> arguments =
        new CommandArgs<>(ByteArrayCodec.INSTANCE)
            .add((withSource ? script.source() : script.digest()).array())
            .add(batch.size() * (writes ? 2L : 1L));
    for (Operation operation : batch) {
      arguments.add(Keys.record(operation.id));
      if (writes) {
        arguments.add(Keys.index(Keys.bucket(operation.id)));
      }
    }
    arguments.add(token);
    if (writes) {
      arguments.add(knownReplicas);
      batch.forEach(operation -> addWrite(arguments, operation));
    }
    return arguments;
  }

  private static void addWrite(CommandArgs<byte[], byte[]> arguments, Operation operation) {
    ConditionalWrite write = requireNonNull(operation.write);
    Stored next = write.next();
    arguments
        .add(change(write, operation.awaitsAck))
        .add(operation.value)
        .add(
            Keys.member(
                write.id(), next instanceof KeyRecord record ? record.recordKey().upstream() : ""))
        // PXAT refuses zero; any time in the past has the same effect.
        .add(next == null ? 0 : Math.max(1, next.dueAt()));
    if (write.isClaim()) {
      arguments.add(write.notAfter());
    } else {
      arguments.add(NOTHING);
    }
  }

  private static byte[] change(ConditionalWrite write, boolean awaitsAck) {
    Stored next = write.next();
    char change =
        next == null
            ? 'd'
            : switch (next.index()) {
              case OPEN -> 'o';
              case EXPIRY -> awaitsAck ? 'a' : 'c';
            };
    long expected = write.expected();
    return expected == ConditionalWrite.ABSENT
        ? new byte[] {(byte) change}
        : ByteBuffer.allocate(1 + REVISION_BYTES)
            .put((byte) change)
            .putShort((short) (expected >>> 32))
            .putInt((int) expected)
            .array();
  }
}
