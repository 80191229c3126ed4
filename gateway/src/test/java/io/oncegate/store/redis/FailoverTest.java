package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.RedisCluster;
import io.oncegate.testing.RedisServer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FailoverTest extends RedisFixture {
  @Test
  void followsSentinelToTheNewPrimary() throws StoreException {
    RedisServer primary = own(RedisServer.start());
    RedisServer replica = own(RedisServer.start());
    replica.follow(primary.port());
    primary.awaitAcknowledgingReplica();
    own(RedisServer.start()).follow(primary.port());
    RedisServer sentinel = sentinelOf(primary);
    await()
        .until(
            () ->
                sentinel
                    .cli("SENTINEL", "REPLICAS", "books")
                    .matches("(?s)(.*master-link-status\nok){2}.*"));
    connect(Settings.of("redis-sentinel://127.0.0.1:" + sentinel.port() + "#books"));
    KeyRecord before = claimed();

    primary.kill();

    assertThat(replica.cli("EXISTS", key(claimed().id()))).isEqualTo("1");
    assertThat(retry(before)).isEqualTo(before);
  }

  @Test
  void needsOneSentinelToStartAndNoneToGoOn() throws StoreException {
    RedisServer primary = own(RedisServer.start());
    RedisServer dead = sentinelOf(primary);
    RedisServer sentinel = sentinelOf(primary);
    dead.kill();
    connect(
        Settings.of(
                "redis-sentinel://127.0.0.1:%d,127.0.0.1:%d#books"
                    .formatted(dead.port(), sentinel.port()))
            .acks(0, false));

    sentinel.kill();
    primary.restart();

    assertThat(primary.cli("EXISTS", key(claimed().id()))).isEqualTo("1");
  }

  @Test
  void underSentinelAPrimaryWithoutAReplicaClaimsNothingUnlessLossIsAllowed()
      throws StoreException {
    RedisServer sentinel = sentinelOf(own(RedisServer.start()));
    Settings settings = Settings.of("redis-sentinel://127.0.0.1:" + sentinel.port() + "#books");

    open(settings);
    assertFailed(client.write(claim(newClaim())), "second replica", false);

    connect(settings.allowLoss());
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aShardWaitsForAReplicaThatTheClusterListsAsFailed() throws StoreException {
    RedisCluster cluster = own(new RedisCluster());
    RedisServer replica = cluster.addReplicaOf(cluster.primaries().get(0));
    connect(Settings.of(cluster.url()).cluster());

    replica.kill();
    await().until(() -> !backend.status().canClaim());

    await()
        .untilAsserted(
            () -> assertFailed(client.write(claim(newClaim())), "second replica", false));
    assertThat(cluster.primaries().get(0).cli("EXISTS", key(claimed().id()))).startsWith("MOVED");
  }

  @Test
  void refusesANameThatNoSentinelKnows() {
    RedisServer sentinel = sentinelOf(own(RedisServer.start()));

    assertThatThrownBy(
            () -> open(Settings.of("redis-sentinel://127.0.0.1:" + sentinel.port() + "#boks")))
        .hasMessageContaining("no Sentinel knows a primary named boks");
  }

  @Test
  void aClaimWaitsOutTheMoveOfItsSlot() throws StoreException {
    RedisCluster cluster = own(new RedisCluster());
    connect(Settings.of(cluster.url()).cluster().timeout(60_000));
    KeyRecord moved = claimed();
    String index = "og:{" + moved.id().toString().substring(0, 2) + "}:open";
    RedisServer from =
        cluster.primaries().stream()
            .filter(node -> node.cli("EXISTS", index).equals("1"))
            .findAny()
            .orElseThrow();
    RedisServer to =
        cluster.primaries().stream().filter(node -> node != from).findAny().orElseThrow();
    String slot = from.cli("CLUSTER", "KEYSLOT", index);
    to.cli("CLUSTER", "SETSLOT", slot, "IMPORTING", RedisCluster.id(from));
    from.cli("CLUSTER", "SETSLOT", slot, "MIGRATING", RedisCluster.id(to));
    from.cli("MIGRATE", "127.0.0.1", "" + to.port(), key(moved.id()), "0", "30000");

    // The record has left and its index has not: a claim that ran here would find the key free.
    CompletableFuture<StoreReply> reply =
        client.startWrite(claim(Samples.inFlight(moved.recordKey(), nextWeek)));
    await().until(() -> from.cli("INFO", "errorstats").matches("(?s).*errorstat_(TRYAGAIN|ASK).*"));
    for (String name : List.of("store", "open", "marks", "durable")) {
      assertThat(backend.acceptLoss().join()).as("a loss before %s has moved", name).isFalse();
      from.cli("MIGRATE", "127.0.0.1", "" + to.port(), index.replace("open", name), "0", "30000");
    }
    Stream.of(to, from)
        .forEach(node -> node.cli("CLUSTER", "SETSLOT", slot, "NODE", RedisCluster.id(to)));

    assertThat(StoreClient.found(reply.join())).isEqualTo(moved);
    claimed();
  }

  private RedisServer sentinelOf(RedisServer primary) {
    return own(RedisServer.sentinelOf(primary));
  }
}
