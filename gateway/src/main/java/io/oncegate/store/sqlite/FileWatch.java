package io.oncegate.store.sqlite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the files that one connection has open are still those that the next start would
 * read. SQLite itself goes on writing to a deleted file, and answers from its cache and its log for
 * one that was overwritten.
 */
final class FileWatch {
  enum FileChange {
    GONE("The embedded store's database was deleted, moved or replaced while it was in use."),
    LOG_GONE("The embedded store's log was deleted, moved or replaced while it was in use."),
    OVERWRITTEN("The embedded store's files were overwritten while they were in use.");

    final String finding;

    FileChange(String finding) {
      this.finding = finding;
    }
  }

  private final Database database;
  private final Path logFile;
  private final String storeId;
  private volatile FileStamp main;
  private volatile FileStamp log;
  private Database.Checkpoint checkpoint;
  private long markAtLastLook;

  /** The connection must have read something, so that the log exists. */
  FileWatch(Database database, StoreFacts facts) throws IOException, SQLException {
    this.database = database;
    this.logFile = Database.logOf(database.file().toRealPath());
    this.storeId = facts.identity().id();
    this.main = FileStamp.existing(database.file());
    this.log = FileStamp.existing(logFile);
    this.checkpoint = database.lastCheckpoint(storeId);
    this.markAtLastLook = facts.mark();
  }

  /**
   * Call it between transactions. {@code mark} is that of the last one that is known to be whole.
   */
  @Nullable FileChange look(RecordTable table, long mark) throws IOException, SQLException {
    FileStamp logNow = FileStamp.of(logFile);
    FileStamp mainNow = FileStamp.of(database.file());
    if (mainNow == null || !main.isSameFile(mainNow)) {
      return FileChange.GONE;
    }
    if (logNow == null || !log.isSameFile(logNow)) {
      return FileChange.LOG_GONE;
    }
    boolean logShrank = logNow.size() < log.size();
    if (logShrank || !mainNow.equals(main)) {
      // A checkpoint, whoever makes it, moves the main file forwards to a state that the connection
      // has seen, and shortens the log only once all of that is in the main file.
      Database.Checkpoint found = database.lastCheckpoint(storeId);
      if (found.mark() < (logShrank ? markAtLastLook : checkpoint.mark())
          || found.mark() > mark + 1
          || found.schemaChanges() < checkpoint.schemaChanges()
          || found.schemaChanges() > table.schemaChanges()) {
        return FileChange.OVERWRITTEN;
      }
      checkpoint = found;
    }
    main = mainNow;
    log = logNow;
    markAtLastLook = mark;
    return null;
  }

  /** Whether a new connection would open the same files. Any thread may ask. */
  boolean inPlace() throws IOException {
    return main.isSameFile(FileStamp.of(database.file())) && isLog(logFile);
  }

  /** Whether the file is the log that the connection has open. */
  boolean isLog(Path file) throws IOException {
    return log.isSameFile(FileStamp.of(file));
  }
}
