package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.store.StoreReply;
import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import org.junit.jupiter.api.Test;

/** A server that is not, or no longer, what its last inspection showed. */
class ChangingServerIT extends RedisFixture {
  @Test
  void aNameThatMovesToANewPrimaryIsFollowedThoughTheOldOneStaysUp() throws Exception {
    RedisPair pair = own(RedisPair.start("--appendonly", "no"));
    FaultyLink name = own(FaultyLink.to(pair.primary().port()));
    connect(Settings.of(name.url()));
    claimed();

    pair.replica().cli("REPLICAOF", "NO", "ONE");
    own(RedisServer.start()).follow(pair.replica().port());
    name.redirect(pair.replica().port());

    assertThat(pair.replica().cli("EXISTS", key(claimed().id()))).isEqualTo("1");
    assertThat(backend.status().loss()).isNull();
  }

  @Test
  void noClaimIsConfirmedOnAServerThatOnlyTheLoopsHaveReached() throws Exception {
    RedisServer old = own(RedisServer.start());
    RedisServer stock = own(RedisServer.stock());
    FaultyLink name = own(FaultyLink.to(old.port()));
    connect(Settings.of(name.url()));
    claimed();
    stock.follow(old.port());
    stock.cli("REPLICAOF", "NO", "ONE");
    name.redirect(stock.port());

    // The first connection is the probe's.
    old.cli("CLIENT", "LIST", "TYPE", "normal")
        .lines()
        .filter(line -> !line.contains("cmd=client"))
        .skip(1)
        .forEach(line -> old.cli("CLIENT", "KILL", "ID", line.split("[ =]", 3)[1]));

    await()
        .until(
            () ->
                client.write(claim(newClaim())) instanceof StoreReply.Failed failed
                    && failed.cause().contains("appendonly off")
                    && stock.cli("INFO", "clients").matches("(?s).*connected_clients:[3-9].*"));
    assertThat(backend.status().loss()).isNull();
  }

  @Test
  void anAppendOnlyFileThatIsBeingWrittenAnewIsNotTakenForWhole() throws Exception {
    RedisServer redis = own(RedisServer.start());
    redis.cli("SET", "other", "key");
    redis.cli("BGREWRITEAOF");
    await()
        .until(
            () ->
                redis
                    .cli("INFO", "persistence")
                    .matches("(?s).*aof_rewrite_in_progress:0.*aof_base_size:[1-9].*"));
    redis.cli("CONFIG", "SET", "appendonly", "no");
    redis.cli("CONFIG", "SET", "rdb-key-save-delay", "60000000");
    redis.cli("CONFIG", "SET", "appendonly", "yes");

    open(Settings.of(redis.url()));

    assertFailed(client.write(claim(newClaim())), "still writing", false);
    redis.cli("CONFIG", "SET", "appendonly", "no");
  }

  @Test
  void aBackupThatIsRestoredWhileTheReplicaIsAwayIsALossAtOnce() throws Exception {
    RedisPair pair = own(RedisPair.start());
    RedisServer sentinel =
        own(
            RedisServer.sentinel(
                "sentinel monitor books 127.0.0.1 " + pair.primary().port() + " 2\n"));
    connect(Settings.of("redis-sentinel://127.0.0.1:" + sentinel.port() + "#books"));
    Runnable restore = pair.primary().backUp();
    claimed();

    pair.replication().cut();
    restore.run();

    await().until(() -> pair.primary().cli("GET", "og:{00}:store").startsWith("behind"));
    assertThat(backend.status().loss()).contains("backup");
  }

  @Test
  void anotherApplicationsKeyDoesNotHideThatAPinnedStoreWasEmptied() throws Exception {
    RedisServer redis = own(RedisServer.start());
    redis.cli("SET", "session:1", "x");

    open(Settings.of(redis.url()).pin("books"));

    assertFailed(client.write(claim(newClaim())), "lost records", false);
  }
}
