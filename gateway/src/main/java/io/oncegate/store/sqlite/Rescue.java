package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A new database that takes the place of a lost one, with every record that can still be read. */
final class Rescue {
  private static final Logger LOG = LoggerFactory.getLogger(Rescue.class);

  private static final int COLUMNS = 6;

  /** Bounds the log, which would otherwise grow as large as the database. */
  private static final int ROWS_PER_TRANSACTION = 50_000;

  private final DataDirectory directory;
  private final Path target;
  private final Database draft;

  Rescue(DataDirectory directory, StoreFacts facts) throws IOException, StoreException {
    this.directory = directory;
    this.target = directory.databaseFile();
    this.draft = new Database(target.resolveSibling("rescue.db"));
    discard();
    DataDirectory.createPrivately(draft.file());
    draft.prepare(found -> facts);
  }

  /**
   * Adds the records that the draft lacks, and says whether the source could be read to its end.
   * Rows are copied one by one, so that a damaged source gives up those before the damage.
   */
  boolean copyFrom(Connection source) throws SQLException {
    try (Connection copy = draft.connect();
        PreparedStatement insert =
            copy.prepareStatement("INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?, ?)")) {
      copy.setAutoCommit(false);
      boolean whole = true;
      try (Statement sql = source.createStatement();
          ResultSet row = sql.executeQuery("SELECT * FROM records")) {
        for (long copied = 1; row.next(); copied++) {
          for (int column = 1; column <= COLUMNS; column++) {
            insert.setObject(column, row.getObject(column));
          }
          insert.executeUpdate();
          if (copied % ROWS_PER_TRANSACTION == 0) {
            copy.commit();
          }
        }
      } catch (SQLException e) {
        if (!Database.isAboutContents(e)) {
          throw e;
        }
        whole = false;
      }
      copy.commit();
      return whole;
    }
  }

  /**
   * Clears the database's place, and returns where the file that stood there is now. A connection
   * whose file has been moved writes nothing to it when it closes.
   *
   * @param lost the files of the lost database, whose log would damage any other
   */
  @Nullable Path setAside(@Nullable FileWatch lost) throws IOException {
    Path aside = null;
    if (Files.exists(target)) {
      Path folder = target.resolveSibling("replaced-" + System.currentTimeMillis());
      DataDirectory.create(folder);
      aside = Files.move(target, folder.resolve(target.getFileName()));
      Path log = Database.logOf(target);
      if (Files.exists(log) && (lost == null || !lost.isLog(log))) {
        Files.move(log, Database.logOf(aside));
      }
    }
    for (Path file : filesOf(target)) {
      Files.deleteIfExists(file);
    }
    return aside;
  }

  /** Adds the records of a file that somebody put in the database's place. */
  void copyFrom(Path aside) {
    LOG.warn("What stood in the database's place is now {}. Delete it when you are done.", aside);
    try (Connection source = new Database(aside).connect()) {
      if (!copyFrom(source)) {
        LOG.warn("Not all records of {} could be read.", aside);
      }
    } catch (SQLException e) {
      LOG.warn("The records of {} could not be copied: {}", aside, e.getMessage());
    }
  }

  void discard() throws IOException {
    for (Path file : filesOf(draft.file())) {
      Files.deleteIfExists(file);
    }
  }

  void install() throws IOException {
    Files.move(draft.file(), target, StandardCopyOption.ATOMIC_MOVE);
    DataDirectory.flush(directory.path());
  }

  private static List<Path> filesOf(Path database) {
    return List.of(
        database,
        Database.logOf(database),
        database.resolveSibling(database.getFileName() + "-shm"));
  }
}
