package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static io.oncegate.store.Samples.replace;
import static io.oncegate.store.SideWrites.event;
import static io.oncegate.store.SideWrites.kept;
import static io.oncegate.store.SideWrites.withEverything;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.SideWrite;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.Verdicts;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import io.oncegate.testing.RedisServer;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Side writes and queues where Redis is full or damaged, and what they cost it. */
class RedisQueuesTest extends RedisFixture {
  @AutoClose private static final RedisServer REDIS = RedisServer.start();

  private static final long HOUR_MILLIS = 3_600_000;

  @BeforeEach
  void connectToAnEmptyRedis() throws StoreException {
    REDIS.cli("CONFIG", "SET", "maxmemory", "0");
    REDIS.cli("FLUSHALL");
    connect(Settings.of(REDIS.url()), Samples.key(1));
  }

  @Test
  void theKeysAreThoseThatTheManualLists() {
    KeyRecord record = newClaim();
    write(withEverything(claim(record), now - 5));

    String id = text(record.id().toBytes());
    String entry =
        text(ByteBuffer.allocate(8).putLong(now - 5).array()) + id + event(record, now - 5).id();
    assertThat(REDIS.cli("TTL", keptKey(record.id()))).isEqualTo("-1");
    assertThat(REDIS.cli("ZSCORE", "og:{00}:agenda:bank", id)).isEqualTo("" + (now - 5));
    assertThat(REDIS.cli("ZSCORE", "og:{00}:backlog:bank", id)).isEqualTo("" + (now - 5));
    assertThat(Long.parseLong(REDIS.cli("ZSCORE", "og:{00}:outbox:bank", entry)))
        .isBetween(now, client.now());
    assertThat(
            REDIS.cli("ZLEXCOUNT", "og:{00}:events:bank", "[" + entry + "\0", "(" + entry + "\1"))
        .isEqualTo("1");
    assertThat(REDIS.cli("ZSCORE", "og:{00}:queues", "agenda:bank")).isEqualTo("0");
    assertThat(REDIS.cli("ZSCORE", "og:{00}:queues", "outbox:bank")).isEqualTo("0");
  }

  @Test
  void aFullRedisRefusesAClaimWholeButRecordsAnAnswersEventAndDrainsItsQueues() {
    KeyRecord open = newClaim();
    write(withEverything(claim(open), now));
    KeyRecord answer = answerTo(open);
    KeyRecord refused = newClaim();
    REDIS.cli("CONFIG", "SET", "maxmemory", "1");

    // Its removal must not be the script's first write, after which Redis would allow the others.
    ConditionalWrite claim =
        claim(refused)
            .with(new SideWrite.Schedule("bank", now, 0))
            .with(new SideWrite.Keep(kept(refused, 100)));
    assertFailed(client.write(claim), "maxmemory", false);
    write(closing(replace(open, answer)).with(new SideWrite.Owe(event(answer, now))).asDurable());

    assertThat(client.readDurably(refused.id())).matches(reply -> reply.showsRevision(0));
    assertThat(client.readKept(refused.id(), 0)).isEqualTo(new KeptReply.NotKept());
    assertThat(takeEntries()).isEmpty();
    backend.agenda().wake("bank", List.of(open.id())).join();
    backend.agenda().remove(takeEntries().get(0)).join();
    List<Outbox.OwedEvent> owed = takeEvents();
    assertThat(owed)
        .extracting(Outbox.OwedEvent::event)
        .containsExactlyInAnyOrder(event(open, now), event(answer, now));
    owed.forEach(event -> backend.outbox().postpone(event, nextWeek).join());
    owed.forEach(event -> backend.outbox().remove(event).join());
    assertThat(queueKeys()).isEqualTo("0");
  }

  @Test
  void anAgendaOfTheWrongTypeRefusesClaimsButNoOutcomeOrVerdict() {
    KeyRecord sent = client.put(newClaim());
    KeyRecord unknown =
        sent.withRevision(sent.revision() + 1).withState(sent.stateAt(nextWeek + 1));
    KeyRecord refused = newClaim();
    ConditionalWrite reopening = Verdicts.reopen(client.put(newClaim()), now);
    REDIS.cli("RPUSH", "og:{00}:agenda:bank", "x");

    write(withEverything(replace(sent, unknown), now));
    write(reopening.with(new SideWrite.Schedule("bank", now, now)));
    assertFailed(client.write(withEverything(claim(refused), now)), "og:{00}:agenda:bank", false);

    assertThat(client.get(sent.id())).isEqualTo(unknown);
    assertThat(client.readKept(sent.id(), 0)).isInstanceOf(KeptReply.Opened.class);
    assertThat(takeEvents())
        .extracting(Outbox.OwedEvent::event)
        .containsExactly(event(unknown, now));
    assertThat(Verdicts.of(backend, "bank")).containsExactly(reopening.audit());
    assertThat(client.get(refused.id())).isNull();
    assertThat(client.readKept(refused.id(), 0)).isEqualTo(new KeptReply.NotKept());
    assertThat(damage()).singleElement().asString().contains("og:{00}:agenda:bank");
    write(closing(replace(unknown, answerTo(sent))));
  }

