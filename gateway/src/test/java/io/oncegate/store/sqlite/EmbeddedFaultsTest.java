package io.oncegate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreReply;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedFaultsTest extends EmbeddedFixture {
  private final Semaphore diskTurns = new Semaphore(0);

  @Test
  void aStalledDiskFailsCallsInTimeAndSaysWhichMayStillLand() throws Exception {
    timeoutMillis = 2_000;
    StoreClient client = open();
    KeyRecord begun = newClaim();
    KeyRecord waiting = newClaim();
    stallDisk();
    CompletableFuture<StoreReply> first = client.startWrite(Samples.claim(begun));
    client.loop().submit(() -> {}).sync();
    // The committer takes the first call and, with its upkeep due again, stalls once more.
    clockShiftMillis = 1_000;
    diskTurns.release();
    await().until(() -> diskTurns.availablePermits() == 0 && diskTurns.hasQueuedThreads());

    assertFailed(client.write(Samples.claim(waiting)), "within 2000 ms", false);
    assertFailed(first.join(), "within 2000 ms", true);
    await().until(() -> !backend.status().canClaim());

    freeDisk();
    await().until(() -> backend.status().canClaim());
    assertThat(client.get(begun.id())).isEqualTo(begun);
    assertThat(client.get(waiting.id())).isNull();
  }

  @Test
  void aFullQueueRefusesAtOnce() throws Exception {
    StoreClient client = open();
    RecordId absent = new RecordId(1, 1);
    AtomicInteger answered = new AtomicInteger();
    stallDisk();
    client
        .loop()
        .execute(
            () ->
                IntStream.range(0, Committer.MAX_QUEUED_CALLS)
                    .forEach(
                        i -> client.store().read(absent, reply -> answered.incrementAndGet())));

    assertFailed(client.write(Samples.claim(newClaim())), "too many calls", false);

    assertThat(answered).hasValue(0);
    freeDisk();
    await().until(() -> answered.get() == Committer.MAX_QUEUED_CALLS);
  }

  @Test
  void aNearlyFullDiskRefusesNewKeysWhileAnswersAndReplaysGoOn() throws Exception {
    StoreClient client = open();
    KeyRecord claim = client.put(newClaim());
    KeyRecord done = Samples.completed(claim.recordKey(), client.now() + HOUR_MILLIS);
    KeyRecord fresh = newClaim();

    freeDiskBytes = () -> Committer.DISK_RESERVE_BYTES - 1;
    await().until(() -> !backend.status().canClaim());

    assertFailed(client.write(Samples.claim(fresh)), "disk is full", false);
    assertThat(client.write(Samples.replace(claim, done))).isInstanceOf(StoreReply.Written.class);
    assertThat(StoreClient.found(client.write(Samples.claim(claim)))).isEqualTo(done);

    freeDisk();
    await().until(() -> backend.status().canClaim());
    assertThat(client.write(Samples.claim(fresh))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aFailedTransactionConfirmsNothingAndTheStoreRecoversUnasked() throws Exception {
    StoreClient client = open();
    KeyRecord earlier = client.put(newClaim());
    KeyRecord record = newClaim();
    // The clock is saved last, so this fails a transaction whose records were already written.
    sql(
        "CREATE TRIGGER fault BEFORE UPDATE ON clock BEGIN SELECT RAISE(ROLLBACK, 'disk trouble'); END");

    assertFailed(client.write(Samples.claim(record)), "disk trouble", true);
    assertThat(client.get(record.id())).isNull();
    assertThat(client.get(earlier.id())).isEqualTo(earlier);
    assertThat(backend.status().canClaim()).isFalse();

    sql("DROP TRIGGER fault");
    await().until(() -> backend.status().canClaim());
    assertThat(client.write(Samples.claim(record))).isInstanceOf(StoreReply.Written.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"x''", "zeroblob(100)", "substr(record, 1, 40)"})
  void aDamagedRecordIsNeitherAbsentNorOverwritten(String damage) throws Exception {
    StoreClient client = open();
    KeyRecord record = client.put(newClaim());
    sql("UPDATE records SET record = " + damage);

    StoreClient.assertDamaged(client.write(Samples.claim(record)));
    StoreClient.assertDamaged(client.read(record.id()));
    assertThat(client.write(Samples.claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void aCallbackThatThrowsDoesNotHoldUpOtherReplies() throws Exception {
    StoreClient client = open();

    client
        .loop()
        .execute(
            () ->
                client
                    .store()
                    .read(
                        new RecordId(1, 1),
                        reply -> {
                          throw new IllegalStateException("expected by the test");
                        }));

    assertThat(client.write(Samples.claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
  }

  private void stallDisk() {
    freeDiskBytes =
        () -> {
          diskTurns.acquireUninterruptibly();
          return Long.MAX_VALUE;
        };
    await().until(diskTurns::hasQueuedThreads);
  }

  private void freeDisk() {
    freeDiskBytes = () -> Long.MAX_VALUE;
    diskTurns.release();
  }
}
