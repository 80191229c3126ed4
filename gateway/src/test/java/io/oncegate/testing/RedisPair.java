package io.oncegate.testing;

/** A primary, and a replica that follows it through a link which a test can break. */
public record RedisPair(RedisServer primary, FaultyLink replication, RedisServer replica)
    implements AutoCloseable {

  public static RedisPair start(String... extraArgs) {
    RedisServer primary = RedisServer.start(extraArgs);
    RedisPair pair =
        new RedisPair(primary, FaultyLink.to(primary.port()), RedisServer.start(extraArgs));
    pair.replica.follow(pair.replication.port());
    primary.awaitAcknowledgingReplica();
    return pair;
  }

  /** Kills the primary and promotes the replica, with whatever it has. */
  public void failOver() {
    primary.kill();
    replication.cut();
    replica.cli("REPLICAOF", "NO", "ONE");
  }

  @Override
  public void close() {
    replica.close();
    replication.close();
    primary.close();
  }
}
