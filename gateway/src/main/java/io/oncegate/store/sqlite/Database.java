package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** The file, its schema, and the settings of every connection to it. */
record Database(Path file) {
  private static final int APPLICATION_ID = 0x4f6e6365;
  private static final int SCHEMA_VERSION = 4;
  private static final int BUSY_TIMEOUT_MILLIS = 5_000;

  /**
   * Ids are random, so each new key dirties a page of whatever is ordered by them. Rows are
   * therefore kept in order of arrival, and only the narrow index of ids is scattered.
   */
  private static final List<String> VERSION_1 =
      List.of(
          """
          CREATE TABLE records (
            id BLOB NOT NULL UNIQUE,
            revision INTEGER NOT NULL,
            upstream TEXT,
            unknown_from INTEGER,
            expires_at INTEGER,
            record BLOB NOT NULL
          ) STRICT""",
          "CREATE INDEX open_records ON records (unknown_from, id, upstream) WHERE unknown_from IS NOT NULL",
          "CREATE INDEX closed_records ON records (expires_at) WHERE expires_at IS NOT NULL",
          "CREATE TABLE clock (millis INTEGER NOT NULL) STRICT",
          "INSERT INTO clock VALUES (0)",
          "PRAGMA application_id = " + APPLICATION_ID);

  /**
   * The new version number shuts out programs that know only the first, since they would send new
   * keys in spite of a loss. The gateway clears the trigger's flag in each transaction of its own,
   * so only another program's deletions leave it set.
   */
  private static final List<String> VERSION_2 =
      List.of(
          """
          CREATE TABLE identity (
            id TEXT NOT NULL,
            earlier_ids TEXT NOT NULL,
            inherited INTEGER NOT NULL,
            since INTEGER NOT NULL,
            loss TEXT
          ) STRICT""",
          "ALTER TABLE clock ADD COLUMN mark INTEGER NOT NULL DEFAULT 0",
          "ALTER TABLE clock ADD COLUMN rows_deleted INTEGER NOT NULL DEFAULT 0",
          """
          CREATE TRIGGER notice_deletion AFTER DELETE ON records
          WHEN old.expires_at IS NULL OR old.expires_at > (SELECT millis FROM clock)
          BEGIN UPDATE clock SET rows_deleted = 1; END""",
          "PRAGMA user_version = 2");

  /** The audit log. Entries of one millisecond are in their order of arrival. */
  private static final List<String> VERSION_3 =
      List.of(
          """
          CREATE TABLE audit (
            arrival INTEGER PRIMARY KEY,
            at INTEGER NOT NULL,
            entry BLOB NOT NULL
          ) STRICT""",
          "CREATE INDEX audit_by_time ON audit (at)",
          "PRAGMA user_version = 3");

  /**
   * Kept requests, the agenda and the outbox. They are tables of their own, since every renewal
   * rewrites a record's row.
   */
  private static final List<String> VERSION_4 =
      List.of(
          "CREATE TABLE kept (id BLOB NOT NULL UNIQUE, request BLOB NOT NULL) STRICT",
          """
          CREATE TABLE agenda (
            upstream TEXT NOT NULL,
            id BLOB NOT NULL,
            due_at INTEGER NOT NULL,
            backlog_from INTEGER NOT NULL,
            taken INTEGER NOT NULL,
            PRIMARY KEY (upstream, id)
          ) STRICT, WITHOUT ROWID""",
          "CREATE INDEX agenda_by_time ON agenda (upstream, due_at)",
          """
          CREATE TABLE outbox (
            receiver TEXT NOT NULL,
            id TEXT NOT NULL,
            record_id BLOB NOT NULL,
            at INTEGER NOT NULL,
            due_at INTEGER NOT NULL,
            event BLOB NOT NULL,
            UNIQUE (receiver, id)
          ) STRICT""",
          "CREATE INDEX outbox_by_time ON outbox (receiver, due_at, at)",
          "ALTER TABLE identity ADD COLUMN intact_since INTEGER NOT NULL DEFAULT 0",
          "PRAGMA user_version = 4");

  /**
   * A file as it was found.
   *
   * @param facts null if it has no id yet
   * @param millis the store's time at its last write
   * @param isBackup whether VACUUM INTO made it, which leaves a copy without a log
   */
  record Contents(@Nullable StoreFacts facts, boolean hasRecords, long millis, boolean isBackup) {}

  /** Decides what a file is to say about itself. */
  interface Amendment {
    StoreFacts apply(Contents found) throws StoreException;
  }

  /**
   * How far the main file has come, without its log. A number that it does not hold is -1.
   *
   * @param schemaChanges SQLite's own count, which is higher in a backup than in its source
   */
  record Checkpoint(long mark, long schemaChanges) {}

