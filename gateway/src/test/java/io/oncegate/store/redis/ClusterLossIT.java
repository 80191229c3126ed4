package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.lettuce.core.cluster.SlotHash;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.RedisCluster;
import io.oncegate.testing.RedisServer;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClusterLossIT extends RedisFixture {
  @AutoClose private static final RedisCluster CLUSTER = new RedisCluster();

  private final Settings settings = Settings.of(CLUSTER.url()).cluster();

  @BeforeEach
  void startEmpty() {
    CLUSTER.awaitUp();
    CLUSTER.primaries().forEach(shard -> shard.cli("FLUSHALL"));
  }

  @Test
  void gatewaysThatStartTogetherAgreeOnOneId() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    own(threads::shutdown);
    Callable<Backend> start = () -> settings.open(loops, List.of());
    List<Future<Backend>> starts = threads.invokeAll(List.of(start, start, start));

    backend = own(starts.get(0).get());
    for (Backend gateway : List.of(backend, own(starts.get(1).get()), own(starts.get(2).get()))) {
      await().until(() -> gateway.status().canClaim());
      assertThat(gateway.status().identity()).isEqualTo(backend.status().identity());
    }
  }

  @Test
  void anInterruptedFirstStampingIsFinished() throws StoreException {
    String pending = "pending epoch=0 id=first since=1 inherited=false earlier=";
    CLUSTER.primaries().forEach(shard -> shard.cli("SET", "og:{00}:store", pending));

    connect(settings);

    assertThat(backend.status().identity().id()).isEqualTo("first");
  }

  @Test
  void oneEmptiedShardIsALossToANewGatewayAndStopsTheOthersToo() throws StoreException {
    settings.open(loops, List.of()).close();
    RedisServer emptied = CLUSTER.primaries().get(1);
    emptied.cli("FLUSHALL");

    open(settings);

    KeyRecord elsewhere = newClaimOn(0);
    assertFailed(client.write(claim(elsewhere)), "found empty", false);
    assertThat(CLUSTER.primaries())
        .map(
            shard ->
                shard.cli("GET", shard.cli("KEYS", "*:store").lines().findFirst().orElseThrow()))
        .allMatch(stamp -> stamp.startsWith("emptied"));
    assertThat(backend.acceptLoss().join()).isTrue();
    assertThat(client.write(claim(elsewhere))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aRestoredShardIsNoticedBeforeAClaimInAnyOtherBucket() throws StoreException {
    connect(settings);
    RedisServer shard = CLUSTER.primaries().get(0);
    Runnable restore = shard.backUp();
    await().until(() -> isOnShard(0, claimed()));

    restore.run();

    await()
        .until(
            () -> {
              assertThat(client.write(claim(newClaimOn(0)))).isInstanceOf(StoreReply.Failed.class);
              return backend.status().loss() != null;
            });
  }

  private KeyRecord newClaimOn(int shard) {
    return Stream.generate(this::newClaim)
        .filter(record -> isOnShard(shard, record))
        .findFirst()
        .orElseThrow();
  }

  private static boolean isOnShard(int shard, KeyRecord record) {
    return SlotHash.getSlot(key(record.id())) / (SlotHash.SLOT_COUNT / 3) == shard;
  }
}
