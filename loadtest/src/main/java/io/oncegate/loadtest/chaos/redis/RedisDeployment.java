package io.oncegate.loadtest.chaos.redis;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.support.Sleep;
import io.oncegate.loadtest.support.TempFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A running Redis deployment, and its faults. Each fault returns once the deployment has recovered.
 */
public final class RedisDeployment implements AutoCloseable {
  private static final int LOST_REPLIES_MILLIS = 200;

  /** Longer than the default store.timeout, so that gateways give up waiting for the replica. */
  private static final int STALE_MILLIS = 2500;

  private final EventLoopGroup network =
      new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final List<List<RedisNode>> shards = new ArrayList<>();
  private final Sentinels sentinels = new Sentinels();
  private final ChaosSettings settings;
  private final StoreTopology topology;

  public RedisDeployment(ChaosSettings settings) {
    this.settings = settings;
    this.topology = settings.topology();
  }

  public void start(TempFolder folder, String prefix) {
    for (int i = 0; i < (topology == StoreTopology.CLUSTER ? ClusterSetup.SHARDS : 1); i++) {
      List<RedisNode> shard = new ArrayList<>();
      shards.add(shard);
      for (String copy : topology.isReplicated() ? List.of("a", "b") : List.of("a")) {
        shard.add(new RedisNode(settings, folder, prefix + "redis-" + i + copy, network));
      }
    }
    nodes().forEach(node -> node.process.awaitReady());
    if (topology == StoreTopology.SENTINEL) {
      sentinels.start(settings, folder, prefix, shard(0).get(0), shard(0).get(1));
    } else if (topology == StoreTopology.CLUSTER) {
      ClusterSetup.form(shards);
    }
    awaitWhole();
  }

  public String url() {
    return topology == StoreTopology.SENTINEL
        ? sentinels.url()
        : "redis://" + RedisNode.hosts(nodes().map(node -> node.relay.port()));
  }

  public void cutConnections() {
    List<TcpRelay.RelayedConnection> links = clientLinks();
    links.forEach(TcpRelay.RelayedConnection::loseReplies);
    Sleep.millis(LOST_REPLIES_MILLIS);
    links.forEach(TcpRelay.RelayedConnection::cut);
  }

  public void silenceConnections() {
    List<TcpRelay.RelayedConnection> links = clientLinks();
    links.forEach(TcpRelay.RelayedConnection::stall);
    Sleep.millis(settings.pauseMillis());
    links.forEach(TcpRelay.RelayedConnection::resume);
  }

  public void restart(int target) {
    RedisNode primary = primary(shard(target));
    follow(primary, null);
    primary.process.restart();
    awaitWhole();
  }

  /** A primary with a replica stays paused until it is replaced, and resumes as a stale primary. */
  public void pause(int target) {
    List<RedisNode> shard = shard(target);
    RedisNode primary = primary(shard);
    primary.process.pauseDuring(
        () -> {
          Sleep.millis(settings.pauseMillis());
          shard.stream().filter(node -> node != primary).forEach(RedisDeployment::awaitPromotion);
        });
    awaitWhole();
  }

  /** If {@code stale}, the replica first misses the last writes. */
  public void failOver(int target, boolean stale) {
    List<RedisNode> shard = shard(target);
    RedisNode primary = primary(shard);
    RedisNode replica = shard.get(1 - shard.indexOf(primary));
    if (stale) {
      primary
          .relay
          .links(TcpRelay.Initiator.REPLICA)
          .forEach(TcpRelay.RelayedConnection::loseReplies);
      Sleep.millis(STALE_MILLIS);
    }
    primary.process.kill();
    awaitPromotion(replica);
    follow(primary, replica);
    primary.process.start();
    awaitWhole();
  }

  @Override
  public void close() {
    sentinels.close();
    nodes().forEach(node -> node.process.close());
    network.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  /**
   * A Cluster node remembers its role; under Sentinel it is told, as an operator's script would.
   */
  private void follow(RedisNode node, @Nullable RedisNode primary) {
    if (topology == StoreTopology.SENTINEL) {
      node.startAsReplicaOf(primary);
    }
  }

  private void awaitWhole() {
    for (List<RedisNode> shard : shards) {
      shard.get(0).process.await("form a whole deployment", () -> isWhole(shard));
    }
  }

  private boolean isWhole(List<RedisNode> shard) {
    List<RedisNode> primaries = shard.stream().filter(RedisNode::isPrimary).toList();
    return primaries.size() == 1
        && shard.stream().allMatch(node -> primaries.contains(node) || node.isInSync())
        && (topology != StoreTopology.CLUSTER
            || shard.stream().allMatch(ClusterSetup::looksWholeTo))
        && sentinels.allWatch(primaries.get(0));
  }

  private static void awaitPromotion(RedisNode replica) {
    replica.process.await("take over from its primary", replica::isPrimary);
  }

  /** On a busy machine Redis also fails over by itself, so the roles are never assumed. */
  private RedisNode primary(List<RedisNode> shard) {
    while (true) {
      shard.get(0).process.await("form a whole deployment", () -> isWhole(shard));
      Optional<RedisNode> primary = shard.stream().filter(RedisNode::isPrimary).findFirst();
      if (primary.isPresent()) {
        return primary.get();
      }
    }
  }

  private List<TcpRelay.RelayedConnection> clientLinks() {
    return nodes().flatMap(node -> node.relay.links(TcpRelay.Initiator.CLIENT).stream()).toList();
  }

  private List<RedisNode> shard(int target) {
    return shards.get(target % shards.size());
  }

  private Stream<RedisNode> nodes() {
    return shards.stream().flatMap(List::stream);
  }
}
