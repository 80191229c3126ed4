package io.oncegate.store;

import static io.oncegate.store.Samples.recordKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.oncegate.core.SampleOperator;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Response;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.SideWrite;
import io.oncegate.core.record.State;
import io.oncegate.core.record.WriteContext;
import io.oncegate.http.Transport;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.operator.OperatorService;
import io.oncegate.operator.RecordFilter;
import io.oncegate.operator.RecordReader;
import io.oncegate.operator.RecordSnapshot;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.cache.CachedBackend;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every store must do with large records, under the budget of a 256 MiB heap. */
public abstract class LargeRecordsContract {
  private final MemoryBudget budget = new MemoryBudget(85 << 20);
  private final long nextWeek = System.currentTimeMillis() + Samples.WEEK_MILLIS;
  private final EventLoopGroup loops = Transport.newLoops("large", 2);
  private final AtomicInteger fetches = new AtomicInteger();
  private final AtomicLong mostCharged = new AtomicLong();

  /** If set, the next fetch's reply is held back, and this gets what delivers it. */
  private final AtomicReference<CompletableFuture<Runnable>> holdNextFetch =
      new AtomicReference<>();

  /** If set, it is written between the next large record's sighting and its fetch. */
  private final AtomicReference<ConditionalWrite> beforeNextFetch = new AtomicReference<>();

  /** Writes with side writes do not reach the store. Each of these answers one. */
  private final List<Runnable> heldKeeps = new CopyOnWriteArrayList<>();

  private Backend backend;
  private StoreClient otherInstance;
  private List<StoreClient> clients;

  protected abstract Backend open(EventLoopGroup loops) throws Exception;

  @BeforeEach
  protected final void openStore() throws Exception {
    Backend plain = open(loops);
    await().until(() -> plain.status().canClaim());
    otherInstance = StoreClient.of(plain, loops.next());
    backend = new CachedBackend(new Counting(plain), loops, TelemetryListener.NONE, budget);
    clients = List.of(StoreClient.of(backend, loops.next()), StoreClient.of(backend, loops.next()));
  }

  @AfterEach
  protected final void closeStore() {
    await().until(() -> budget.used() == 0);
    backend.close();
    loops.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
  }

  @Test
  protected void aThousandRetriesAndLaterOnesShareOneReadOfARecordThatTheCacheCannotHold() {
    KeyRecord small = otherInstance.put(answered(100));
    KeyRecord huge = otherInstance.put(answered(10 << 20));
    retryAll(Stream.of(small));

    List<KeyRecord> found = retryAll(Stream.generate(() -> huge).limit(1_000));
    KeyRecord later = clients.get(0).get(huge.id());

    assertThat(later).isEqualTo(huge);
    assertThat(found)
        .allSatisfy(record -> assertThat(RecordBodies.of(record)).isSameAs(RecordBodies.of(later)));
    assertThat(fetches).hasValue(1);
    assertThat(clients.get(0).store().cached(small.id())).isEqualTo(small);
  }

  @Test
  protected void retriesOfDifferentKeysAreReadAFewAtATime() {
    List<KeyRecord> records =
        IntStream.range(0, 24).mapToObj(i -> otherInstance.put(answered(500_000 + i))).toList();

    assertThat(retryAll(records.stream())).isEqualTo(records);
    assertThat(mostCharged).hasValueBetween(500_000, budget.cacheBytes());
  }

  @Test
  protected void waitersAndAnOwnerThatWritesAgainGetTheOwnersBodyWithoutARead() {
    KeyRecord done = answered(1 << 20);
    KeyRecord claim = clients.get(0).put(Samples.inFlight(done.recordKey(), nextWeek));
    ConditionalWrite write = Samples.replace(claim, done);

    assertThat(clients.get(0).write(write)).isInstanceOf(StoreReply.Written.class);

    assertThat(RecordBodies.of(clients.get(1).get(done.id()))).isSameAs(RecordBodies.of(done));
    assertThat(StoreClient.found(clients.get(0).write(write))).isEqualTo(done);
    assertThat(fetches).hasValue(0);
  }

