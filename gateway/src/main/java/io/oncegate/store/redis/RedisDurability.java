package io.oncegate.store.redis;

import static java.util.Objects.requireNonNull;

import io.oncegate.store.StoreException;
import io.oncegate.store.redis.client.Connector;
import io.oncegate.store.redis.client.RedisOptions;
import io.oncegate.store.redis.loss.LossMonitor;
import io.oncegate.store.redis.topology.Primary;
import io.oncegate.store.redis.topology.Replicas;
import io.oncegate.store.redis.topology.ServerInfo;
import io.oncegate.store.redis.topology.Topology;
import io.oncegate.store.redis.topology.TopologyProbe;
import java.util.ArrayList;
import java.util.List;

/** Tells a person what Redis would keep through a crash or a failover. */
final class RedisDurability {
  private RedisDurability() {}

  /** As far as the settings tell. */
  static List<String> guarantees(RedisSettings settings) {
    RedisOptions options = settings.options();
    RedisOptions.Acks acks = options.acks();
    List<String> awaited = new ArrayList<>(List.of("the primary"));
    if (acks.isAuto()) {
      awaited.add("every replica that is online");
    } else if (acks.replicas() > 0) {
      awaited.add(acks.replicas() == 1 ? "1 replica" : acks.replicas() + " replicas");
    }
    if (acks.fsync()) {
      awaited.add("the append-only file");
    }
    String waits =
        "A claim waits for "
            + String.join(" and ", awaited)
            + (awaited.size() == 1 ? " alone." : ".");
    List<String> sentences = new ArrayList<>(List.of(waits));
    sentences.add(
        settings.common().allowLoss()
            ? "allow_loss is on: a retry whose record Redis has lost is sent again."
            : "New keys are refused unless a claim reaches Redis's disk or a replica, and after"
                + " Redis has lost records.");
    if (options.allowEviction()) {
      sentences.add("allow_eviction is on: a retry whose record Redis has evicted is sent again.");
    }
    return sentences;
  }

  /**
   * Sentences about each primary. Nothing is written to Redis.
   *
   * @throws StoreException if the gateway could not claim a key there now
   */
  static List<String> inspect(RedisSettings settings) throws StoreException {
    RedisOptions options = settings.options();
    try (Connector connector = new Connector(options)) {
      Topology topology =
          new TopologyProbe(settings.requirements(), connector, /* alwaysReadsConfig= */ true)
              .firstProbe();
      topology.requireDurable();
      if (!topology.isReady()) {
        throw new StoreException(String.join(". ", topology.problems()), null);
      }
      List<String> sentences = new ArrayList<>();
      for (Primary primary : topology.primaries()) {
        ServerInfo server = requireNonNull(primary.info());
        sentences.add(server.product() + " answers at " + primary.address() + ".");
        settings
            .requirements()
            .warnings(server, primary.replicas())
            .forEach(warning -> sentences.add("It " + warning + "."));
        if (server.get("maxmemory_policy").equals("noeviction")) {
          sentences.add("It never evicts: when it is full, new keys are refused.");
        }
        if (server.keepsFile()) {
          sentences.add(disk(server, options.acks()));
        }
        sentences.add(replicas(primary.replicas()));
      }
      sentences.add(LossMonitor.inspect(options, settings.common(), topology));
      return sentences;
    }
  }

  private static String disk(ServerInfo server, RedisOptions.Acks acks) {
    if (acks.fsync() || server.syncsEveryWrite()) {
      return "A claim is on disk before its request is sent.";
    }
    return switch (server.get("appendfsync")) {
      case "" -> "It keeps an append-only file, but does not tell how often that is synced.";
      case "everysec" ->
          "A power cut can lose the last second or two of claims (appendfsync everysec).";
      default ->
          "A power cut can lose claims that the operating system has not yet written to disk.";
    };
  }

  private static String replicas(Replicas replicas) {
    if (replicas.online() == 0) {
      return "It has no replica.";
    }
    return replicas.wanted() >= replicas.online()
        ? "A claim is on every replica before its request is sent."
        : "A claim waits for %d of %d replicas.".formatted(replicas.wanted(), replicas.online());
  }
}
