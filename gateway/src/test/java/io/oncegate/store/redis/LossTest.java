package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.Backend;
import io.oncegate.store.Samples;
import io.oncegate.store.SideWrites;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreIdentity;
import io.oncegate.store.StoreReply;
import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LossTest extends RedisFixture {
  private final RedisServer redis = own(RedisServer.start());
  private final FaultyLink link = own(FaultyLink.to(redis.port()));
  private final Settings direct = Settings.of(redis.url());
  private final Settings linked = Settings.of(link.url());

  @Test
  void aClaimRightAfterFlushallIsRefusedAndAnAnswerIsStillRecorded() throws StoreException {
    connect(direct);
    KeyRecord open = claimed();

    redis.cli("FLUSHALL");

    assertFailed(client.write(claim(newClaim())), "found empty", false);
    KeyRecord done = client.put(answerTo(open));
    assertThat(retry(done)).isEqualTo(done);
    assertThat(backend.status().canClaim()).isFalse();
    assertThat(backend.status().reachable()).isTrue();
    assertThatThrownBy(() -> RedisDurability.inspect(direct.redis()))
        .hasMessageContaining("oncegate store accept");
  }

  @Test
  void anAnswerIsNotTheFirstThingInAnEmptiedStore() throws StoreException {
    connect(direct);
    KeyRecord open = claimed();

    redis.cli("FLUSHALL");

    assertThat(client.write(Samples.create(answerTo(open)))).isInstanceOf(StoreReply.Written.class);
    assertThat(redis.cli("GET", "og:{00}:store")).startsWith("emptied");
  }

  @Test
  void anIdleGatewayTellsThoseThatStartLaterAndOneAcceptServesAll() throws StoreException {
    connect(direct);
    Backend idle = backend;
    StoreIdentity identity = idle.status().identity();
    assertThat(identity.inherited()).isFalse();
    assertThat(idle.acceptLoss().join()).isFalse();

    for (int loss = 0; loss < 2; loss++) {
      redis.restartEmpty();
      await().until(() -> redis.cli("EXISTS", "og:{00}:store").equals("1"));
      open(direct);
      assertFailed(client.write(claim(newClaim())), "lost records", false);

      assertThat(backend.acceptLoss().join()).isTrue();

      assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
      await().until(() -> idle.status().canClaim());
      assertThat(backend.status().identity()).isEqualTo(identity);
    }
  }

  @Test
  void otherGatewaysClaimsDoNotHideARestoredBackup() throws StoreException {
    connect(linked);
    Backend witness = backend;
    Runnable restore = redis.backUp();
    claimed();
    link.cut();
    restore.run();
    connect(direct);
    claimed();
    claimed();

    link.restore();

    await().until(() -> backend.status().loss() != null);
    assertThat(witness.status().loss()).contains("backup");
  }

  @Test
  void aGatewayThatSleptThroughAnAcceptAdoptsItAndNoticesABackupFromBeforeIt()
      throws StoreException {
    connect(linked);
    Backend sleeper = backend;
    Runnable restore = redis.backUp();
    claimed();
    link.cut();
    try (Backend other = direct.open(loops, List.of())) {
      redis.cli("FLUSHALL");
      assertThat(other.acceptLoss().join()).isTrue();
    }

    link.restore();
    claimed();
    assertThat(sleeper.status().loss()).isNull();

    restore.run();
    await().until(() -> sleeper.status().loss() != null);
  }

  @Test
  void aStoreThatANewGatewayStampedFirstIsStillALossAndKeepsBothIds() throws StoreException {
    connect(linked);
    Backend old = backend;
    String oldId = old.status().identity().id();
    link.cut();
    redis.cli("FLUSHALL");
    connect(direct);
    String newId = backend.status().identity().id();

    link.restore();
    await().until(() -> backend.status().loss() != null);
    assertThat(backend.acceptLoss().join()).isTrue();

    await().until(() -> old.status().canClaim());
    assertThat(List.of(oldId, newId)).allMatch(backend.status().identity()::continues);
  }

  @Test
  void anAcceptFromLongAgoThatABackupBringsBackExcusesNothing() throws StoreException {
    connect(direct);
    String stamp = redis.cli("GET", "og:{00}:store");

    redis.cli(
        "SET", "og:{00}:store", stamp.replace("epoch=0", "epoch=" + (now - 3_600_000) * 1000));

    assertFailed(client.write(claim(newClaim())), "backup", false);
  }

  @Test
  void withAllowLossItIsOnlyReported() throws StoreException {
    connect(direct.allowLoss());
    claimed();

    redis.cli("FLUSHALL");

    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
    assertThat(backend.status().loss()).contains("found empty");
    assertThat(backend.status().canClaim()).isTrue();
    assertThat(backend.acceptLoss().join()).isTrue();
    assertThat(backend.status().loss()).isNull();
  }

  @Test
  void theStoreIsIntactSinceTheLastAcceptAndNotBeforeItIsChecked() throws StoreException {
    link.cut();
    open(linked);
    assertThat(intactSince()).isEqualTo(Long.MAX_VALUE);
    connect(direct);
    assertThat(intactSince()).isZero();

    redis.cli("FLUSHALL");
    assertFailed(client.write(claim(newClaim())), "found empty", false);
    assertThat(intactSince()).isEqualTo(Long.MAX_VALUE);
    long lost = client.now();
    assertThat(backend.acceptLoss().join()).isTrue();

    long accepted = intactSince();
    assertThat(accepted).isBetween(lost, client.now() + 1);
    connect(direct);
    assertThat(intactSince()).isEqualTo(accepted);
  }

  @Test
  void whereLossIsAllowedEveryInstanceDatesTheLatestOneAlike() throws StoreException {
    connect(direct.allowLoss());
    for (int loss = 0; loss < 2; loss++) {
      long claimedAt = client.now();

      redis.cli("FLUSHALL");

      claimed();
      assertThat(intactSince()).isGreaterThan(claimedAt);
      long found = await().until(this::intactSince, since -> since != Long.MAX_VALUE);
      backend.close();
      connect(direct.allowLoss());
      assertThat(intactSince()).isEqualTo(found);
    }
  }

  @Test
  void whereLossIsAllowedABackupThatHoldsTheFindingIsAFurtherLoss() throws StoreException {
    connect(direct.allowLoss());
    redis.cli("FLUSHALL");
    claimed();
    Runnable restore = redis.backUp();

    for (boolean witnessed : List.of(true, false)) {
      long claimedAt = client.now();
      if (!witnessed) {
        backend.close();
      }
      restore.run();
      if (!witnessed) {
        connect(direct.allowLoss());
      }

      // The worker asks again once its claim is written.
      claimed();
      assertThat(intactSince()).isGreaterThan(claimedAt);
      await().until(this::intactSince, since -> since != Long.MAX_VALUE);
    }
  }

  @Test
  void queuesAndKeptRequestsDoNotPassForAStoreOfTheLastRelease() throws StoreException {
    connect(direct, Samples.key(1));
    KeyRecord record = eventually(SideWrites.withEverything(claim(newClaim()), now));
    backend.close();
    redis.cli("DEL", key(record.id()), "og:{%.2s}:open".formatted(record.id()));
    redis.cli("DEL", "og:{00}:store", "og:{00}:marks", "og:{00}:durable");
    redis.cli("SET", "og:{00}:lost", "1");

    open(direct.pin("books"));

    assertThat(backend.status().loss()).contains("found empty");
  }

  private long intactSince() {
    return client.store().intactSince(newClaim().id());
  }

  @Test
  void aPinOnAnEmptyStoreIsALossWhoseAcceptGivesTheStoreThatId() throws StoreException {
    open(direct.pin("books"));
    assertFailed(client.write(claim(newClaim())), "found empty", false);

    assertThat(backend.acceptLoss().join()).isTrue();

    connect(direct);
    assertThat(backend.status().identity().id()).isEqualTo("books");
  }

  @Test
  void aStoreOfTheLastReleaseTakesThePin() throws StoreException {
    redis.cli("SET", key(newClaim().id()), "written by the last release");

    open(direct.pin("books"));

    assertThat(backend.status().canClaim()).isTrue();
    assertThat(backend.status().identity())
        .matches(identity -> identity.id().equals("books") && identity.inherited());
  }

  @Test
  void anotherStoreThanThePinnedOneIsRefusedAndNeverMarked() throws StoreException {
    connect(direct);
    String stamp = redis.cli("GET", "og:{00}:store");

    assertThatThrownBy(() -> open(direct.pin("books")))
        .hasMessageContainingAll("books", backend.status().identity().id())
        .matches(refused -> ((StoreException) refused).isRefusal());
    link.cut();
    open(linked.pin("books"));
    link.restore();
    await().until(() -> backend.status().loss() != null && backend.status().reachable());

    assertFailed(client.write(claim(newClaim())), "`store.id` asks for books", false);
    assertThat(redis.cli("GET", "og:{00}:store")).isEqualTo(stamp);
    assertThat(backend.acceptLoss().join()).isTrue();
    claimed();
  }

  @Test
  void aStoreThatWasOnceDurableOnlyRefusesNewKeysAndATrialDoesNotCount() throws StoreException {
    redis.cli("CONFIG", "SET", "appendfsync", "no");
    connect(direct.allowLoss());
    KeyRecord record = claimed();
    assertThatThrownBy(() -> open(direct)).hasMessageContaining("CONFIG SET");

    redis.cli("CONFIG", "SET", "appendfsync", "always");
    connect(direct);
    redis.cli("CONFIG", "SET", "appendfsync", "no");
    open(direct);

    assertFailed(client.write(claim(newClaim())), "CONFIG SET", false);
    assertThat(retry(record)).isEqualTo(record);
  }

  @Test
  void aMarkThatWasPrunedRaisesNoAlarmAndABackupIsStillNoticed() throws StoreException {
    connect(direct);
    Runnable restore = redis.backUp();
    claimed();
    String marks = "og:{00}:marks";
    String idle = redis.cli("ZRANGE", marks, "0", "0");
    String later = "" + (Long.parseLong(redis.cli("ZSCORE", marks, idle)) + 1);
    redis.cli(
        Stream.concat(
                Stream.of("ZADD", marks),
                IntStream.range(1, 512).boxed().flatMap(i -> Stream.of(later, "gone-" + i)))
            .toArray(String[]::new));
    try (Backend other = direct.open(loops, List.of())) {
      StoreClient.of(other, loops.next()).write(claim(newClaim()));
    }
    assertThat(redis.cli("ZSCORE", marks, idle)).isEmpty();

    assertThat(backend.acceptLoss().join()).as("a loss").isFalse();
    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
    assertThat(redis.cli("ZCARD", marks)).isEqualTo("512");
    restore.run();
    await().until(() -> backend.status().loss() != null);
  }

  @Test
  void aFailoverThatDropsAnUnacknowledgedClaimRaisesNoAlarm() throws StoreException {
    RedisPair pair = own(RedisPair.start());
    link.redirect(pair.primary().port());
    connect(linked.timeout(SHORT_TIMEOUT_MILLIS));
    KeyRecord confirmed = claimed();
    pair.replication().silence();
    assertFailed(client.write(claim(newClaim())), "", true);

    pair.failOver();
    redis.follow(pair.replica().port());
    link.redirect(pair.replica().port());

    claimed();
    assertThat(retry(confirmed)).isEqualTo(confirmed);
  }
}
