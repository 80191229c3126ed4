package io.oncegate.store.sqlite;

import io.oncegate.store.CommonSettings;
import io.oncegate.store.Store;
import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;

/**
 * The database, with a check around every transaction that writes: the next start must find all
 * that was confirmed. Only {@link #facts}, {@link #clock}, {@link #intactSince} and {@link #query}
 * are for other threads than the committer's.
 */
final class GuardedFile implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedFile.class);

  private static final String RESTORED =
      "The embedded store was restored from a backup, or replaced by another, while it was in use.";

  interface Query<T> {
    T run(PreparedStatement statement) throws SQLException;
  }

  private final DataDirectory directory;
  private final Database database;
  private final boolean allowLoss;
  private final StoreClock clock;

  /** As of the last transaction that is known to be whole, with any loss found since. */
  private volatile StoreFacts facts;

  /** Whether a commit failed, and so may have moved the file's mark on by one. */
  private boolean commitInDoubt;

  private @Nullable RecordTable table;
  private volatile @Nullable FileWatch watch;

  /** Set from the loss of the files until they have been replaced. */
  private volatile @Nullable Rescue rescue;

  private GuardedFile(
      DataDirectory directory, StoreFacts facts, boolean allowLoss, LongSupplier wallClock) {
    this.directory = directory;
    this.database = new Database(directory.databaseFile());
    this.facts = facts;
    this.allowLoss = allowLoss;
    this.clock = new StoreClock(wallClock, facts.millis());
  }

  static GuardedFile open(DataDirectory directory, CommonSettings settings, LongSupplier wallClock)
      throws StoreException {
    Path path = directory.path();
    try {
      new RescueInstaller(directory).resume();
      // SQLite gives its other files the permissions of this one.
      DataDirectory.createPrivately(directory.databaseFile());
      StoreFacts facts =
          new Database(directory.databaseFile())
              .prepare(new StartCheck(path, settings, LossNote.read(path), wallClock.getAsLong()));
      GuardedFile file = new GuardedFile(directory, facts, settings.allowLoss(), wallClock);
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

  StoreClock clock() {
    return clock;
  }

  /** See {@link Store#intactSince}. Until a rescue is over, it may yet leave writes behind. */
  long intactSince() {
    boolean rescuing = rescue != null;
    StoreFacts known = facts;
    return rescuing || (known.loss() != null && !allowLoss) ? Long.MAX_VALUE : known.intactSince();
  }

  Path path() {
    return database.file();
  }

  /** Queries are rare, so each has a connection of its own, and no failure outlasts it. */
  synchronized <T> T query(String sql, Query<T> query) throws SQLException, IOException {
    FileWatch files = watch;
    // A connection to one store's file and another's log would damage both.
    if (rescue != null || (files != null && !files.inPlace())) {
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
    if (rescue != null) {
      rescueIfDue(rescue);
    } else if (mayWrite) {
      directory.keepLocked();
    }
    if (rescue != null && (table == null || !rescue.allowsOldConnection())) {
      throw new IOException("Its files were lost, and have not been replaced yet.");
    }
    if (table != null && !mayWrite) {
      return table;
    }
    String finding = beginAndCompare();
    if (finding != null) {
      notice(finding);
      if (rescue == null) {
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

  boolean acceptLoss() throws SQLException, IOException, StoreException {
    lookAtFiles();
    if (rescue != null) {
      carryOut(rescue);
    }
    RecordTable open = begin(true);
    if (rescue != null) {
      throw new IOException("Its files are still being changed.");
    }
    if (facts.loss() == null) {
      open.rollBack();
      return false;
    }
    long now = clock.now();
    LossNote.remove(directory.path());
    facts.withLoss(null, now).write(open.connection());
    commit(open, now, true);
    if (rescue != null) {
      throw new IOException("Its files are still being changed.");
    }
    facts = facts.withLoss(null, now);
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
    if (rescue == null) {
      disconnect();
    }
  }

  @Override
  public void close() {
    try {
      lookAtFiles();
      if (rescue != null) {
        carryOut(rescue);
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
    if (rescue != null) {
      return;
    }
    FileWatch files = watch;
    FileWatch.FileChange found =
        files != null && table != null
            ? files.look(table, facts.mark())
            : Files.notExists(path()) ? FileWatch.FileChange.GONE : null;
    if (found != null) {
      rescue = new Rescue(directory, found);
      notice(found.finding);
    }
  }

  private void notice(String finding) {
    if (!finding.equals(facts.loss())) {
      report(finding);
    }
    facts = facts.withLoss(finding, clock.now());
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

  private void rescueIfDue(Rescue pending) {
    try {
      if (pending.isDue()) {
        carryOut(pending);
      }
    } catch (SQLException | IOException | StoreException e) {
      pending.postpone();
      LOG.error("The records of {} could not be rescued yet: {}", path(), e.toString());
    }
  }

  private synchronized void carryOut(Rescue pending)
      throws SQLException, IOException, StoreException {
    leaveNote();
    facts = facts.withLoss(facts.loss(), clock.now());
    pending.copyOut(table, watch, facts);
    disconnect();
    pending.install();
    rescue = null;
    connect();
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
