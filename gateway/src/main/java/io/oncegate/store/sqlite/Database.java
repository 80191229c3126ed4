package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** The file, its schema, and the settings of every connection to it. */
record Database(Path file) {
  private static final int APPLICATION_ID = 0x4f6e6365;
  private static final int SCHEMA_VERSION = 1;
  private static final int BUSY_TIMEOUT_MILLIS = 5_000;

  /**
   * Ids are random, so each new key dirties a page of whatever is ordered by them. Rows are
   * therefore kept in order of arrival, and only the narrow index of ids is scattered.
   */
  private static final List<String> SCHEMA =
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
          "PRAGMA application_id = " + APPLICATION_ID,
          "PRAGMA user_version = " + SCHEMA_VERSION);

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

  /** Sets up an empty file or checks a used one. Returns the store's time at its last write. */
  long prepare() throws StoreException {
    try (Connection connection = connect();
        Statement sql = connection.createStatement()) {
      boolean empty = number(sql, "SELECT count(*) FROM sqlite_schema") == 0;
      if (!empty) {
        check(sql);
      }
      sql.execute("PRAGMA journal_mode = WAL");
      if (empty) {
        connection.setAutoCommit(false);
        for (String statement : SCHEMA) {
          sql.execute(statement);
        }
        connection.commit();
      }
      return number(sql, "SELECT max(millis) FROM clock");
    } catch (SQLException e) {
      throw new StoreException(
          "Cannot open "
              + file
              + ": "
              + e.getMessage()
              + ". Check the disk and the file's permissions. If the file is damaged, restore a backup: without its records, retries are sent again.",
          e);
    }
  }

  private void check(Statement sql) throws SQLException, StoreException {
    if (number(sql, "PRAGMA application_id") != APPLICATION_ID) {
      throw new StoreException(
          file + " belongs to another program. Choose another store.path.", null);
    }
    long version = number(sql, "PRAGMA user_version");
    if (version != SCHEMA_VERSION) {
      throw new StoreException(
          "%s has schema version %d, and this Oncegate knows version %d. Upgrade Oncegate."
              .formatted(file, version, SCHEMA_VERSION),
          null);
    }
  }

  private static long number(Statement sql, String query) throws SQLException {
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }
}
