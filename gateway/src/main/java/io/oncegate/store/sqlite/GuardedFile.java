package io.oncegate.store.sqlite;

import io.oncegate.store.CommonSettings;
import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/**
 * The database, with a check around every transaction that writes: the next start must find all
 * that was confirmed. Only {@link #facts} and {@link #query} are for other threads than the
 * committer's.
 */
final class GuardedFile implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedFile.class);

  /** A rescue waits until the file has been left alone for this long, so that a copy can end. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long RESCUE_RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final String RESTORED =
      "The embedded store was restored from a backup, or replaced by another, while it was in use.";

  interface Query<T> {
    T run(PreparedStatement statement) throws SQLException;
  }

  private final DataDirectory directory;
  private final Database database;
  private final boolean allowLoss;

  /** As of the last transaction that is known to be whole, with any loss found since. */
  private volatile StoreFacts facts;

  /** Whether a commit failed, and so may have moved the file's mark on by one. */
  private boolean commitInDoubt;

  private @Nullable RecordTable table;
  private volatile @Nullable FileWatch watch;

  /** What befell the files, until a rescue has replaced them. */
  private volatile FileWatch.@Nullable Change change;

  private @Nullable FileStamp lastSeen;
  private long rescueAtNanos;

  private GuardedFile(DataDirectory directory, StoreFacts facts, boolean allowLoss) {
    this.directory = directory;
    this.database = new Database(directory.databaseFile());
    this.facts = facts;
    this.allowLoss = allowLoss;
  }

  static GuardedFile open(DataDirectory directory, CommonSettings settings, long now)
      throws StoreException {
    Path path = directory.path();
    try {
      StoreFacts facts =
          new Database(directory.databaseFile())
              .prepare(new StartCheck(path, settings, LossNote.read(path), now));
      GuardedFile file = new GuardedFile(directory, facts, settings.allowLoss());
      if (facts.loss() != null) {
        file.report(facts.loss());
      }
      file.connect();
      return file;
    } catch (IOException | SQLException e) {
      throw new StoreException("Cannot open the embedded store in " + path + ": " + e, e);
    }
  }

  StoreFacts facts() {
    return facts;
  }

  Path path() {
    return database.file();
  }

  /** Queries are rare, so each has a connection of its own, and no failure outlasts it. */
  synchronized <T> T query(String sql, Query<T> query) throws SQLException, IOException {
    FileWatch files = watch;
    // A connection to one store's file and another's log would damage both.
    if (change != null || (files != null && !files.inPlace())) {
      throw new IOException("The embedded store's files are being replaced.");
    }
    try (Connection connection = database.connect();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      return query.run(statement);
    }
  }

  /** Begins a transaction. A loss is in {@link #facts} before one that may write begins. */
  RecordTable begin(boolean mayWrite) throws SQLException, IOException, StoreException {
    if (mayWrite) {
      lookAtFiles();
    }
    if (change != null) {
      rescueWhenQuiet();
    } else if (mayWrite) {
      directory.keepLocked();
    }
    if (change == FileWatch.Change.OVERWRITTEN || (change != null && table == null)) {
      throw new IOException("Its files were lost, and have not been replaced yet.");
    }
    if (table != null && !mayWrite) {
      return table;
    }
    String finding = beginAndCompare();
    if (finding != null) {
      notice(finding);
      if (change == null) {
        disconnect();
        facts = database.prepare(found -> facts);
        connect();
      }
    }
    return Objects.requireNonNull(table);
  }

  /** Returns whether anything went to the disk. The files are checked once more if it did. */
  boolean commit(RecordTable open, long now, boolean probe) throws SQLException, IOException {
    commitInDoubt = true;
    boolean wrote = open.commit(now, probe);
    commitInDoubt = false;
    if (wrote) {
      facts = facts.next(now);
      lookAtFiles();
    }
    return wrote;
  }

  boolean acceptLoss(long now) throws SQLException, IOException, StoreException {
    lookAtFiles();
    if (change != null) {
      rescue();
    }
    RecordTable open = begin(true);
    if (change != null) {
      throw new IOException("Its files are still being changed.");
    }
    if (facts.loss() == null) {
      open.rollBack();
      return false;
    }
    LossNote.remove(directory.path());
    facts.withLoss(null).write(open.connection());
    commit(open, now, true);
    if (change != null) {
      throw new IOException("Its files are still being changed.");
    }
    facts = facts.withLoss(null);
    return true;
  }

  /**
   * After an error SQLite may or may not have rolled back, and a new connection leaves no doubt.
   * But if the files are lost, the old one is the only way to their records.
   */
  void afterError() {
    try {
      if (table != null) {
        table.rollBack();
      }
      lookAtFiles();
    } catch (SQLException | IOException e) {
      LOG.debug("Checking {} after an error failed.", path(), e);
    }
    if (change == null) {
      disconnect();
    }
  }

  @Override
  public void close() {
    try {
      lookAtFiles();
      if (change != null) {
        rescue();
      }
    } catch (SQLException | IOException | StoreException e) {
      LOG.error("The records of {} could not be rescued: {}", path(), e.getMessage());
    }
    disconnect();
  }

  /** Returns a finding if the file's contents are not those that were confirmed. */
  private @Nullable String beginAndCompare() throws SQLException, IOException {
    StoreFacts found;
    try {
      found = (table == null ? connect() : table).beginWriting();
    } catch (SQLException e) {
      // A backup of schema version 1 lacks the tables that are read here.
      if (e.getErrorCode() != SQLiteErrorCode.SQLITE_ERROR.code) {
        throw e;
      }
      return RESTORED;
    }
    if (found == null || !found.identity().id().equals(facts.identity().id())) {
      return RESTORED;
    }
    if (commitInDoubt && found.mark() == facts.mark() + 1) {
      facts = facts.next(found.millis());
    }
    commitInDoubt = false;
    if (found.mark() != facts.mark()) {
      return RESTORED;
    }
    return found.rowsDeleted() ? StartCheck.ROWS_DELETED : null;
  }

  private void lookAtFiles() throws IOException, SQLException {
    if (change != null) {
      return;
    }
    FileWatch files = watch;
    FileWatch.Change found =
        files != null && table != null
            ? files.look(table, facts.mark())
            : Files.notExists(path()) ? FileWatch.Change.GONE : null;
    if (found != null) {
      change = found;
      rescueAtNanos = System.nanoTime() + QUIET_NANOS;
      notice(found.finding);
    }
  }

  private void notice(String finding) {
    if (!finding.equals(facts.loss())) {
      report(finding);
    }
    facts = facts.withLoss(finding);
    try {
      leaveNote();
    } catch (IOException | StoreException e) {
      LOG.error("The loss could not be noted in {}: {}", directory.path(), e.getMessage());
    }
  }

  private void leaveNote() throws IOException, StoreException {
    directory.keepLocked();
    new LossNote(facts.identity().id(), String.valueOf(facts.loss())).write(directory.path());
  }

  private void report(String finding) {
    LOG.error(
        "{} ({}) {} `oncegate store accept`.",
        finding,
        path(),
        allowLoss
            ? "store.allow_loss lets new keys through, so a retry may be sent again. To end this report, run"
            : "New keys are refused, since they may be retries. Check with your providers, then run");
  }

  private void rescueWhenQuiet() {
    long now = System.nanoTime();
    try {
      FileStamp seen = FileStamp.of(path());
      // The gateway's own checkpoints go on changing a file that has lost only its log.
      if (!Objects.equals(seen, lastSeen) && change != FileWatch.Change.LOG_GONE) {
        lastSeen = seen;
        rescueAtNanos = now + QUIET_NANOS;
      } else if (now - rescueAtNanos >= 0) {
        rescue();
      }
    } catch (SQLException | IOException | StoreException e) {
      rescueAtNanos = now + RESCUE_RETRY_NANOS;
      LOG.error("The records of {} could not be rescued yet: {}", path(), e.getMessage());
    }
  }

  private synchronized void rescue() throws SQLException, IOException, StoreException {
    leaveNote();
    Rescue rescue = new Rescue(directory, facts);
    boolean whole;
    Path aside;
    try {
      whole = table != null && copyOut(table, rescue);
      aside = rescue.setAside(watch);
    } catch (SQLException | IOException e) {
      // It may be what filled the disk, and the open connection still has its records.
      rescue.discard();
      throw e;
    }
    disconnect();
    if (aside != null) {
      rescue.copyFrom(aside);
    }
    rescue.install();
    change = null;
    connect();
    LOG.warn(
        whole
            ? "Every record was rescued into a new {}."
            : "The records that could still be read are in a new {}. Some may be missing.",
        path());
  }

  /** Returns whether the copy has every record. */
  private boolean copyOut(RecordTable old, Rescue rescue) throws SQLException {
    old.rollBack();
    boolean whole = rescue.copyFrom(old.connection()) && change != FileWatch.Change.OVERWRITTEN;
    if (whole) {
      markAbandoned(old);
    }
    return whole;
  }

  /** A file that was only moved may be put back one day, and will then lack the later keys. */
  private void markAbandoned(RecordTable old) throws SQLException {
    old.rollBack();
    facts.write(old.connection());
    old.connection().commit();
    try (Statement sql = old.connection().createStatement()) {
      sql.execute("PRAGMA wal_checkpoint");
    }
  }

  private RecordTable connect() throws SQLException, IOException {
    RecordTable opened = RecordTable.open(database);
    try {
      watch = new FileWatch(database, facts);
    } catch (SQLException | IOException e) {
      opened.close();
      throw e;
    }
    table = opened;
    return opened;
  }

  private void disconnect() {
    watch = null;
    try {
      if (table != null) {
        table.close();
      }
    } catch (SQLException e) {
      LOG.warn("Closing {} failed: {}", path(), e.getMessage());
    }
    table = null;
  }
}
