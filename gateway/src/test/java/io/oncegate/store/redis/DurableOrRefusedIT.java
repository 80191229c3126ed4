package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurableOrRefusedIT extends RedisFixture {
  private static final String CURE = "redis-cli CONFIG SET appendonly yes appendfsync always";

  @Test
  void aStockRedisIsRefusedWithACureThatKeepsWhatItHolds() throws StoreException {
    RedisServer redis = own(RedisServer.stock());
    String oldRecord = key(newClaim().id());
    redis.cli("SET", oldRecord, "written by the last release");
    Settings settings = Settings.of(redis.url());

    for (int start = 0; start < 2; start++) {
      assertRefusal(
          settings, CURE, "before any restart", "embedded", "allow_loss: true", "--allow-loss");
    }
    assertThat(redis.cli("DBSIZE")).isEqualTo("1");

    redis.cli(CURE.substring("redis-cli ".length()).split(" ", -1));
    connect(settings);
    KeyRecord record = claimed();
    redis.cli("CONFIG", "REWRITE");
    redis.restart();

    assertThat(redis.cli("EXISTS", oldRecord, key(record.id()))).isEqualTo("2");
  }

  @ParameterizedTest
  @CsvSource({
    "CONFIG SET appendfsync everysec, has appendfsync everysec",
    "CONFIG SET no-appendfsync-on-rewrite yes, always no-appendfsync-on-rewrite no",
    "ACL SETUSER default -config, allow CONFIG GET"
  })
  void aFileThatMayLagIsRefusedUnlessLossIsAllowed(String command, String complaint)
      throws StoreException {
    RedisServer redis = own(RedisServer.start());
    redis.cli(command.split(" ", -1));

    assertRefusal(Settings.of(redis.url()), complaint);

    connect(Settings.of(redis.url()).allowLoss());
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void theFirstAppendOnlyFileCountsOnlyOnceItIsWhole() throws StoreException {
    RedisServer redis = own(RedisServer.stock("--rdb-key-save-delay", "600000000"));
    redis.cli("SET", "slow", "to save");
    redis.cli("CONFIG", "SET", "appendonly", "yes", "appendfsync", "always");
    try {
      open(Settings.of(redis.url()));

      assertFailed(client.write(claim(newClaim())), "still writing", false);
    } finally {
      // Ends the child process.
      redis.cli("CONFIG", "SET", "appendonly", "no");
    }
  }

  @Test
  void aReplicaStandsInForTheFileOnlyWhileItIsThereAndWaitedFor() throws StoreException {
    RedisPair redis = own(RedisPair.start("--appendonly", "no"));
    redis.primary().cli("ACL", "SETUSER", "default", "-config");
    Settings settings = Settings.of(redis.primary().url());
    assertRefusal(settings.acks(0, false), "store.acks.replicas: 0");
    connect(settings);
    KeyRecord record = claimed();
    assertThat(redis.replica().cli("EXISTS", key(record.id()))).isEqualTo("1");

    redis.replication().cut();
    await().until(() -> !backend.status().canClaim());

    assertFailed(client.write(claim(newClaim())), "no replica is connected", false);
    assertThat(retry(record)).isEqualTo(record);
    redis.replication().restore();
    await().until(() -> backend.status().canClaim());
  }

  @Test
  void aReplicaThatIsStillSyncingDelaysTheStartAndDoesNotEndIt() throws StoreException {
    RedisServer primary = own(RedisServer.stock("--repl-diskless-sync-delay", "600"));
    own(RedisServer.stock()).cli("REPLICAOF", "127.0.0.1", "" + primary.port());
    await().until(() -> primary.cli("INFO", "replication").contains("state=wait_bgsave"));

    open(Settings.of(primary.url()));

    assertFailed(client.write(claim(newClaim())), "no replica that acknowledges", false);
    assertThat(backend.status().couldClaim()).isFalse();
    assertThat(primary.cli("DBSIZE")).isEqualTo("0");
  }

  @Test
  void aReplicaThatHasJustJoinedIsWaitedFor() throws StoreException {
    RedisServer primary = own(RedisServer.start());
    RedisServer replica = own(RedisServer.start());
    connect(Settings.of(primary.url()));
    claimed();

    replica.follow(primary.port());
    await().until(() -> primary.cli("INFO", "replication").contains("state=online"));

    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
    assertThat(primary.cli("INFO", "commandstats")).contains("cmdstat_wait:");
  }

  @Test
  void aSilentReplicaBesideAWorkingOneIsLeftOutUntilItIsBack() throws StoreException {
    RedisPair redis = own(RedisPair.start());
    FaultyLink second = own(FaultyLink.to(redis.primary().port()));
    own(RedisServer.start()).follow(second.port());
    connect(Settings.of(redis.primary().url()).timeout(2 * SHORT_TIMEOUT_MILLIS));
    claimed();

    redis.replication().silence();
    claimed();
    await().until(() -> replicasWaitedFor() == 1);
    claimed();

    redis.replication().restore();
    await().until(() -> replicasWaitedFor() == 2);
    assertThat(redis.replica().cli("EXISTS", key(claimed().id()))).isEqualTo("1");

    redis.replication().silence();
    second.silence();
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Failed.class);
    await().until(() -> !backend.status().canClaim());
    assertFailed(client.write(claim(newClaim())), "second replica", false);
  }

  @Test
  void aRedisThatCannotSaveRefusesNewKeysAndRecoversWithoutTraffic() throws StoreException {
    RedisServer redis = own(RedisServer.start("--save", "3600", "1"));
    connect(Settings.of(redis.url()));
    KeyRecord record = claimed();

    redis.failToSave();
    await().until(() -> !backend.status().canClaim());

    assertFailed(client.write(claim(newClaim())), "MISCONF", false);
    assertThat(retry(record)).isEqualTo(record);
    assertThat(backend.status().reachable()).isTrue();
    redis.cli("CONFIG", "SET", "save", "");
    await().until(() -> backend.status().canClaim());
  }

  private int replicasWaitedFor() {
    return ((RedisBackend) backend).topology().primaries().get(0).replicas().wanted();
  }

  private void assertRefusal(Settings settings, String... words) {
    assertThatThrownBy(() -> open(settings))
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            StoreException.class, refused -> assertThat(refused.isRefusal()).isTrue());
  }
}
