package io.oncegate.store;

import static io.oncegate.store.Samples.WEEK_MILLIS;
import static io.oncegate.store.Samples.recordKey;
import static io.oncegate.store.SideWrites.event;
import static io.oncegate.store.SideWrites.kept;
import static io.oncegate.store.SideWrites.receiver;
import static io.oncegate.store.SideWrites.withEverything;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.message.EventType;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.SideWrite;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every store must do with side writes: kept requests, the agenda and the outbox. */
public abstract class QueueContract extends AuditContract {
  private static final long HOUR_MILLIS = 3_600_000;

  @Test
  protected void onlyAWriteThatLandsMakesItsSideWrites() throws Exception {
    reopen(Samples.key(1));
    KeyRecord held = client.put(open(bank));
    KeyRecord rival = Samples.unknown(held.recordKey(), now);
    KeyRecord late = Samples.inFlight(recordKey(bank), now + HOUR_MILLIS);

    for (ConditionalWrite lost :
        List.of(
            Samples.create(rival),
            Samples.replace(rival, rival),
            new ConditionalWrite(late.id(), ConditionalWrite.ABSENT, late, now - 1))) {
      assertThat(client.write(withEverything(lost, past())))
          .isNotInstanceOf(StoreReply.Written.class);
      assertThat(client.readKept(lost.id(), 0)).isEqualTo(new KeptReply.NotKept());
    }
    assertThat(takeEntries(bank)).isEmpty();
    assertThat(takeEvents(bank)).isEmpty();

    write(withEverything(Samples.replace(held, rival), past()));

    assertThat(otherClient.readKept(held.id(), 0))
        .isEqualTo(new KeptReply.Opened(kept(rival, 100), false));
    assertThat(takeEntries(bank)).extracting(Agenda.Entry::id).containsExactly(held.id());
    assertThat(takeEvents(bank))
        .extracting(Outbox.OwedEvent::event)
        .containsExactly(event(rival, past()));
  }

  @Test
  protected void aDeletionMakesItsSideWritesUnlessTheRecordHasChanged() throws Exception {
    reopen(Samples.key(1));
    KeyRecord record = open(bank);
    write(withEverything(Samples.create(record), past()));
    Event settled = new Event(receiver(mail), EventType.SETTLED, now, record);

    client.write(closing(Samples.delete(Samples.unknown(record.recordKey(), now)), settled));

    assertThat(client.readKept(record.id(), 0)).isInstanceOf(KeptReply.Opened.class);
    assertThat(entryCounts(bank).backlog()).isOne();
    assertThat(takeEvents(mail)).isEmpty();

    write(closing(Samples.delete(record), settled));

    assertThat(client.readKept(record.id(), 0)).isEqualTo(new KeptReply.NotKept());
    assertThat(entryCounts(bank)).isEqualTo(new Agenda.AgendaCounts(0, 0, 0));
    assertThat(takeEntries(bank)).isEmpty();
    assertThat(takeEvents(mail)).extracting(Outbox.OwedEvent::event).containsExactly(settled);
    assertThat(takeEvents(bank)).hasSize(1);
  }

  @Test
  protected void theDeletionOfWhatIsAbsentMakesItsSideWrites() {
    KeyRecord gone = open(bank);
    write(Samples.create(gone).with(new SideWrite.Schedule(bank, past(), past())));
    write(Samples.delete(gone));

    write(
        new ConditionalWrite(gone.id(), ConditionalWrite.ABSENT, null, ConditionalWrite.ANY_TIME)
            .with(new SideWrite.Unschedule(bank)));

    assertThat(takeEntries(bank)).isEmpty();
  }

