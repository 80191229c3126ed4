package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static io.oncegate.store.Samples.replace;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.Backend;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OutageTest extends RedisFixture {
  private final RedisServer redis = own(RedisServer.start());
  private final FaultyLink link = own(FaultyLink.to(redis.port()));

  @Test
  void startsWhileRedisIsDownAndRecovers() throws StoreException {
    redis.kill();
    open(Settings.of(redis.url()));

    assertThat(backend.status().canClaim()).isFalse();
    assertFailed(client.write(claim(newClaim())), "unreachable", false);
    assertThat(client.index().count()).failsWithin(Duration.ofSeconds(30));

    redis.restart();
    await().until(() -> backend.status().canClaim());
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aRestartKeepsRecordsAndNeedsNoHelp() throws StoreException {
    connect(Settings.of(redis.url()));
    KeyRecord record = claimed();

    redis.kill();
    await().until(() -> !backend.status().canClaim());
    assertFailed(client.write(claim(newClaim())), "", false);
    redis.restart();

    await().until(() -> backend.status().canClaim());
    assertThat(retry(record)).isEqualTo(record);
  }

  @Test
  void aClaimWhoseReplyIsLostMayHaveLandedAndIsNotSentAgain() throws StoreException {
    connect(Settings.of(link.url()));
    KeyRecord record = newClaim();
    link.dropReplies();
    CompletableFuture<StoreReply> reply = client.startWrite(claim(record));
    await().until(() -> redis.cli("DEL", key(record.id())).equals("1"));

    link.restore();

    assertFailed(reply.join(), "connection", true);
    claimed();
    assertThat(client.get(record.id())).isNull();
  }

  @Test
  void aSilentConnectionIsReplaced() throws StoreException {
    connect(Settings.of(link.url()).timeout(SHORT_TIMEOUT_MILLIS));
    link.silenceOpenConnections();
    KeyRecord record = newClaim();

    assertThat(client.write(claim(record))).isInstanceOf(StoreReply.Failed.class);

    claimed();
    assertThat(redis.cli("EXISTS", key(record.id()))).isEqualTo("0");
  }

  @Test
  void silenceIsNoticedWithoutTraffic() throws StoreException {
    connect(Settings.of(link.url()).timeout(SHORT_TIMEOUT_MILLIS));

    link.silence();

    await().until(() -> !backend.status().canClaim());
    assertFailed(client.write(claim(newClaim())), "", false);
  }

  @Test
  void callsBeyondTheLimitFailWithoutQueueing() throws StoreException {
    connect(Settings.of(link.url()).timeout(60_000));
    link.silence();
    CompletableFuture<StoreReply> first = new CompletableFuture<>();

    client
        .loop()
        .execute(
            () -> {
              for (int i = 0; i <= RedisStore.MAX_OPERATIONS; i++) {
                client.store().read(new RecordId(0, i), first::complete);
              }
            });

    assertFailed(first.join(), "Too many calls", false);
  }

  @Test
  void closingReportsWhatWasUnderWay() throws StoreException {
    Backend closing = Settings.of(link.url()).open(loops, List.of());
    await().until(() -> closing.status().canClaim());
    link.dropReplies();
    KeyRecord record = newClaim();
    CompletableFuture<StoreReply> reply =
        StoreClient.of(closing, loops.next()).startWrite(claim(record));
    await().until(() -> redis.cli("EXISTS", key(record.id())).equals("1"));

    closing.close();

    assertFailed(reply.join(), "closed", true);
  }

  @Test
  void flushedScriptsAreLoadedAgain() throws StoreException {
    connect(Settings.of(redis.url()));
    claimed();

    redis.cli("SCRIPT", "FLUSH");

    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aDemotedPrimaryIsLeftForWhereverItsNameLeadsNow() throws StoreException {
    RedisServer successor = own(RedisServer.start());
    connect(Settings.of(link.url()));
    claimed();

    successor.follow(redis.port());
    successor.cli("REPLICAOF", "NO", "ONE");
    link.redirect(successor.port());
    redis.follow(successor.port());

    assertThat(successor.cli("EXISTS", key(claimed().id()))).isEqualTo("1");
  }

  @Test
  void aFullRedisRefusesNewKeysWhileReplaysAndCompletionsGoOn() throws StoreException {
    connect(Settings.of(redis.url()));
    KeyRecord done = client.put(answerTo(newClaim()));
    KeyRecord open = claimed();
    KeyRecord refused = newClaim();
    redis.cli("CONFIG", "SET", "maxmemory", "1");

    // In one tick, so that the completion's write could let the claim through if they shared a
    // call.
    List<ConditionalWrite> writes = List.of(replace(open, answerTo(open)), claim(refused));
    List<CompletableFuture<StoreReply>> replies =
        client
            .loop()
            .submit(() -> writes.stream().map(client::startWrite).toList())
            .syncUninterruptibly()
            .getNow();

    assertThat(replies.get(0).join()).isInstanceOf(StoreReply.Written.class);
    assertFailed(replies.get(1).join(), "maxmemory", false);
    assertThat(retry(done)).isEqualTo(done);
    assertThat(client.get(refused.id())).isNull();
    assertThat(client.index().count().join()).isEmpty();
    await().until(() -> !backend.status().canClaim());
    assertThat(backend.status().reachable()).isTrue();
    assertThat(backend.status().couldClaim()).isTrue();
    redis.cli("CONFIG", "SET", "maxmemory", "0");
    await().until(() -> backend.status().canClaim());
  }

  @Test
  void aRedisThatRefusesWritesStillReplays() throws StoreException {
    connect(Settings.of(redis.url()));
    KeyRecord open = claimed();

    redis.cli("CONFIG", "SET", "min-replicas-to-write", "1");

    assertFailed(client.write(claim(newClaim())), "NOREPLICAS", false);
    assertFailed(client.write(replace(open, answerTo(open))), "NOREPLICAS", false);
    assertThat(retry(open)).isEqualTo(open);
  }

  @Test
  void theWritesOfOneTickShareACall() throws StoreException {
    connect(Settings.of(redis.url()));
    List<ConditionalWrite> writes = Stream.generate(() -> claim(newClaim())).limit(640).toList();
    redis.cli("CONFIG", "RESETSTAT");

    client
        .loop()
        .submit(() -> writes.stream().map(client::startWrite).toList())
        .syncUninterruptibly()
        .getNow()
        .forEach(reply -> assertThat(reply.join()).isInstanceOf(StoreReply.Written.class));

    // Each script reads the time once, and so do the few inspections that run meanwhile.
    assertThat(redis.cli("INFO", "commandstats")).containsPattern("cmdstat_time:calls=\\d{1,2},");
  }
}
