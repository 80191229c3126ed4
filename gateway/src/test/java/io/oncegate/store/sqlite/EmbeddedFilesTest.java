package io.oncegate.store.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.core.record.KeyRecord;
import io.oncegate.store.OpenIndex;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreClient;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.codec.GoldenRecords;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedFilesTest extends EmbeddedFixture {
  @Test
  void onlyTheOwnerCanReadWhatTheStoreCreates() throws Exception {
    directory = directory.resolve("new/data");

    open().put(newClaim());

    assertThat(Files.getPosixFilePermissions(directory))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    assertThat(directory.toFile().list())
        .containsExactlyInAnyOrder("lock", "records.db", "records.db-wal", "records.db-shm");
    for (File file : directory.toFile().listFiles()) {
      assertThat(Files.getPosixFilePermissions(file.toPath()))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
  }

  @Test
  void everyConnectionWaitsForTheDisk() throws Exception {
    open();

    assertThat(sql("PRAGMA journal_mode")).containsExactly("wal");
    assertThat(sql("PRAGMA synchronous")).as("FULL").containsExactly("2");
  }

  @Test
  void aPathMayHoldCharactersThatAUrlGivesMeaningTo() throws Exception {
    directory = directory.resolve("my data?mode=memory#100%25");
    KeyRecord record = open().put(newClaim());

    assertThat(open().get(record.id())).isEqualTo(record);
    assertThat(file()).isNotEmptyFile();
  }

  @Test
  void aDirectoryInUseIsRefusedUnderAnyNameUntilItsHolderCloses(@TempDir Path elsewhere)
      throws Exception {
    open();
    Path link = Files.createSymbolicLink(elsewhere.resolve("link"), directory);

    assertThatThrownBy(() -> another(link))
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("Another Oncegate", "store.path");

    backend.close();
    backend = another(link);
    assertThat(backend.status().canClaim()).isTrue();
  }

  @Test
  void aPathThatIsOrLiesUnderAFileIsRefused() throws Exception {
    Path file = Files.writeString(directory.resolve("notes.txt"), "keep me");

    for (Path path : List.of(file, file.resolve("data"))) {
      assertThatThrownBy(() -> another(path))
          .isInstanceOf(StoreException.class)
          .hasMessageContainingAll(path.toString(), "store.path")
          .hasMessageFindingMatch("[Nn]ot a directory");
    }
    assertThat(file).hasContent("keep me");
  }

  @Test
  void aDamagedFileIsRefusedAndLeftAsItIs() throws Exception {
    String text = "not a database, but long enough to have been one ".repeat(100);
    Files.writeString(file(), text);

    assertThatThrownBy(this::open)
        .isInstanceOf(StoreException.class)
        .hasMessageContainingAll("records.db", "not a database", "backup");
    assertThat(file()).hasContent(text);
  }

  @Test
  void anotherProgramsDatabaseIsRefusedAndLeftAsItIs() throws Exception {
    Files.createFile(file());
    sql("CREATE TABLE records (title TEXT)");
    byte[] before = Files.readAllBytes(file());

    assertThatThrownBy(this::open).hasMessageContaining("another program");
    assertThat(file()).hasBinaryContent(before);
  }

  @Test
  void aLaterSchemaIsRefusedWithoutKeepingTheLock() throws Exception {
    KeyRecord record = open().put(newClaim());
    sql("PRAGMA user_version = 5");

    assertThatThrownBy(this::open).hasMessageContainingAll("version 4", "Upgrade");

    sql("PRAGMA user_version = 4");
    assertThat(open().get(record.id())).isEqualTo(record);
  }

  @Test
  void aFileOfSchemaVersionOneStillOpensAndTakesWrites() throws Exception {
    writeFileOfVersion(1);

    StoreClient client = open(Samples.key(1));

    assertThat(
            client.index().list(new OpenIndex.OpenQuery("bank", null, Long.MAX_VALUE, 10)).join())
        .extracting(entry -> entry.id().low())
        .containsExactly(3L, 4L, 1L, 2L);
    for (KeyRecord record : GoldenRecords.all().values()) {
      assertThat(client.get(record.id())).isEqualTo(record);
      assertThat(client.write(Samples.replace(record, Samples.unknown(record.recordKey(), 1))))
          .isInstanceOf(StoreReply.Written.class);
    }
  }

  @Test
  void listingAndCountingReadOnlyTheIndexOfOpenRecords() throws Exception {
    open();

    assertThat(sql("EXPLAIN QUERY PLAN " + SqliteOpenIndex.LIST.replaceAll("\\?\\d", "1")))
        .singleElement()
        .asString()
        .contains("SEARCH records USING COVERING INDEX open_records", "(unknown_from,id)>");
    assertThat(sql("EXPLAIN QUERY PLAN " + SqliteOpenIndex.COUNT.replaceAll("\\?\\d", "1")).get(0))
        .contains("COVERING INDEX open_records");
  }
}