  @Test
  protected void aKeptRequestOutlastsRewritesUntilItIsReplacedOrDiscarded() throws Exception {
    reopen(Samples.key(1));
    KeyRecord claim = Samples.inFlight(recordKey(bank), now + HOUR_MILLIS);
    KeptRequest large = kept(claim, 1 << 20);
    write(Samples.claim(claim).with(new SideWrite.Keep(large)));
    KeyRecord unknown = Samples.unknown(claim.recordKey(), now);
    write(Samples.replace(claim, unknown));
    assertThat(client.readKept(claim.id(), 0)).isEqualTo(new KeptReply.Opened(large, false));

    KeyRecord retried = Samples.unknown(claim.recordKey(), now);
    write(Samples.replace(unknown, retried).with(new SideWrite.Keep(kept(retried, 0))));
    assertThat(client.readKept(claim.id(), 0))
        .isEqualTo(new KeptReply.Opened(kept(retried, 0), false));

    KeyRecord done = Samples.completed(claim.recordKey(), now + WEEK_MILLIS);
    write(Samples.replace(retried, done).with(new SideWrite.Discard()));
    assertThat(client.readKept(claim.id(), 0)).isEqualTo(new KeptReply.NotKept());
    assertThat(client.get(claim.id())).isEqualTo(done);
  }

  @Test
  protected void withoutItsKeyARequestOrAnEventIsUnreadableButNeverAbsent() throws Exception {
    reopen(Samples.key(1));
    KeyRecord record = open(bank);
    write(withEverything(Samples.create(record), past()));
    assertThat(client.readKept(record.id(), 1)).isEqualTo(new KeptReply.Unopened());

    reopen(Samples.key(2));
    assertThat(client.readKept(record.id(), 0)).isEqualTo(new KeptReply.Unopened());
    Outbox.OwedEvent locked = takeEvents(bank).get(0);
    assertThat(locked)
        .isEqualTo(
            new Outbox.OwedEvent(
                receiver(bank),
                event(record, past()).id(),
                record.id(),
                past(),
                locked.takenAt(),
                null));
    assertThat(locked.takenAt()).isBetween(now, client.now());
    backend.outbox().postpone(locked, past()).join();

    reopen(Samples.key(2), Samples.key(1));
    assertThat(client.readKept(record.id(), 0))
        .isEqualTo(new KeptReply.Opened(kept(record, 100), true));
    assertThat(takeEvents(bank))
        .extracting(Outbox.OwedEvent::event)
        .containsExactly(event(record, past()));
  }

  @Test
  protected void aDurableReadShowsARecordOrItsAbsence() {
    KeyRecord record = open(bank);
    assertThat(StoreClient.found(client.readDurably(record.id()))).isNull();

    client.put(record);

    assertThat(StoreClient.found(otherClient.readDurably(record.id()))).isEqualTo(record);
  }

  @Test
  protected void onlyAnUpstreamsDueEntriesAreTakenAndEachOnce() {
    List<RecordId> due = Stream.generate(() -> schedule(bank, past(), 0).id()).limit(20).toList();
    schedule(bank, now + HOUR_MILLIS, 0);
    schedule(mail, past(), 0);

    List<Agenda.Entry> taken = takeAtOnce(() -> backend.agenda().take(bank, 3, HOUR_MILLIS));

    assertThat(taken).extracting(Agenda.Entry::id).containsExactlyInAnyOrderElementsOf(due);
    long latest = client.now();
    assertThat(taken)
        .allSatisfy(
            entry -> {
              assertThat(entry.upstream()).isEqualTo(bank);
              assertThat(entry.leasedUntil() - HOUR_MILLIS).isBetween(now, latest);
            });
  }

  @Test
  protected void onlyAReceiversEventsAreTakenAndEachOnce() {
    List<Event> owed = Stream.generate(() -> owe(bank, now)).limit(20).toList();
    owe(mail, now);

    List<Outbox.OwedEvent> taken =
        takeAtOnce(() -> backend.outbox().take(receiver(bank), 3, HOUR_MILLIS));

    assertThat(taken).extracting(Outbox.OwedEvent::event).containsExactlyInAnyOrderElementsOf(owed);
  }

  @Test
  protected void whatWasTakenComesBackAfterItsLease() {
    RecordId id = schedule(bank, past(), 0).id();
    Event event = owe(bank, now);
    Agenda.Entry abandoned = backend.agenda().take(bank, 1, 20).join().get(0);
    assertThat(backend.outbox().take(receiver(bank), 1, 20).join()).hasSize(1);

    await().pollInterval(Duration.ofMillis(10)).until(() -> client.now() > abandoned.leasedUntil());
    Agenda.Entry again = takeEntries(bank).get(0);
    // Its first taker has no more say.
    backend.agenda().remove(abandoned).join();
    backend.agenda().postpone(again, past()).join();

    assertThat(takeEntries(bank)).extracting(Agenda.Entry::id).containsExactly(id);
    assertThat(
            await()
                .pollInterval(Duration.ofMillis(10))
                .until(() -> takeEvents(bank), taken -> !taken.isEmpty()))
        .extracting(Outbox.OwedEvent::event)
        .containsExactly(event);
  }

