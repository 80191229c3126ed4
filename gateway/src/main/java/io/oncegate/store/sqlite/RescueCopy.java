package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/**
 * A database that rescued records are copied into. It is written with a rollback journal: a log
 * would need the room twice, and SQLite reports no error if it closes without having emptied one.
 */
record RescueCopy(Path file) {
  private static final Logger LOG = LoggerFactory.getLogger(RescueCopy.class);

  /** How the rows of one table are read from a source and added to the copy. */
  private record TableCopy(String name, String select, String add) {}

  private static final TableCopy RECORDS =
      new TableCopy(
          "records",
          "SELECT * FROM records",
          "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?, ?)");

  /** Two files may have given one number of arrival to different entries. */
  private static final TableCopy AUDIT =
      new TableCopy(
          "audit",
          "SELECT at, entry FROM audit ORDER BY arrival",
          """
          INSERT INTO audit (at, entry) SELECT ?1, ?2
          WHERE NOT EXISTS (SELECT 1 FROM audit WHERE at = ?1 AND entry = ?2)""");

  /** Only beside the same revision, since a backup has requests that were discarded after it. */
  private static final TableCopy KEPT =
      new TableCopy(
          "kept",
          "SELECT id, request, revision FROM kept CROSS JOIN records USING (id)",
          """
          INSERT OR IGNORE INTO kept SELECT ?1, ?2
          WHERE EXISTS (SELECT 1 FROM records WHERE id = ?1 AND revision = ?3)""");

  private static final TableCopy AGENDA =
      new TableCopy(
          "agenda", "SELECT * FROM agenda", "INSERT OR IGNORE INTO agenda VALUES (?, ?, ?, ?, ?)");
  private static final TableCopy OUTBOX =
      new TableCopy(
          "outbox",
          "SELECT * FROM outbox",
          "INSERT OR IGNORE INTO outbox VALUES (?, ?, ?, ?, ?, ?)");

  /** Starts it afresh, without records. */
  void create(StoreFacts facts) throws IOException, StoreException {
    delete();
    DataDirectory.createPrivately(file);
    new Database(file).prepare(found -> facts);
  }

  /** Adds the rows that it lacks, and says whether the source could be read to its end. */
  boolean copyFrom(Connection source) throws SQLException {
    try (Connection copy = connectWithoutLog()) {
      copy.setAutoCommit(false);
      boolean whole = copyRows(source, RECORDS, copy);
      for (TableCopy table : List.of(AUDIT, KEPT, AGENDA, OUTBOX)) {
        whole &= lacks(source, table) || copyRows(source, table, copy);
      }
      copy.commit();
      return whole;
    }
  }

  /** Rows are copied one by one, so that a damaged source gives up those before the damage. */
  private static boolean copyRows(Connection source, TableCopy table, Connection copy)
      throws SQLException {
    try (Statement sql = source.createStatement();
        ResultSet row = sql.executeQuery(table.select());
        PreparedStatement insert = copy.prepareStatement(table.add())) {
      int columns = row.getMetaData().getColumnCount();
      while (row.next()) {
        for (int column = 1; column <= columns; column++) {
          insert.setObject(column, row.getObject(column));
        }
        insert.executeUpdate();
      }
      return true;
    } catch (SQLException e) {
      if (!isDamage(e)) {
        throw e;
      }
      return false;
    }
  }

  /** As a backup of an earlier schema does. */
  private static boolean lacks(Connection source, TableCopy table) {
    try (Statement sql = source.createStatement()) {
      return Database.number(
              sql, "SELECT count(*) FROM sqlite_schema WHERE name = '" + table.name() + "'")
          == 0;
    } catch (SQLException e) {
      // The copying meets the same error, and judges it.
      return false;
    }
  }

  /** Adds what it can of a file that may be anything. Only a full disk is worth another try. */
  void merge(Path other) throws SQLException {
    try (Connection source = new Database(other).connect()) {
      if (!copyFrom(source)) {
        LOG.warn("Not all records of {} could be read.", other);
      }
    } catch (SQLException e) {
      if (e.getErrorCode() == SQLiteErrorCode.SQLITE_FULL.code) {
        throw e;
      }
      LOG.warn("The records of {} could not be copied: {}", other, e.getMessage());
    }
  }

  /** Makes it one file that can be renamed, and then be opened as the store's database. */
  void seal() throws SQLException, IOException {
    try (Connection copy = connectWithoutLog();
        Statement sql = copy.createStatement()) {
      sql.execute("PRAGMA journal_mode = WAL");
    }
    FileStamp log = FileStamp.of(Database.logOf(file));
    if (log != null && log.size() > 0) {
      throw new IOException("The log of " + file + " is not empty.");
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(file);
    Database.deleteSideFiles(file);
  }

  private Connection connectWithoutLog() throws SQLException {
    Connection connection = new Database(file).connect();
    try (Statement sql = connection.createStatement()) {
      sql.execute("PRAGMA journal_mode = DELETE");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** A short read is of a page that was cut off the log, so no later try would get further. */
  private static boolean isDamage(SQLException e) {
    return Database.isAboutContents(e)
        || (e instanceof SQLiteException failure
            && failure.getResultCode() == SQLiteErrorCode.SQLITE_IOERR_SHORT_READ);
  }
}
