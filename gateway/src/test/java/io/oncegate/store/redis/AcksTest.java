package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static io.oncegate.store.Samples.replace;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.SideWrite;
import io.oncegate.core.record.State;
import io.oncegate.store.LargeRecordsContract;
import io.oncegate.store.Samples;
import io.oncegate.store.SideWrites;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.Verdicts;
import io.oncegate.store.queue.Outbox;
import io.oncegate.testing.RedisPair;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AcksTest extends RedisFixture {
  private final RedisPair redis = own(RedisPair.start());
  private final Settings settings = Settings.of(redis.primary().url()).acks(1, false);

  @Test
  void aConfirmedClaimIsOnTheReplica() throws StoreException {
    connect(settings);

    KeyRecord record = claimed();
    redis.failOver();

    assertThat(redis.replica().cli("EXISTS", key(record.id()))).isEqualTo("1");
  }

  @Test
  void aClaimThatNoReplicaAcknowledgesFailsAndMayHaveLanded() throws StoreException {
    connect(settings.timeout(2 * SHORT_TIMEOUT_MILLIS));
    claimed();
    redis.replication().silence();

    assertFailed(client.write(claim(newClaim())), "", true);
  }

  @Test
  void replaysAndRenewalsPassAClaimThatWaits() throws StoreException {
    connect(settings.timeout(120_000));
    KeyRecord done = client.put(answerTo(newClaim()));
    KeyRecord open = claimed();
    redis.replication().silence();
    KeyRecord waiting = newClaim();
    CompletableFuture<StoreReply> reply = client.startWrite(claim(waiting));
    await().until(() -> redis.primary().cli("EXISTS", key(waiting.id())).equals("1"));

    assertThat(retry(done)).isEqualTo(done);
    assertThat(client.write(replace(open, Samples.inFlight(open.recordKey(), nextWeek))))
        .isInstanceOf(StoreReply.Written.class);
    assertThat(reply).isNotDone();

    redis.replication().restore();
    assertThat(reply.join()).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aClaimWhoseConnectionBreaksWhileItWaitsIsNotConfirmedByAnother() throws StoreException {
    connect(settings.timeout(120_000));
    redis.replication().silence();
    KeyRecord waiting = newClaim();
    CompletableFuture<StoreReply> reply = client.startWrite(claim(waiting));
    await().until(() -> redis.primary().cli("EXISTS", key(waiting.id())).equals("1"));

    redis.primary().cli("CLIENT", "KILL", "TYPE", "normal");

    assertFailed(reply.join(), "connection", true);
  }

  @Test
  void withoutEnoughReplicasNothingIsClaimedAndReplaysGoOn() throws StoreException {
    connect(settings);
    KeyRecord done = client.put(answerTo(newClaim()));

    redis.replication().cut();
    await().until(() -> !backend.status().canClaim());

    assertFailed(client.write(claim(newClaim())), "0 of the 1 replicas", false);
    assertThat(retry(done)).isEqualTo(done);
    redis.replication().restore();
    await().until(() -> backend.status().canClaim());
  }

  /** Without its entry, a write that leaves the record open would wait for no replica. */
  @Test
  void aVerdictIsUnconfirmedOnEveryTryUntilAReplicaHasItAndItsOneEntry() throws StoreException {
    connect(settings.timeout(2 * SHORT_TIMEOUT_MILLIS));
    ConditionalWrite verdict = Verdicts.reopen(claimed(), now);
    redis.replication().silence();

    assertFailed(client.write(verdict), "", true);
    redis.primary().cli("CLIENT", "KILL", "TYPE", "normal");
    await().untilAsserted(() -> assertFailed(client.write(verdict), "replicas", true));

    redis.replication().restore();
    eventually(verdict);
    redis.failOver();
    connect(Settings.of(redis.replica().url()).acks(0, false).allowLoss());
    assertThat(client.get(verdict.id())).isEqualTo(verdict.next());
    assertThat(Verdicts.of(backend, "bank")).containsExactly(verdict.audit());
  }

  @Test
  void anAnswerStaysUnconfirmedOnEveryTryUntilAReplicaHasIt() throws StoreException {
    connect(settings.timeout(2 * SHORT_TIMEOUT_MILLIS));
    KeyRecord open = claimed();
    ConditionalWrite completion = replace(open, answerTo(open));
    redis.replication().silence();

    assertFailed(client.write(completion), "", true);
    // A new connection has written nothing, so a bare WAIT on it could succeed at once.
    redis.primary().cli("CLIENT", "KILL", "TYPE", "normal");
    await()
        .until(
            () -> client.write(completion),
            reply ->
                !(reply instanceof StoreReply.Failed failed)
                    || failed.cause().contains("replicas"));
    assertThat(client.write(completion)).isInstanceOf(StoreReply.Failed.class);

    redis.replication().restore();
    eventually(completion);
    assertThat(redis.replica().cli("PEXPIRETIME", key(open.id()))).isEqualTo("" + nextWeek);
  }

  @Test
  void aDurableDeletionItsAbsenceAndItsEventAreHeldBackUntilAReplicaHasThem() throws Exception {
    connect(settings.timeout(2 * SHORT_TIMEOUT_MILLIS));
    KeyRecord open = claimed();
    Event settled = SideWrites.event(open, now);
    ConditionalWrite release = Samples.delete(open).with(new SideWrite.Owe(settled)).asDurable();
    redis.replication().silence();

    assertFailed(client.write(release), "", true);
    assertThat(client.get(open.id())).isNull();
    CompletableFuture<StoreReply> repeated = client.startWrite(release);
    CompletableFuture<?> taken = backend.outbox().take("bank", 9, 1);
    assertFailed(client.readDurably(open.id()), "", false);
    assertFailed(repeated.join(), "", true);
    assertThat(taken).failsWithin(Duration.ofMinutes(1));

    redis.replication().restore();
    await().until(() -> client.write(release).showsRevision(ConditionalWrite.ABSENT));
    assertThat(redis.replica().cli("EXISTS", key(open.id()))).isEqualTo("0");
    assertThat(backend.outbox().take("bank", 9, 1).join())
        .extracting(Outbox.OwedEvent::event)
        .containsExactly(settled);
  }

  /** From Redis 7.2 on, a WAIT after a mere read succeeds at once. */
  @Test
  void aDurableReadGivesItsWaitSomethingToCoverAndChangesNothing() throws StoreException {
    connect(settings);
    State large = new State.Completed(LargeRecordsContract.response(100_000), false, nextWeek);
    KeyRecord record = client.put(Samples.record(newClaim().recordKey(), large));
    redis.primary().cli("CONFIG", "RESETSTAT");

    assertThat(StoreClient.found(client.readDurably(record.id()))).isEqualTo(record);
    assertThat(StoreClient.found(client.write(claim(record).asDurable()))).isEqualTo(record);

    assertThat(redis.primary().cli("INFO", "commandstats"))
        .contains("cmdstat_set:", "cmdstat_del:", "cmdstat_wait:");
    assertThat(redis.replica().cli("EXISTS", key(record.id()) + ":touch")).isEqualTo("0");
  }
}