  @Test
  protected void anEntryThatWasScheduledOrWokenSinceItWasTakenIsLeftAlone() {
    KeyRecord rescheduled = schedule(bank, past(), 0);
    KeyRecord woken = schedule(bank, past(), 0);
    KeyRecord unscheduled = schedule(bank, past(), past());
    List<Agenda.Entry> taken = takeEntries(bank);
    write(rewrite(rescheduled).with(new SideWrite.Schedule(bank, past(), 0)));
    backend.agenda().wake(bank, List.of(woken.id())).join();
    write(rewrite(unscheduled).with(new SideWrite.Unschedule(bank)));

    for (Agenda.Entry entry : taken) {
      backend.agenda().remove(entry).join();
      long dueAt = entry.id().equals(unscheduled.id()) ? past() : now + WEEK_MILLIS;
      backend.agenda().postpone(entry, dueAt).join();
    }

    assertThat(taken).hasSize(3);
    assertThat(takeEntries(bank))
        .extracting(Agenda.Entry::id)
        .containsExactlyInAnyOrder(rescheduled.id(), woken.id());
    assertThat(entryCounts(bank).backlog()).isZero();
  }

  @Test
  protected void anEntryStaysInTheBacklogUntilItIsRemovedOrScheduledOtherwise() {
    RecordId id = schedule(bank, past(), now - WEEK_MILLIS).id();
    backend.agenda().postpone(takeEntries(bank).get(0), now + HOUR_MILLIS).join();
    assertThat(takeEntries(bank)).isEmpty();
    assertThat(entryCounts(bank).overdueMillis()).isZero();

    RecordId unlisted = recordKey(bank).id();
    backend.agenda().wake(bank, List.of(id, unlisted)).join();
    backend.agenda().wake(bank, List.of()).join();

    List<Agenda.Entry> woken = takeEntries(bank);
    assertThat(woken).extracting(Agenda.Entry::id).containsExactlyInAnyOrder(id, unlisted);
    assertThat(entryCounts(bank).backlog()).isOne();
    assertThat(entryCounts(bank).oldestAgeMillis()).isGreaterThanOrEqualTo(WEEK_MILLIS);

    woken.forEach(entry -> backend.agenda().remove(entry).join());
    write(rewrite(schedule(bank, past(), past())).with(new SideWrite.Schedule(bank, 2 * now, 0)));

    assertThat(entryCounts(bank)).isEqualTo(new Agenda.AgendaCounts(0, 0, 0));
  }

  @Test
  protected void theAgendaIsCountedByUpstream() {
    schedule(bank, now - 5_000, 0);
    schedule(bank, now + HOUR_MILLIS, now - 9_000);
    schedule(bank, now + HOUR_MILLIS, now - 1_000);
    schedule(mail, now - WEEK_MILLIS, now - WEEK_MILLIS);

    Agenda.AgendaCounts counts = entryCounts(bank);

    long passed = client.now() - now;
    assertThat(counts.backlog()).isEqualTo(2);
    assertThat(counts.oldestAgeMillis()).isBetween(9_000L, 9_000 + passed);
    assertThat(counts.overdueMillis()).isBetween(5_000L, 5_000 + passed);
  }

