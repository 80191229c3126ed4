package io.oncegate.store.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.Attribution;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Past;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.State;
import io.oncegate.core.record.Verdict;
import io.oncegate.core.record.VerdictType;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Samples;
import io.oncegate.store.Store;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreReply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The cache over a store that only counts its calls, with both clocks in the test's hands. */
class CachedStoreTest {
  private static final long START = 1_000_000;
  private static final long CACHE_BYTES = 100_000;

  private final Map<RecordId, KeyRecord> records = new HashMap<>();
  private long storeTime = START;
  private long nanos;
  private long replyDelayMillis;
  private int storeCalls;

  private final Store cached =
      new CachedStore(
          new CountingStore(),
          Runnable::run,
          new ReplayCache(CACHE_BYTES, () -> nanos),
          new UpgradeWatch(() -> null));

  @Test
  void anEntryEndsWithItsRecordEvenIfTheEstimateOfTheStoresTimeLags() {
    KeyRecord record = replayed(Samples.completed(Samples.recordKey("bank"), START + 5_000));

    pass(4_990);
    assertThat(isCached(record)).isTrue();
    pass(10);
    assertThat(isCached(record)).isFalse();
  }

  @Test
  void anEntryEndsFiveSecondsAfterTheStoreWasAskedHoweverOftenItIsHit() {
    replyDelayMillis = 1_000;
    KeyRecord record =
        replayed(Samples.completed(Samples.recordKey("bank"), START + Samples.WEEK_MILLIS));

    for (int hit = 0; hit < 3; hit++) {
      pass(1_333);
      assertThat(isCached(record)).isTrue();
    }
    pass(1);

    assertThat(isCached(record)).isFalse();
  }

  @Test
  void aReplyThatTookLongerThanAnEntryLivesIsNotKept() {
    replyDelayMillis = Store.MAX_CACHED_MILLIS;
    KeyRecord record =
        replayed(Samples.completed(Samples.recordKey("bank"), START + Samples.WEEK_MILLIS));

    assertThat(isCached(record)).isFalse();
  }

  @Test
  void anEntryEndsWhenTheStoresClockJumpsToItsExpiry() {
    KeyRecord record = replayed(Samples.completed(Samples.recordKey("bank"), START + 5_000));

    storeTime = START + 4_999;
    assertThat(isCached(record)).isTrue();
    storeTime = START + 5_000;
    assertThat(isCached(record)).isFalse();
  }

  @Test
  void aSlowReplyDoesNotLengthenAnEntrysLife() {
    replyDelayMillis = 1_500;
    KeyRecord record = replayed(Samples.completed(Samples.recordKey("bank"), START + 5_000));

    pass(3_500);

    assertThat(isCached(record)).isFalse();
  }

  @Test
  void nothingButAProvidersOwnSuccessIsCached() {
    State.Unknown unknown = new State.Unknown(START, START, Samples.CREATED, 0, 0);
    State.Completed created = new State.Completed(Samples.CREATED, false, START + 5_000);
    KeyRecord success = Samples.record(Samples.recordKey("bank"), created);
    Verdict resolve =
        new Verdict(
            VerdictType.RESOLVE,
            START,
            new Attribution("on-call", "Booked", null),
            success.generation(),
            unknown,
            Past.NONE);

    Stream.of(
            new State.InFlight(1, START + 5_000, null),
            unknown,
            new State.Completed(Samples.CREATED, true, START + 5_000),
            created.withResponse(new Response(303, Headers.NONE, Bytes.EMPTY)),
            created.withResponse(new Response(402, Headers.NONE, Bytes.EMPTY)),
            created.withVerdict(resolve),
            new State.Released(START + 5_000))
        .map(state -> replayed(Samples.record(Samples.recordKey("bank"), state)))
        .forEach(record -> assertThat(isCached(record)).as("%s", record.state()).isFalse());
    assertThat(isCached(replayed(success))).isTrue();
  }

  @Test
  void aWriteOnTheCachedRevisionGoesToTheStoreAndEndsTheEntry() {
    KeyRecord record = replayed(Samples.completed(Samples.recordKey("bank"), START + 5_000));
    List<StoreReply> replies = new ArrayList<>();

    cached.write(Samples.claim(Samples.inFlight(record.recordKey(), START)), replies::add);
    cached.write(Samples.delete(record), replies::add);

    assertThat(replies)
        .containsExactly(new StoreReply.Found(record, START), new StoreReply.Written(START));
    assertThat(isCached(record)).isFalse();
  }

  @Test
  void aCachedAnswerNeverConfirmsItsOwnWrite() {
    KeyRecord claim = Samples.inFlight(Samples.recordKey("bank"), START + 1_000);
    KeyRecord answer = replayed(Samples.completed(claim.recordKey(), START + 5_000));
    List<StoreReply> replies = new ArrayList<>();

    cached.write(Samples.replace(claim, answer), replies::add);

    assertThat(replies).containsExactly(new StoreReply.Written(START));
    assertThat(isCached(answer)).isFalse();
  }

  @Test
  void theCacheHoldsNoMoreBytesThanItWasGiven() {
    Response tenth = new Response(200, Headers.NONE, Bytes.wrap(new byte[(int) CACHE_BYTES / 10]));
    State done = new State.Completed(tenth, false, START + 5_000);

    List<KeyRecord> all =
        Stream.generate(() -> replayed(Samples.record(Samples.recordKey("bank"), done)))
            .limit(100)
            .toList();

    assertThat(all.stream().filter(this::isCached).count()).isBetween(1L, 10L);
  }

  private KeyRecord replayed(KeyRecord record) {
    records.put(record.id(), record);
    cached.read(record.id(), reply -> assertThat(StoreClient.found(reply)).isEqualTo(record));
    records.clear();
    return record;
  }

  private boolean isCached(KeyRecord record) {
    int before = storeCalls;
    cached.read(record.id(), reply -> {});
    return storeCalls == before;
  }

  private void pass(long millis) {
    nanos += TimeUnit.MILLISECONDS.toNanos(millis);
  }

  private final class CountingStore implements Store {
    @Override
    public long now(RecordId id) {
      return storeTime;
    }

    @Override
    public long timeoutMillis() {
      return 2_000;
    }

    @Override
    public void read(RecordId id, Consumer<StoreReply> then) {
      storeCalls++;
      pass(replyDelayMillis);
      then.accept(new StoreReply.Found(records.get(id), storeTime));
    }

    @Override
    public void readDurably(RecordId id, Consumer<StoreReply> then) {
      read(id, then);
    }

    @Override
    public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
      then.accept(new KeptReply.NotKept());
    }

    @Override
    public long intactSince(RecordId id) {
      return 0;
    }

    @Override
    public void write(ConditionalWrite write, Consumer<StoreReply> then) {
      storeCalls++;
      then.accept(new StoreReply.Written(storeTime));
    }
  }
}
