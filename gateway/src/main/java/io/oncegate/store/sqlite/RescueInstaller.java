package io.oncegate.store.sqlite;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a rescue's finished copy in the database's place. The names of the files tell how far it has
 * come, so a retry or the next start can go on from any step.
 */
final class RescueInstaller {
  private static final Logger LOG = LoggerFactory.getLogger(RescueInstaller.class);

  private final Path directory;
  private final Path target;

  /** It may be the only copy of the records, so it keeps this name until it has the target's. */
  private final RescueCopy finished;

  /** What stood in the database's place, until its records have been merged. */
  private final Path aside;

  private final Path asideFolder;

  RescueInstaller(DataDirectory directory) {
    this.directory = directory.path();
    this.target = directory.databaseFile();
    this.finished = new RescueCopy(target.resolveSibling("rescued.db"));
    this.asideFolder = target.resolveSibling("replacing");
    this.aside = asideFolder.resolve(DataDirectory.DATABASE_FILE);
  }

  boolean hasCopy() {
    return Files.exists(finished.file());
  }

  /** Makes the draft the finished copy, with the records of any earlier one. */
  void take(RescueCopy draft) throws SQLException, IOException {
    if (hasCopy()) {
      draft.merge(finished.file());
    }
    draft.seal();
    Files.move(draft.file(), finished.file(), StandardCopyOption.ATOMIC_MOVE);
  }

  /** Ends a rescue that an earlier run left after its copy was finished. */
  void resume() throws SQLException, IOException {
    if (hasCopy()) {
      setAside(null);
      install();
      LOG.warn("The records that an earlier run rescued are now in {}.", target);
    }
  }

  /**
   * Clears the database's place. A connection whose file has been moved writes nothing to it when
   * it closes.
   *
   * @param lost the files of the lost database, whose log would damage any other
   */
  void setAside(@Nullable FileWatch lost) throws SQLException, IOException {
    DataDirectory.flush(directory);
    Path log = Database.logOf(target);
    if (lost != null && lost.isLog(log)) {
      Files.delete(log);
    }
    if (Files.exists(target) && !isInstalled()) {
      mergeAside();
      DataDirectory.create(asideFolder);
      // The log goes first, since one that is left without its database is deleted.
      if (Files.exists(log)) {
        Files.move(log, Database.logOf(aside));
      }
      Files.move(target, aside);
      DataDirectory.flush(asideFolder);
    }
    Database.deleteSideFiles(target);
  }

  /** Fails if a file has been put in the database's place since {@link #setAside}. */
  void install() throws SQLException, IOException {
    if (!isInstalled()) {
      mergeAside();
      finished.seal();
      try {
        // A rename would replace such a file.
        Files.createLink(target, finished.file());
      } catch (FileSystemException | UnsupportedOperationException e) {
        // Some file systems have no links. This too refuses a file that is there, if not
        // atomically.
        Files.move(finished.file(), target);
      }
    }
    DataDirectory.flush(directory);
    finished.delete();
    DataDirectory.flush(directory);
  }

  private boolean isInstalled() throws IOException {
    return FileStamp.existing(finished.file()).isSameFile(FileStamp.of(target));
  }

  private void mergeAside() throws SQLException, IOException {
    if (Files.exists(aside)) {
      finished.merge(aside);
      Path kept = directory.resolve("replaced-" + System.currentTimeMillis());
      Files.move(asideFolder, kept);
      LOG.warn("What stood in the database's place is in {}. Delete it when you are done.", kept);
    }
  }
}
