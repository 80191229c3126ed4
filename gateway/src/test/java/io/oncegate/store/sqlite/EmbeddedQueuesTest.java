package io.oncegate.store.sqlite;

import static io.oncegate.store.SideWrites.withEverything;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.SideWrite;
import io.oncegate.store.KeptReply;
import io.oncegate.store.Samples;
import io.oncegate.store.SideWrites;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreReply;
import io.oncegate.store.codec.GoldenBackground;
import io.oncegate.store.codec.GoldenRecords;
import io.oncegate.store.queue.Agenda;
import io.oncegate.store.queue.Outbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kept requests, the agenda and the outbox in the embedded store's file. */
class EmbeddedQueuesTest extends EmbeddedFixture {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void anEarlierFileIsMigratedWithoutAnAlarmAndTakesSideWrites(int version) throws Exception {
    writeFileOfVersion(version);
    KeyRecord old = GoldenRecords.all().get("unknown");
    KeyRecord next = Samples.unknown(old.recordKey(), 1);

    write(open(Samples.key(1)), withEverything(Samples.replace(old, next), 1));

    StoreClient client = open(Samples.key(1));
    assertHoldsEverythingOf(client, next);
    assertThat(client.store().intactSince(old.id())).isZero();
  }

  @Test
  void aFileOfVersionFourStillGivesOutWhatItHolds() throws Exception {
    writeFileOfVersion(4);
    KeyRecord waiting = GoldenBackground.WAITING;
    clockShiftMillis = GoldenBackground.EVENT.at() - System.currentTimeMillis() + HOUR_MILLIS;

    StoreClient client = open(Samples.key(1));

    assertThat(client.get(waiting.id())).isEqualTo(waiting);
    assertThat(client.readKept(waiting.id(), 3))
        .isEqualTo(new KeptReply.Opened(GoldenBackground.REQUEST, false));
    assertThat(backend.agenda().count().join().get("bank").backlog()).isOne();
    assertThat(entries()).map(Agenda.Entry::id).containsExactly(waiting.id());
    assertThat(backend.outbox().take("a1b2", 9, 1).join())
        .map(Outbox.OwedEvent::event)
        .containsExactly(GoldenBackground.EVENT);
    assertThat(client.store().intactSince(waiting.id())).isPositive().isLessThan(client.now());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"INSERT ON kept", "INSERT ON agenda", "INSERT ON outbox", "UPDATE ON clock"})
  void aWriteThatFailsInAnyPartLeavesNothing(String part) throws Exception {
    StoreClient client = open(Samples.key(1));
    sql("CREATE TRIGGER fault BEFORE " + part + " BEGIN SELECT RAISE(ABORT, 'disk trouble'); END");

    assertThat(client.write(withEverything(Samples.claim(newClaim()), 1)))
        .isInstanceOf(StoreReply.Failed.class);

    for (String table : List.of("records", "kept", "agenda", "outbox")) {
      assertThat(sql("SELECT count(*) FROM " + table)).containsExactly("0");
    }
  }

  @Test
  void nothingIsGivenOutWhoseLeaseCouldNotBeWritten() throws Exception {
    StoreClient client = open(Samples.key(1));
    KeyRecord record = claimWithEverything(client);
    sql(
        "CREATE TRIGGER fault BEFORE UPDATE ON clock BEGIN SELECT RAISE(ABORT, 'disk trouble'); END");

    assertThatThrownBy(this::entries).hasMessageContaining("disk trouble");
    assertThatThrownBy(this::events).hasMessageContaining("failing");
    assertThat(client.readKept(record.id(), 0)).isInstanceOf(KeptReply.CallFailed.class);
    assertThat(client.get(record.id())).isEqualTo(record);

    sql("DROP TRIGGER fault");
    await().until(() -> backend.status().canClaim());
    assertHoldsEverythingOf(client, record);
  }

  @Test
  void aClosedStoreSaysSo() throws Exception {
    StoreClient client = open();
    backend.close();

    assertThatThrownBy(this::entries).hasMessageContaining("closed");
    assertThat(client.readKept(newClaim().id(), 0))
        .isEqualTo(new KeptReply.CallFailed("The embedded store is closed."));
  }

  @Test
  void aPollThatFindsNothingDueLeavesTheFilesAlone() throws Exception {
    StoreClient client = open(Samples.key(1));
    KeyRecord record = claimWithEverything(client);
    assertHoldsEverythingOf(client, record);
    byte[] log = Files.readAllBytes(Database.logOf(file()));

    assertThat(entries()).isEmpty();
    assertThat(events()).isEmpty();
    assertThat(client.readKept(record.id(), 0)).isInstanceOf(KeptReply.Opened.class);
    assertThat(backend.outbox().count().join()).containsOnlyKeys("bank");

    assertThat(Database.logOf(file())).hasBinaryContent(log);
    assertThat(new String(log, ISO_8859_1))
        .doesNotContain(SideWrites.CREDENTIAL, record.recordKey().key());
  }

  @Test
  void aTakeGoesStraightToWhatIsDueAndACountReadsNoEvent() throws Exception {
    open();

    assertThat(plan(SqliteAgenda.DUE))
        .containsExactly(
            "SEARCH agenda USING COVERING INDEX agenda_by_time (upstream=? AND due_at<?)");
    assertThat(plan(SqliteOutbox.DUE))
        .containsExactly("SEARCH outbox USING INDEX outbox_by_time (receiver=? AND due_at<?)");
    assertThat(plan(SqliteOutbox.COUNT))
        .containsExactly("SCAN outbox USING COVERING INDEX outbox_by_time");
  }

  @Test
  void aRescueCarriesEverythingButBringsNoDiscardedRequestBackFromABackup(@TempDir Path outside)
      throws Exception {
    StoreClient client = open(Samples.key(1));
    KeyRecord closed = newClaim();
    write(client, Samples.claim(closed).with(new SideWrite.Keep(SideWrites.kept(closed, 10))));
    Path backup = outside.resolve("backup.db");
    sql("VACUUM INTO '" + backup + "'");
    KeyRecord done = Samples.completed(closed.recordKey(), client.now() + HOUR_MILLIS);
    write(client, Samples.replace(closed, done).with(new SideWrite.Discard()));
    KeyRecord record = claimWithEverything(client);

    Files.move(backup, file(), StandardCopyOption.REPLACE_EXISTING);
    await().until(() -> backend.status().loss() != null);
    assertThat(backend.acceptLoss().join()).isTrue();

    client = open(Samples.key(1));
    assertHoldsEverythingOf(client, record);
    assertThat(client.readKept(closed.id(), 0)).isEqualTo(new KeptReply.NotKept());
  }

  @Test
  void theStoreIsIntactOnlyFromALossesAcceptanceAndRemembersThat() throws Exception {
    StoreClient client = open();
    KeyRecord record = client.put(newClaim());
    assertThat(client.store().intactSince(record.id())).isZero();

    sql("DELETE FROM records");
    await().until(() -> backend.status().loss() != null);
    assertThat(client.store().intactSince(record.id())).isEqualTo(Long.MAX_VALUE);
    client = open();
    assertThat(client.store().intactSince(record.id())).isEqualTo(Long.MAX_VALUE);

    clockShiftMillis = HOUR_MILLIS;
    long before = client.now();
    backend.acceptLoss().join();
    long accepted = client.store().intactSince(record.id());

    assertThat(accepted).isBetween(before, client.now());
    assertThat(open().store().intactSince(record.id())).isEqualTo(accepted);
  }

  @Test
  void underAllowLossItIsIntactFromEachDiscoveryAndARestartIsNone() throws Exception {
    allowLoss = true;
    pinnedId = "orders";
    long start = System.currentTimeMillis();
    StoreClient client = open();
    KeyRecord record = client.put(newClaim());
    long foundEmpty = client.store().intactSince(record.id());
    assertThat(foundEmpty).isBetween(start, client.now());

    clockShiftMillis = HOUR_MILLIS;
    assertThat(open().store().intactSince(record.id())).isEqualTo(foundEmpty);

    backend.close();
    sql("DELETE FROM records");
    client = open();
    assertThat(client.store().intactSince(record.id()))
        .isBetween(start + HOUR_MILLIS, client.now());

    client.put(record);
    clockShiftMillis = 2 * HOUR_MILLIS;
    sql("DELETE FROM records");
    client.put(newClaim());
    assertThat(client.store().intactSince(record.id()))
        .isBetween(start + 2 * HOUR_MILLIS, client.now());
  }

  private KeyRecord claimWithEverything(StoreClient client) {
    KeyRecord record = newClaim();
    write(client, withEverything(Samples.claim(record), 1));
    return record;
  }

  private static void write(StoreClient client, ConditionalWrite write) {
    assertThat(client.write(write)).isInstanceOf(StoreReply.Written.class);
  }

  /** Takes the record's entry and its event. */
  private void assertHoldsEverythingOf(StoreClient client, KeyRecord record) {
    assertThat(client.readKept(record.id(), 0))
        .isEqualTo(new KeptReply.Opened(SideWrites.kept(record, 100), false));
    assertThat(entries()).map(Agenda.Entry::id).containsExactly(record.id());
    assertThat(events()).map(Outbox.OwedEvent::event).containsExactly(SideWrites.event(record, 1));
  }

  private List<Agenda.Entry> entries() {
    return backend.agenda().take("bank", 9, HOUR_MILLIS).join();
  }

  private List<Outbox.OwedEvent> events() {
    return backend.outbox().take("bank", 9, HOUR_MILLIS).join();
  }

  private List<String> plan(String query) throws Exception {
    return sql("EXPLAIN QUERY PLAN " + query.replaceAll("\\?\\d?", "1"));
  }
}