  @Test
  protected void aLargeAnswerThatWasClearedIsSharedLikeAnyOtherAndComesBackWhole() {
    KeyRecord done = otherInstance.put(answered(2 << 20));
    long now = otherInstance.store().now(done.id());
    KeyRecord cleared =
        SampleOperator.judged(done, SampleOperator.CLEAR_SUCCEEDED, new WriteContext(now, 77));
    otherInstance.write(Samples.replace(done, cleared));

    KeyRecord read = clients.get(0).get(done.id());

    assertThat(RecordBodies.of(clients.get(1).get(done.id()))).isSameAs(RecordBodies.of(read));
    assertThat(fetches).hasValue(1);
    assertThat(
            SampleOperator.judged(read, SampleOperator.REOPEN, new WriteContext(now, 78)).state())
        .isEqualTo(done.state());
  }

  @Test
  protected void aLargeRecordThatHasChangedIsReadAgainAndCanBeClaimed() {
    State.Unknown first = new State.Unknown(1, 1, response(100_000), 0, 0);
    State.Unknown second = new State.Unknown(2, 2, response(100_001), 0, 0);
    KeyRecord before = otherInstance.put(Samples.record(recordKey("bank"), first));
    KeyRecord kept = clients.get(0).get(before.id());
    KeyRecord after = Samples.record(before.recordKey(), second);
    KeyRecord resend = Samples.record(before.recordKey(), new State.InFlight(1, nextWeek, second));
    otherInstance.write(Samples.replace(before, after));

    assertThat(clients.get(0).get(before.id())).isEqualTo(after).isNotEqualTo(kept);
    assertThat(
            clients
                .get(0)
                .write(new ConditionalWrite(after.id(), after.revision(), resend, nextWeek)))
        .isInstanceOf(StoreReply.Written.class);
    assertThat(otherInstance.get(before.id())).isEqualTo(resend);
  }

  @Test
  protected void aRetryAfterAVerdictDoesNotShareAReadThatBeganBeforeIt() {
    State refusal =
        new State.Completed(
            new Response(402, Headers.NONE, response(100_000).body()), false, nextWeek);
    KeyRecord before = otherInstance.put(Samples.record(recordKey("bank"), refusal));
    KeyRecord after =
        Samples.record(before.recordKey(), new State.Unknown(1, 1, response(100_001), 0, 0));
    ConditionalWrite retry = Samples.claim(Samples.inFlight(before.recordKey(), nextWeek));
    CompletableFuture<Runnable> heldReply = new CompletableFuture<>();
    holdNextFetch.set(heldReply);
    CompletableFuture<StoreReply> early = clients.get(0).startWrite(retry);
    Runnable deliver = heldReply.join();

    otherInstance.write(Samples.replace(before, after));

    assertThat(StoreClient.found(clients.get(1).write(retry))).isEqualTo(after);
    deliver.run();
    assertThat(StoreClient.found(early.join())).isEqualTo(before);
    assertThat(StoreClient.found(clients.get(0).write(retry))).isEqualTo(after);
  }

  @Test
  protected void aDurableReadFetchesALargeRecordButVouchesOnlyForTheRevisionThatItSaw() {
    KeyRecord before = otherInstance.put(answered(100_000));
    KeyRecord after = Samples.record(before.recordKey(), answered(100_001).state());
    beforeNextFetch.set(Samples.replace(before, after));

    StoreReply overtaken = clients.get(0).readDurably(before.id());

    assertThat(overtaken.showsRevision(after.revision())).isFalse();
    assertThat(StoreClient.found(clients.get(0).readDurably(before.id())))
        .isEqualTo(otherInstance.get(before.id()));
  }

  @Test
  protected void claimsThatKeepLargeRequestsGoAFewAtATimeAndOthersPassThem() {
    StoreClient client = clients.get(0);
    List<CompletableFuture<StoreReply>> large =
        Stream.generate(() -> Samples.inFlight(recordKey("bank"), nextWeek))
            .limit(6)
            .map(
                claim ->
                    Samples.claim(claim).with(new SideWrite.Keep(SideWrites.kept(claim, 1 << 20))))
            .map(client::startWrite)
            .toList();

    client.put(Samples.inFlight(recordKey("bank"), nextWeek));
    assertThat(heldKeeps).hasSize(4);

    heldKeeps.forEach(client.loop()::execute);
    await().until(() -> heldKeeps.size() == 6);
    heldKeeps.subList(4, 6).forEach(client.loop()::execute);
    assertThat(large).map(CompletableFuture::join).hasOnlyElementsOfType(StoreReply.Late.class);
  }

