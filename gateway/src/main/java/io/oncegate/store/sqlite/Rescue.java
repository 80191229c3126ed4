package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replacement of a lost database by a new one, over as many tries as that takes. */
final class Rescue {
  private static final Logger LOG = LoggerFactory.getLogger(Rescue.class);

  /** A rescue waits until the file has been left alone for this long, so that a copy can end. */
  private static final long QUIET_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final FileWatch.FileChange change;
  private final Path target;
  private final RescueInstaller installer;

  private @Nullable FileStamp lastSeen;
  private long dueAtNanos = System.nanoTime() + QUIET_NANOS;
  private boolean copied;
  private boolean whole;

  Rescue(DataDirectory directory, FileWatch.FileChange change) {
    this.change = change;
    this.target = directory.databaseFile();
    this.installer = new RescueInstaller(directory);
  }

  /** Not once the copy is finished, since that would lack whatever was confirmed later. */
  boolean allowsOldConnection() {
    return change != FileWatch.FileChange.OVERWRITTEN && !copied;
  }

  boolean isDue() throws IOException {
    long now = System.nanoTime();
    FileStamp seen = FileStamp.of(target);
    // The gateway's own checkpoints go on changing a file that has lost only its log.
    if (!Objects.equals(seen, lastSeen) && (copied || change != FileWatch.FileChange.LOG_GONE)) {
      lastSeen = seen;
      dueAtNanos = now + QUIET_NANOS;
    }
    return now - dueAtNanos >= 0;
  }

  void postpone() {
    dueAtNanos = System.nanoTime() + RETRY_NANOS;
  }

  /** Only once this has returned may the old connection be closed. */
  void copyOut(@Nullable RecordTable old, @Nullable FileWatch lost, StoreFacts facts)
      throws SQLException, IOException, StoreException {
    if (!copied || !installer.hasCopy()) {
      RescueCopy draft = new RescueCopy(target.resolveSibling("rescue-draft.db"));
      try {
        draft.create(facts);
        whole = old != null && copy(old, draft, facts);
        installer.take(draft);
        copied = true;
      } finally {
        // It may be what filled the disk, and the open connection still has its records.
        draft.delete();
      }
    }
    installer.setAside(lost);
  }

  void install() throws SQLException, IOException {
    installer.install();
    LOG.warn(
        whole
            ? "Every record was rescued into a new {}."
            : "The records that could still be read are in a new {}. Some may be missing.",
        target);
  }

  /** Returns whether the draft has every record. */
  private boolean copy(RecordTable old, RescueCopy draft, StoreFacts facts) throws SQLException {
    old.rollBack();
    if (!draft.copyFrom(old.connection()) || change == FileWatch.FileChange.OVERWRITTEN) {
      return false;
    }
    markAbandoned(old, facts);
    return true;
  }

  /** A file that was only moved may be put back one day, and will then lack the later keys. */
  private static void markAbandoned(RecordTable old, StoreFacts facts) throws SQLException {
    old.rollBack();
    facts.write(old.connection());
    old.connection().commit();
    try (Statement sql = old.connection().createStatement()) {
      sql.execute("PRAGMA wal_checkpoint");
    }
  }
}