  @Test
  void anOutboxOfTheWrongTypeRefusesWholeEachWriteThatWouldAddToIt() {
    write(withEverything(claim(newClaim()), now));
    for (String name : List.of("outbox", "events")) {
      String key = "og:{00}:" + name + ":bank";
      KeyRecord refused = newClaim();
      KeyRecord held = client.put(newClaim());
      ConditionalWrite verdict = withEverything(Verdicts.resolve(held, now), now);
      REDIS.cli("RENAME", key, "aside");
      REDIS.cli("RPUSH", key, "x");

      assertFailed(client.write(withEverything(claim(refused), now)), key, false);
      assertFailed(client.write(verdict), key, false);
      ConditionalWrite release = Samples.delete(held).with(new SideWrite.Owe(event(held, now)));
      assertFailed(client.write(release), key, false);

      assertThat(client.get(refused.id())).isNull();
      assertThat(client.readKept(refused.id(), 0)).isEqualTo(new KeptReply.NotKept());
      assertThat(client.get(held.id())).isEqualTo(held);
      assertThat(damage()).singleElement().asString().contains(key);
      write(closing(replace(held, answerTo(held))));
      REDIS.cli("RENAME", "aside", key);
    }

    assertThat(damage()).isEmpty();
    assertThat(Verdicts.of(backend, "bank")).isEmpty();
    assertThat(takeEntries()).hasSize(1);
    assertThat(takeEvents()).hasSize(1);
  }

  @Test
  void whatOnlyTheGaugesReadStopsNothingAndAKeptRequestReplacesAnyKey() {
    KeyRecord record = newClaim();
    Stream.of("og:{00}:queues", "og:{00}:backlog:bank", keptKey(record.id()))
        .forEach(key -> REDIS.cli("RPUSH", key, "x"));
    assertThat(client.readKept(record.id(), 0)).isEqualTo(new KeptReply.Unopened());

    write(withEverything(claim(record), now));

    assertThat(client.readKept(record.id(), 0)).isInstanceOf(KeptReply.Opened.class);
    assertThat(damage()).singleElement().asString().contains("og:{00}:queues");
    backend.agenda().remove(takeEntries().get(0)).join();
    assertThat(REDIS.cli("EXISTS", "og:{00}:agenda:bank")).isEqualTo("0");
  }

  @Test
  void foreignMembersHideNothingAndAnEventWithoutItsBytesIsStillOwed() {
    KeyRecord record = newClaim();
    write(withEverything(claim(record), now));
    REDIS.cli("DEL", "og:{00}:events:bank");
    Stream.of("agenda", "backlog", "outbox", "events")
        .forEach(name -> REDIS.cli("ZADD", "og:{00}:" + name + ":bank", "-inf", "x", "inf", ""));

    assertThat(takeEntries()).extracting(Agenda.Entry::id).containsExactly(record.id());
    assertThat(takeEvents())
        .singleElement()
        .returns(event(record, now).id(), Outbox.OwedEvent::id)
        .returns(null, Outbox.OwedEvent::event);
    assertThat(damage()).isEmpty();
  }

  @Test
  void anAnswerIsNotRecordedByAUserWhoHasLostTheRightToAddItsEvent() throws StoreException {
    REDIS.cli("ACL", "SETUSER", "narrow", "on", ">x", "+@all", "~og:*");
    connect(Settings.of("redis://narrow:x@127.0.0.1:" + REDIS.port()));
    KeyRecord open = claimed();
    KeyRecord answer = answerTo(open);
    REDIS.cli("ACL", "SETUSER", "narrow", "-zadd");

    StoreReply reply =
        client.write(replace(open, answer).with(new SideWrite.Owe(event(answer, now))));

    assertFailed(reply, "ZADD", false);
    assertThat(client.get(open.id())).isEqualTo(open);
  }