  @Test
  protected void onlyASearchByKeyEndsItsPageEarlyForItsBodies() {
    State held = new State.Unknown(1, 1, response(600_000), 0, 0);
    String upstream = "held-" + nextWeek;
    for (int i = 0; i < 3; i++) {
      RecordId id = recordKey(upstream).id();
      otherInstance.put(Samples.record(new RecordKey(id, upstream, List.of("" + i), "k"), held));
    }
    RecordReader reader =
        new OperatorService(
                backend, loops.next(), TelemetryListener.NONE, List::of, name -> List.of())
            .reader();
    List<Integer> sizes = new ArrayList<>();
    Consumer<RecordSnapshot> page =
        seen -> sizes.add(RecordBodies.of(((RecordSnapshot.Loaded) seen).record()).size());

    assertThat(reader.list(RecordFilter.ofUpstream(upstream), null, 10, page).next()).isNull();
    assertThat(sizes).hasSize(3);
    sizes.clear();

    assertThat(reader.list(RecordFilter.ofKeys(upstream, List.of("k")), null, 10, page).next())
        .isNotNull();
    assertThat(sizes).containsExactly(600_000, 600_000);
  }

  private List<KeyRecord> retryAll(Stream<KeyRecord> records) {
    AtomicInteger turn = new AtomicInteger();
    return records
        .map(record -> Samples.claim(Samples.inFlight(record.recordKey(), nextWeek)))
        .map(claim -> clients.get(turn.incrementAndGet() % 2).startWrite(claim))
        .toList()
        .stream()
        .map(reply -> StoreClient.found(reply.join()))
        .toList();
  }

  private KeyRecord answered(int bytes) {
    return Samples.record(recordKey("bank"), new State.Completed(response(bytes), false, nextWeek));
  }

  public static Response response(int bytes) {
    return new Response(200, Headers.NONE, Bytes.wrap(new byte[bytes]));
  }

  private final class Counting implements Backend {
    private final Backend plain;

    Counting(Backend plain) {
      this.plain = plain;
    }

    @Override
    public Store on(EventLoop loop) {
      Store store = plain.on(loop);
      return new Store() {
        @Override
        public long now(RecordId id) {
          return store.now(id);
        }

        @Override
        public long timeoutMillis() {
          return store.timeoutMillis();
        }

        @Override
        public void read(RecordId id, Consumer<StoreReply> then) {
          ConditionalWrite rival = beforeNextFetch.getAndSet(null);
          if (rival != null) {
            store.write(rival, written -> read(id, then));
            return;
          }
          fetches.incrementAndGet();
          mostCharged.accumulateAndGet(budget.used(), Math::max);
          CompletableFuture<Runnable> held = holdNextFetch.getAndSet(null);
          store.fetch(
              id,
              held == null
                  ? then
                  : reply -> held.complete(() -> loop.execute(() -> then.accept(reply))));
        }

        @Override
        public void readDurably(RecordId id, Consumer<StoreReply> then) {
          store.readDurably(id, then);
        }

        @Override
        public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
          store.readKept(id, generation, then);
        }

        @Override
        public long intactSince(RecordId id) {
          return store.intactSince(id);
        }

        @Override
        public void peek(RecordId id, Consumer<StoreReply> then) {
          store.peek(id, then);
        }

        @Override
        public void write(ConditionalWrite write, Consumer<StoreReply> then) {
          if (write.sides().isEmpty()) {
            store.write(write, then);
          } else {
            heldKeeps.add(() -> then.accept(new StoreReply.Late(0)));
          }
        }
      };
    }

    @Override
    public OpenIndex index() {
      return plain.index();
    }

    @Override
    public AuditLog audit() {
      return plain.audit();
    }

    @Override
    public Agenda agenda() {
      return plain.agenda();
    }

    @Override
    public Outbox outbox() {
      return plain.outbox();
    }

    @Override
    public StoreStatus status() {
      return plain.status();
    }

    @Override
    public CompletableFuture<Boolean> acceptLoss() {
      return plain.acceptLoss();
    }

    @Override
    public String description() {
      return plain.description();
    }

    @Override
    public void close() {
      plain.close();
    }
  }
}