  @Test
  protected void anEventIsOwedUntilItIsRemovedAndAPostponementDoesNotBringItBack() {
    owe(bank, now - WEEK_MILLIS);
    Outbox.OwedEvent taken = takeEvents(bank).get(0);
    backend.outbox().postpone(taken, now + HOUR_MILLIS).join();
    assertThat(takeEvents(bank)).isEmpty();
    assertThat(eventCounts(bank).overdueMillis()).isZero();
    backend.outbox().postpone(taken, now - 5_000).join();
    Event later = owe(bank, now);

    Outbox.OutboxCounts counts = eventCounts(bank);

    long passed = client.now() - now;
    assertThat(counts.owed()).isEqualTo(2);
    assertThat(counts.oldestAgeMillis()).isBetween(WEEK_MILLIS, WEEK_MILLIS + passed);
    assertThat(counts.overdueMillis()).isBetween(5_000L, 5_000 + passed);

    backend.outbox().remove(taken).join();
    backend.outbox().postpone(taken, past()).join();

    assertThat(eventCounts(bank).owed()).isOne();
    assertThat(takeEvents(bank)).extracting(Outbox.OwedEvent::event).containsExactly(later);
  }

  @Test
  protected void oneWritesEventsAreOwedToEachReceiverAndTypeApart() {
    KeyRecord record = open(bank);
    Event completed = new Event(receiver(bank), EventType.COMPLETED, now, record);
    Event settled = new Event(receiver(bank), EventType.SETTLED, now, record);
    Event elsewhere = new Event(receiver(mail), EventType.SETTLED, now, record);
    write(
        Samples.create(record)
            .with(new SideWrite.Owe(completed))
            .with(new SideWrite.Owe(settled))
            .with(new SideWrite.Owe(elsewhere)));

    backend.outbox().remove(takeEvents(mail).get(0)).join();

    assertThat(eventCounts(mail)).isEqualTo(new Outbox.OutboxCounts(0, 0, 0));
    assertThat(takeEvents(bank))
        .extracting(Outbox.OwedEvent::event)
        .containsExactlyInAnyOrder(completed, settled);
  }

  /** Twelve rivals take three each, and then whatever they left is taken. */
  private static <T> List<T> takeAtOnce(Supplier<CompletableFuture<List<T>>> takeThree) {
    List<CompletableFuture<List<T>>> rivals = Stream.generate(takeThree).limit(12).toList();
    List<List<T>> shares = rivals.stream().map(CompletableFuture::join).toList();
    assertThat(shares).allSatisfy(share -> assertThat(share).hasSizeLessThanOrEqualTo(3));
    Stream<List<T>> rest =
        Stream.generate(() -> takeThree.get().join()).limit(20).takeWhile(some -> !some.isEmpty());
    return Stream.concat(shares.stream(), rest).flatMap(List::stream).toList();
  }

  private long past() {
    return now - 60_000;
  }

  private KeyRecord open(String upstream) {
    return Samples.unknown(recordKey(upstream), now);
  }

  private ConditionalWrite rewrite(KeyRecord record) {
    return Samples.replace(record, Samples.unknown(record.recordKey(), now));
  }

  private ConditionalWrite closing(ConditionalWrite write, Event event) {
    return write
        .with(new SideWrite.Discard())
        .with(new SideWrite.Unschedule(bank))
        .with(new SideWrite.Owe(event));
  }

  private KeyRecord schedule(String upstream, long dueAt, long backlogFrom) {
    KeyRecord record = open(upstream);
    write(Samples.create(record).with(new SideWrite.Schedule(upstream, dueAt, backlogFrom)));
    return record;
  }

  private Event owe(String upstream, long at) {
    Event event = event(open(upstream), at);
    write(Samples.create(event.record()).with(new SideWrite.Owe(event)));
    return event;
  }

  private void write(ConditionalWrite write) {
    assertThat(client.write(write)).isInstanceOf(StoreReply.Written.class);
  }

  private List<Agenda.Entry> takeEntries(String upstream) {
    return backend.agenda().take(upstream, 100, HOUR_MILLIS).join();
  }

  private List<Outbox.OwedEvent> takeEvents(String upstream) {
    return backend.outbox().take(receiver(upstream), 100, HOUR_MILLIS).join();
  }

  private Agenda.AgendaCounts entryCounts(String upstream) {
    return backend.agenda().count().join().getOrDefault(upstream, new Agenda.AgendaCounts(0, 0, 0));
  }

  private Outbox.OutboxCounts eventCounts(String upstream) {
    return backend
        .outbox()
        .count()
        .join()
        .getOrDefault(receiver(upstream), new Outbox.OutboxCounts(0, 0, 0));
  }
}