  static Path logOf(Path file) {
    return file.resolveSibling(file.getFileName() + "-wal");
  }

  static void deleteSideFiles(Path file) throws IOException {
    for (String suffix : List.of("-wal", "-shm", "-journal")) {
      Files.deleteIfExists(file.resolveSibling(file.getFileName() + suffix));
    }
  }

  /** Never creates the file: one that has vanished must not come back empty. */
  Connection connect() throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.resetOpenMode(SQLiteOpenMode.CREATE);
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.enableFullSync(true);
    config.setTempStore(SQLiteConfig.TempStore.MEMORY);
    config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
    config.setGetGeneratedKeys(false);
    // As a URI, so that a question mark in the path is not read as the start of options.
    return config.createConnection("jdbc:sqlite:" + file.toUri());
  }

  /** Sets up an empty file or upgrades a used one. An amendment that throws leaves it as it was. */
  StoreFacts prepare(Amendment amendment) throws StoreException {
    try (Connection connection = connect();
        Statement sql = connection.createStatement()) {
      long version = number(sql, "SELECT count(*) FROM sqlite_schema") == 0 ? 0 : version(sql);
      if (version == 0) {
        sql.execute("PRAGMA journal_mode = WAL");
      }
      boolean isBackup = number(sql, "SELECT journal_mode <> 'wal' FROM pragma_journal_mode") == 1;
      sql.execute("BEGIN IMMEDIATE");
      for (List<String> step :
          List.of(VERSION_1, VERSION_2, VERSION_3, VERSION_4)
              .subList((int) version, SCHEMA_VERSION)) {
        for (String statement : step) {
          sql.execute(statement);
        }
      }
      StoreFacts stored;
      try (ResultSet row = sql.executeQuery(StoreFacts.SELECT)) {
        stored = StoreFacts.of(row);
      }
      StoreFacts facts =
          amendment.apply(
              new Contents(
                  stored,
                  number(sql, "SELECT EXISTS (SELECT 1 FROM records)") == 1,
                  number(sql, "SELECT max(millis) FROM clock"),
                  isBackup));
      if (!facts.equals(stored)) {
        facts.write(connection);
      }
      sql.execute("COMMIT");
      // Only now, so that a crash cannot make a backup look like the file that was in use.
      sql.execute("PRAGMA journal_mode = WAL");
      return facts;
    } catch (SQLException e) {
      throw new StoreException(
          "Cannot open "
              + file
              + ": "
              + e.getMessage()
              + ". Check the disk and the file's permissions. If the file is damaged, restore a backup.",
          e);
    }
  }

  /**
   * Reads through SQLite, because closing a descriptor of our own would drop the locks of every
   * connection in this process.
   */
  Checkpoint lastCheckpoint(String storeId) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    long schemaChanges = -1;
    try (Connection connection =
            config.createConnection("jdbc:sqlite:" + file.toUri() + "?immutable=1");
        Statement sql = connection.createStatement()) {
      // Tolerates a file that is shorter than its header says, as it is during a checkpoint.
      sql.execute("PRAGMA writable_schema = ON");
      schemaChanges = number(sql, "PRAGMA schema_version");
      try (ResultSet row = sql.executeQuery(StoreFacts.SELECT)) {
        StoreFacts facts = StoreFacts.of(row);
        long mark = facts != null && facts.identity().id().equals(storeId) ? facts.mark() : -1;
        return new Checkpoint(mark, schemaChanges);
      }
    } catch (SQLException e) {
      if (!isAboutContents(e)) {
        throw e;
      }
      return new Checkpoint(-1, schemaChanges);
    }
  }

  /** Whether the file was read and is not what was expected, as opposed to a failure to read it. */
  static boolean isAboutContents(SQLException e) {
    return Stream.of(
            SQLiteErrorCode.SQLITE_ERROR,
            SQLiteErrorCode.SQLITE_CORRUPT,
            SQLiteErrorCode.SQLITE_NOTADB)
        .anyMatch(known -> known.code == e.getErrorCode());
  }

  private long version(Statement sql) throws SQLException, StoreException {
    if (number(sql, "PRAGMA application_id") != APPLICATION_ID) {
      throw new StoreException(
          file + " belongs to another program. Choose another store.path.", null);
    }
    long version = number(sql, "PRAGMA user_version");
    if (version < 1 || version > SCHEMA_VERSION) {
      throw new StoreException(
          "%s has schema version %d, and this Oncegate knows version %d. Upgrade Oncegate."
              .formatted(file, version, SCHEMA_VERSION),
          null);
    }
    return version;
  }

  static long number(Statement sql, String query) throws SQLException {
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}