  @Test
  void aRetryDoesNotCarryItsLargeRequestToRedisAgain() {
    KeyRecord record = newClaim();
    KeptRequest request = kept(record, 1 << 20);
    ConditionalWrite claim = claim(record).with(new SideWrite.Keep(request));
    write(claim);
    long before = statistic("total_net_input_bytes:");

    assertThat(client.write(claim)).matches(reply -> reply.showsRevision(record.revision()));

    assertThat(statistic("total_net_input_bytes:") - before).isLessThan(1 << 19);
    assertThat(client.readKept(record.id(), 0)).isEqualTo(new KeptReply.Opened(request, false));
  }

  @Test
  void aPollThatFindsNothingDueReadsOneKeyAndWritesNone() {
    write(claim(newClaim()).with(new SideWrite.Schedule("bank", nextWeek, 0)));
    await().until(() -> REDIS.cli("EXISTS", "og:{00}:durable").equals("1"));
    long changes = statistic("rdb_changes_since_last_save:");
    long ranges = statistic("cmdstat_zrange:calls=");

    assertThat(takeEntries()).isEmpty();
    assertThat(takeEvents()).isEmpty();

    assertThat(statistic("cmdstat_zrange:calls=") - ranges).isEqualTo(2);
    assertThat(statistic("rdb_changes_since_last_save:")).isEqualTo(changes);
  }

  @Test
  void aThousandEntriesAreWokenTakenAndRemovedInFewCalls() {
    List<RecordId> ids =
        LongStream.range(0, 1_000).mapToObj(number -> new RecordId(number << 51, number)).toList();
    long calls = statistic("cmdstat_evalsha:calls=");

    // On the loop, so that one tick sees them all.
    onLoop(ids, id -> backend.agenda().wake("bank", List.of(id)));
    List<Agenda.Entry> taken = backend.agenda().take("bank", 50_000, HOUR_MILLIS).join();
    onLoop(taken, backend.agenda()::remove);

    assertThat(taken.stream().map(Agenda.Entry::id)).hasSameSizeAs(ids).doesNotHaveDuplicates();
    assertThat(queueKeys()).isEqualTo("0");
    assertThat(statistic("cmdstat_evalsha:calls=") - calls).isLessThan(200);
  }

  @Test
  void eventsAreTakenInTheOrderInWhichTheyAreDue() {
    List<Event> events = Stream.generate(() -> event(newClaim(), now)).limit(3).toList();
    events.forEach(event -> write(claim(event.record()).with(new SideWrite.Owe(event))));
    List<Outbox.OwedEvent> taken = takeEvents();
    for (int i = 0; i < 3; i++) {
      backend.outbox().postpone(taken.get(i), now - i).join();
    }

    assertThat(backend.outbox().take("bank", 2, HOUR_MILLIS).join())
        .extracting(Outbox.OwedEvent::id)
        .containsExactly(taken.get(2).id(), taken.get(1).id());
  }

  private <T> void onLoop(List<T> items, Function<T, CompletableFuture<Void>> call) {
    CompletableFuture.supplyAsync(() -> items.stream().map(call).toList(), client.loop())
        .join()
        .forEach(CompletableFuture::join);
  }

  private void write(ConditionalWrite write) {
    assertThat(client.write(write)).isInstanceOf(StoreReply.Written.class);
  }

  private static ConditionalWrite closing(ConditionalWrite write) {
    return write.with(new SideWrite.Discard()).with(new SideWrite.Unschedule("bank"));
  }

  private List<Agenda.Entry> takeEntries() {
    return backend.agenda().take("bank", 100, HOUR_MILLIS).join();
  }

  private List<Outbox.OwedEvent> takeEvents() {
    return backend.outbox().take("bank", 100, HOUR_MILLIS).join();
  }

  private List<?> damage() {
    backend.agenda().count().join();
    backend.outbox().count().join();
    return client.index().damage();
  }

  private static String queueKeys() {
    return REDIS.cli(
        "EXISTS",
        "og:{00}:agenda:bank",
        "og:{00}:backlog:bank",
        "og:{00}:outbox:bank",
        "og:{00}:events:bank");
  }

  private static long statistic(String label) {
    return Pattern.compile("(?<=\n" + label + ")\\d+")
        .matcher(REDIS.cli("INFO", "everything"))
        .results()
        .map(MatchResult::group)
        .mapToLong(Long::parseLong)
        .sum();
  }

  private static String text(byte[] bytes) {
    return new String(bytes, ISO_8859_1);
  }
}
