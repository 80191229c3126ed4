package io.oncegate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.VerdictType;
import io.oncegate.store.AuditLog.AuditGap;
import io.oncegate.store.AuditLog.AuditPage;
import io.oncegate.store.AuditLog.AuditQuery;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreReply;
import io.oncegate.store.Verdicts;
import io.oncegate.store.codec.GoldenEntries;
import io.oncegate.store.codec.GoldenRecords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The audit log in the embedded store's file. */
class EmbeddedAuditTest extends EmbeddedFixture {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anEarlierFileIsMigratedWholeWithoutAnAlarmAndKeepsALogFromThenOn(int version)
      throws Exception {
    writeFileOfVersion(version);
    pinnedId = "orders";

    StoreClient client = open(Samples.key(1));

    GoldenRecords.all().values().forEach(old -> assertThat(client.get(old.id())).isEqualTo(old));
    ConditionalWrite verdict = Verdicts.resolve(GoldenRecords.all().get("unknown"), client.now());
    assertThat(client.write(verdict)).isInstanceOf(StoreReply.Written.class);
    open(Samples.key(1));
    assertThat(Verdicts.of(backend, "bank")).containsExactly(verdict.audit());
    assertThat(backend.status().loss()).isNull();
    assertThat(sql("PRAGMA user_version")).containsExactly("4");
  }

  @Test
  void aMigrationIsUndoneIfTheStartIsRefused() throws Exception {
    writeFileOfVersion(2);
    pinnedId = "another";

    assertThatThrownBy(this::open).hasMessageContaining("store.id");

    assertThat(sql("PRAGMA user_version")).containsExactly("2");
  }

  @Test
  void aFileOfVersionThreeStillShowsItsLog() throws Exception {
    writeFileOfVersion(3);

    open(Samples.key(1));

    assertThat(Verdicts.all(backend.audit(), AuditQuery.all(3))).isEqualTo(GoldenEntries.all());
  }

  /** It has the store's id and mark, and differs only in its schema. */
  @Test
  void aBackupFromJustBeforeTheMigrationThatIsRestoredInPlaceIsMigratedAgain(@TempDir Path outside)
      throws Exception {
    writeFileOfVersion(2);
    Path backup = Files.copy(file(), outside.resolve("records.db"));
    StoreClient client = open(Samples.key(1));
    ConditionalWrite verdict = Verdicts.resolve(GoldenRecords.all().get("unknown"), client.now());

    sql("restore from " + backup);

    await().until(() -> client.write(verdict) instanceof StoreReply.Written);
    assertThat(Verdicts.of(backend, "bank")).containsExactly(verdict.audit());
    assertThat(backend.status().loss()).contains("restored");
  }

  @ParameterizedTest
  @ValueSource(strings = {"INSERT ON audit", "UPDATE ON records", "UPDATE ON clock"})
  void aVerdictThatFailsInAnyPartLeavesNothing(String part) throws Exception {
    StoreClient client = open();
    KeyRecord held = client.put(newClaim());
    sql("CREATE TRIGGER fault BEFORE " + part + " BEGIN SELECT RAISE(ABORT, 'disk trouble'); END");

    assertThat(client.write(Verdicts.resolve(held, client.now())))
        .isInstanceOf(StoreReply.Failed.class);

    assertThat(client.get(held.id())).isEqualTo(held);
    assertThat(sql("SELECT count(*) FROM audit")).containsExactly("0");
  }

  @Test
  void aNearlyFullDiskTakesAVerdictAndItsEntry() throws Exception {
    StoreClient client = open();
    ConditionalWrite verdict = Verdicts.resolve(client.put(newClaim()), client.now());
    freeDiskBytes = () -> Committer.DISK_RESERVE_BYTES - 1;
    await().until(() -> !backend.status().canClaim());

    assertThat(client.write(verdict)).isInstanceOf(StoreReply.Written.class);
    assertThat(Verdicts.of(backend, "bank")).containsExactly(verdict.audit());
  }

  @Test
  void expiredEntriesLeaveTheFileAndThatIsNoLoss() throws Exception {
    StoreClient client = open();
    long now = client.now();
    Stream.generate(() -> Verdicts.entry(Samples.recordKey("bank"), VerdictType.RELEASE, now))
        .limit(300)
        .map(entry -> client.startWrite(Verdicts.create(entry)))
        .toList()
        .forEach(CompletableFuture::join);
    KeyRecord later = Verdicts.put(client, now + 2 * HOUR_MILLIS);

    clockShiftMillis = AuditEntry.RETENTION_MILLIS + HOUR_MILLIS;

    await().until(() -> sql("SELECT count(*) FROM audit").equals(List.of("1")));
    open();
    assertThat(Verdicts.of(backend, "bank"))
        .map(AuditEntry::recordKey)
        .containsExactly(later.recordKey());
    assertThat(backend.status().loss()).isNull();
  }

  @Test
  void aDamagedEntryIsReportedBesideTheOthers() throws Exception {
    StoreClient client = open();
    long now = client.now();
    Verdicts.put(client, now);
    Verdicts.put(client, now + 1);
    Verdicts.put(client, now + 2);
    sql(
        "UPDATE audit SET entry = substr(entry, 1, 20 * (at - "
            + now
            + ")) WHERE at < "
            + (now + 2));

    AuditPage page = backend.audit().read(AuditQuery.all(10)).join();

    assertThat(page.entries()).map(AuditEntry::at).containsExactly(now + 2);
    assertThat(page.unreadable()).map(AuditGap::count).containsExactly(2);
  }

  @Test
  void aPageBeginsAtItsCursorAndNeedsNoSorting() throws Exception {
    open();

    assertThat(sql("EXPLAIN QUERY PLAN " + SqliteAuditSource.OLDER.replaceAll("\\?\\d", "1")))
        .singleElement()
        .asString()
        .contains("SEARCH audit USING INDEX audit_by_time (at>? AND at<?)");
  }
}
