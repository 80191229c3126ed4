package io.oncegate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.record.AuditEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.StoreClient;
import io.oncegate.store.Verdicts;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A rescue that is interrupted between its steps, or whose source is damaged. */
class RescueTest extends EmbeddedFixture {
  enum Stop {
    BEFORE_SETTING_ASIDE,
    BEFORE_INSTALLING,
    WITH_BOTH_NAMES
  }

  @TempDir Path other;

  private KeyRecord own;
  private KeyRecord foreign;
  private DataDirectory locked;
  private RecordTable old;
  private StoreFacts facts;
  private FileWatch watch;
  private Rescue rescue;

  @BeforeEach
  void openTheDatabaseAndKeepAnotherAtHand() throws Exception {
    Path data = directory;
    directory = other;
    foreign = Verdicts.put(open(), System.currentTimeMillis() - 1);
    directory = data;
    own = Verdicts.put(open(), System.currentTimeMillis());
    backend.close();
    backend = null;

    locked = DataDirectory.lock(directory);
    old = RecordTable.open(new Database(file()));
    facts = old.beginWriting().withLoss("Lost.", 1);
    old.rollBack();
    watch = new FileWatch(new Database(file()), facts);
    rescue = new Rescue(locked, FileWatch.FileChange.GONE);
  }

  @AfterEach
  void release() throws SQLException {
    old.close();
    locked.close();
  }

  @ParameterizedTest
  @EnumSource
  void theNextStartEndsARescueThatWasStopped(Stop stop) throws Exception {
    Files.delete(file());
    putTheOtherInPlace();
    rescue.copyOut(old, watch, facts);
    old.close();
    switch (stop) {
      case BEFORE_SETTING_ASIDE -> Files.move(directory.resolve("replacing/records.db"), file());
      case BEFORE_INSTALLING -> assertThat(file()).doesNotExist();
      case WITH_BOTH_NAMES -> {
        rescue.install();
        Files.createLink(directory.resolve("rescued.db"), file());
      }
    }

    assertBothRecordsAreThereAndTheOtherFileIsKept();
  }

  @Test
  void aFileThatArrivesJustBeforeTheInstallIsMergedByTheRetry() throws Exception {
    Files.delete(file());
    rescue.copyOut(old, watch, facts);
    assertThat(rescue.allowsOldConnection()).isFalse();
    old.close();
    putTheOtherInPlace();

    assertThatThrownBy(rescue::install).isInstanceOf(FileAlreadyExistsException.class);
    assertThat(file()).hasSameBinaryContentAs(other.resolve("records.db"));
    rescue.copyOut(null, null, facts);
    rescue.install();

    assertBothRecordsAreThereAndTheOtherFileIsKept();
  }

  @Test
  void aCopyWhoseLogCannotBeEmptiedIsNotInstalled() throws Exception {
    Files.delete(file());
    rescue.copyOut(old, watch, facts);

    try (Connection holder = new Database(directory.resolve("rescued.db")).connect();
        Statement sql = holder.createStatement()) {
      sql.execute("UPDATE clock SET millis = millis + 1");
      assertThatThrownBy(rescue::install).isInstanceOf(SQLException.class);
    }

    assertThat(file()).doesNotExist();
    assertThat(restart().get(own.id())).isEqualTo(own);
  }

  @Test
  void aLogThatIsCutShortIsDamageAlsoWhenItsPagesAreNotCached() throws Exception {
    try (Statement sql = old.connection().createStatement()) {
      sql.execute("INSERT INTO records VALUES (x'01', 1, 'bank', NULL, 1, zeroblob(100000))");
      old.connection().commit();
      sql.execute("PRAGMA shrink_memory");
    }
    Files.write(Database.logOf(file()), new byte[0]);

    rescue = new Rescue(locked, FileWatch.FileChange.OVERWRITTEN);
    rescue.copyOut(old, watch, facts);
    old.close();
    rescue.install();

    assertThat(restart().get(own.id())).isEqualTo(own);
  }

  private void putTheOtherInPlace() throws Exception {
    Files.copy(other.resolve("records.db"), file());
  }

  private StoreClient restart() throws Exception {
    release();
    return open();
  }

  private void assertBothRecordsAreThereAndTheOtherFileIsKept() throws Exception {
    StoreClient client = restart();
    assertThat(client.get(own.id())).isEqualTo(own);
    assertThat(client.get(foreign.id())).isEqualTo(foreign);
    assertThat(Verdicts.of(backend, "bank"))
        .map(AuditEntry::recordKey)
        .containsExactly(own.recordKey(), foreign.recordKey());
    assertThat(backend.status().loss()).isEqualTo("Lost.");
    assertThat(directory.resolve("rescued.db")).doesNotExist();
    try (Stream<Path> files = Files.list(directory)) {
      assertThat(files.filter(Files::isDirectory))
          .singleElement()
          .satisfies(
              kept ->
                  assertThat(kept.resolve("records.db"))
                      .hasSameBinaryContentAs(other.resolve("records.db")));
    }
  }
}
