package io.oncegate.store.redis.loss;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.store.redis.client.Lua;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.ServerInfo;
import io.oncegate.store.redis.topology.Topology;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a loss that nobody has accepted was found, for a gateway that goes on under {@code
 * allow_loss}. The time is kept in Redis, so that every instance has the same. Only the thread that
 * checks the store may change it, and that blocks.
 *
 * <p>Claims leave no marks during a loss, so nothing would show a further rollback to data that
 * holds the finding. That takes a restart or a failover, and so each of those counts as one.
 */
final class LossDate {
  /** The time, and the run ids of the primaries for which it holds. */
  private record DatedLoss(long millis, Set<String> runIds) {}

  private final Supplier<Topology> topologies;
  private volatile @Nullable DatedLoss dated;

  /** The latest time that Redis has shown, or must show. An earlier one has been lost in turn. */
  private long earliest;

  LossDate(Supplier<Topology> topologies) {
    this.topologies = topologies;
  }

  /** {@link Long#MAX_VALUE} until it is known. Any thread may ask. */
  long millis() {
    DatedLoss last = dated;
    // No loop connects to a server before the topology shows it.
    return last != null && last.runIds().containsAll(runIds(topologies.get()))
        ? last.millis()
        : Long.MAX_VALUE;
  }

  void forget() {
    dated = null;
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

  /**
   * Reads the time. It becomes the present if it is absent, before {@code notBefore}, or from
   * before a primary's start or promotion.
   */
  void refresh(long notBefore) {
    earliest = Math.max(earliest, notBefore);
    Topology topology = topologies.get();
    Primary owner = topology.owners().get(0);
    var connection = owner == null ? null : owner.connection();
    if (connection == null) {
      return;
    }
    Set<String> runIds = runIds(topology);
    Stream<String> times = Stream.of(earliest, Math.max(earliest, now())).map(String::valueOf);
    try {
      List<Long> reply =
          connection
              .sync()
              .eval(
                  Lua.DISCOVERY.source().array(),
                  ScriptOutputType.MULTI,
                  new byte[][] {Keys.lost()},
                  Stream.concat(times, runIds.stream())
                      .map(text -> text.getBytes(US_ASCII))
                      .toArray(byte[][]::new));
      earliest = reply.get(0);
      dated = new DatedLoss(earliest, runIds);
    } catch (RedisException e) {
      // The next check asks again.
    }
  }

  /** Of the primaries that could be inspected. */
  private static Set<String> runIds(Topology topology) {
    return topology.primaries().stream()
        .flatMap(primary -> Stream.ofNullable(primary.info()))
        .map(ServerInfo::runId)
        .collect(Collectors.toSet());
  }

  /** The latest of the primaries' clocks, rounded up. */
  private long now() {
    return topologies.get().primaries().stream()
        .mapToLong(primary -> primary.clock().nowMillis() + 1)
        .max()
        .orElse(0);
  }
}
