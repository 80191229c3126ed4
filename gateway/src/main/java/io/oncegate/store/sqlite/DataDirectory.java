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
import java.util.HashMap;
import java.util.Map;

/** The store's directory, which one process holds at a time. The lock ends with the process. */
final class DataDirectory implements AutoCloseable {
  static final String DATABASE_FILE = "records.db";
  private static final String LOCK_FILE = "lock";

  /** Closing any descriptor of a file drops the process's lock on it, so none is opened twice. */
  private static final Map<Path, FileChannel> HELD = new HashMap<>();

  private final Path path;
  private final FileChannel lock;

  private DataDirectory(Path path, FileChannel lock) {
    this.path = path;
    this.lock = lock;
  }

  static synchronized DataDirectory lock(Path wanted) throws StoreException {
    try {
      // Creating would refuse a symbolic link to a directory.
      if (!Files.isDirectory(wanted)) {
        Files.createDirectories(wanted, mode("rwx------"));
      }
      Path path = wanted.toRealPath();
      HELD.values().removeIf(held -> !held.isOpen());
      if (HELD.containsKey(path)) {
        throw inUse(path);
      }
      createPrivately(path.resolve(LOCK_FILE));
      // SQLite gives its other files the permissions of this one.
      createPrivately(path.resolve(DATABASE_FILE));
      FileChannel lock = FileChannel.open(path.resolve(LOCK_FILE), StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw inUse(path);
      }
      HELD.put(path, lock);
      return new DataDirectory(path, lock);
    } catch (IOException e) {
      throw new StoreException(
          "Cannot keep records in %s: %s. Set store.path to a directory that this user can write to."
              .formatted(wanted.toAbsolutePath(), reason(e)),
          e);
    }
  }

  private static void createPrivately(Path file) throws IOException {
    if (Files.notExists(file)) {
      Files.createFile(file, mode("rw-------"));
    }
  }

  private static StoreException inUse(Path path) {
    return new StoreException(
        "Another Oncegate is using the embedded store in "
            + path
            + ". Stop it, or choose another store.path. Instances that share records need store.redis.",
        null);
  }

  Path path() {
    return path;
  }

  Path databaseFile() {
    return path.resolve(DATABASE_FILE);
  }

  @Override
  public void close() {
    try {
      lock.close();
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
