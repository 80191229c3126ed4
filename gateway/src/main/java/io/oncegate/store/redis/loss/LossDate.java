package io.oncegate.store.redis.loss;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.Topology;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * When a loss that nobody has accepted was found, for a gateway that goes on under {@code
 * allow_loss}. The time is kept in Redis, so that every instance has the same. Only the thread that
 * checks the store may change it, and that blocks.
 */
final class LossDate {
  private static final long UNKNOWN = Long.MAX_VALUE;

  private final Supplier<Topology> topologies;
  private volatile long millis = UNKNOWN;

  /** The latest time that Redis has shown, or must show. An earlier one has been lost in turn. */
  private long earliest;

  LossDate(Supplier<Topology> topologies) {
    this.topologies = topologies;
  }

  /** {@link Long#MAX_VALUE} until it is known. Any thread may ask. */
  long millis() {
    return millis;
  }

  void forget() {
    millis = UNKNOWN;
  }

  /**
   * Dates each finding before it is written, so that whoever reads the finding reads its time too.
   * A store that is emptied again gets the finding again, and so a new time.
   */
  StampAccess datingLossesIn(StampAccess stamps) {
    return new StampAccess() {
      @Override
      public CompletableFuture<Survey> survey() {
        return stamps.survey();
      }

      @Override
      public CompletableFuture<Boolean> write(List<Restamp> changes, boolean acknowledged) {
        if (changes.stream().anyMatch(LossDate::isFinding)) {
          forget();
          refresh(now());
        }
        return stamps.write(changes, acknowledged);
      }
    };
  }

  private static boolean isFinding(StampAccess.Restamp change) {
    return change.next().isLost() && (change.expected() == null || !change.expected().isLost());
  }

  /** Reads the time. One that is absent or before {@code notBefore} becomes the present. */
  void refresh(long notBefore) {
    earliest = Math.max(earliest, notBefore);
    Primary owner = topologies.get().owners().get(0);
    var connection = owner == null ? null : owner.connection();
    if (connection == null) {
      return;
    }
    try {
      List<Long> reply =
          connection
              .sync()
              .eval(
                  Lua.DISCOVERY.source().array(),
                  ScriptOutputType.MULTI,
                  new byte[][] {Keys.lost()},
                  Long.toString(earliest).getBytes(US_ASCII),
                  Long.toString(Math.max(earliest, now())).getBytes(US_ASCII));
      earliest = reply.get(0);
      millis = earliest;
    } catch (RedisException e) {
      // The next check asks again.
    }
  }

  /** The latest of the primaries' clocks, rounded up. */
  private long now() {
    return topologies.get().primaries().stream()
        .mapToLong(primary -> primary.clock().nowMillis() + 1)
        .max()
        .orElse(0);
  }
}
