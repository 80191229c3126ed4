package io.oncegate.store.sqlite;

import io.oncegate.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The store's directory, which one process holds at a time. The lock ends with the process. */
final class DataDirectory implements AutoCloseable {
  static final String DATABASE_FILE = "records.db";
  private static final String LOCK_FILE = "lock";

  /** Closing any descriptor of a file drops the process's lock on it, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private @Nullable FileChannel lock;

  private DataDirectory(Path path) {
    this.path = path;
  }

  static DataDirectory lock(Path wanted) throws StoreException {
    try {
      // Creating would refuse a symbolic link to a directory.
      if (!Files.isDirectory(wanted)) {
        Files.createDirectories(wanted, mode("rwx------"));
      }
      DataDirectory directory = new DataDirectory(wanted.toRealPath());
      if (!HELD.add(directory.path) || !directory.acquire()) {
        throw new StoreException(
            "Another Oncegate is using the embedded store in "
                + directory.path
                + ". Stop it, or choose another store.path. Instances that share records need store.redis.",
            null);
      }
      return directory;
    } catch (IOException e) {
      throw new StoreException(
          "Cannot keep records in "
              + wanted.toAbsolutePath()
              + ": "
              + reason(e)
              + ". Set store.path to a directory that this user can write to.",
          e);
    }
  }

  private boolean acquire() throws IOException {
    boolean acquired = false;
    try {
      lock =
          FileChannel.open(
              path.resolve(LOCK_FILE),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              mode("rw-------"));
      if (lock.tryLock() != null) {
        // SQLite gives its other files the permissions of this one.
        if (Files.notExists(databaseFile())) {
          Files.createFile(databaseFile(), mode("rw-------"));
        }
        acquired = true;
      }
      return acquired;
    } finally {
      if (!acquired) {
        close();
      }
    }
  }

  Path path() {
    return path;
  }

  Path databaseFile() {
    return path.resolve(DATABASE_FILE);
  }

  @Override
  public synchronized void close() {
    try {
      if (lock == null || lock.isOpen()) {
        if (lock != null) {
          lock.close();
        }
        HELD.remove(path);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  /** These two carry only the file's name as their message. */
  private static String reason(IOException e) {
    if (e instanceof AccessDeniedException) {
      return "no permission for " + e.getMessage();
    }
    return e instanceof FileAlreadyExistsException
        ? e.getMessage() + " is not a directory"
        : String.valueOf(e.getMessage());
  }
}
