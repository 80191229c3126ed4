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
import org.jspecify.annotations.Nullable;

/** The store's directory, which one process holds at a time. The lock ends with the process. */
final class DataDirectory implements AutoCloseable {
  static final String DATABASE_FILE = "records.db";
  private static final String LOCK_FILE = "lock";

  /** Closing any descriptor of a file drops the process's lock on it, so none is opened twice. */
  private static final Map<FileChannel, FileStamp> HELD = new HashMap<>();

  /** As configured, so that it leads wherever the next start would go. */
  private final Path path;

  private final Path realPath;
  private FileChannel lock;

  private DataDirectory(Path path, Path realPath, FileChannel lock) {
    this.path = path;
    this.realPath = realPath;
    this.lock = lock;
  }

  static DataDirectory lock(Path wanted) throws StoreException {
    Path path = wanted.toAbsolutePath();
    try {
      create(path);
      return new DataDirectory(path, path.toRealPath(), takeLock(path));
    } catch (IOException e) {
      throw new StoreException(
          "Cannot keep records in %s: %s. Set store.path to a directory that this user can write to."
              .formatted(path, reason(e)),
          e);
    }
  }

  /** Locks the directory anew if its lock file is gone, and creates it if it is gone too. */
  void keepLocked() throws IOException, StoreException {
    if (!holds(lock, FileStamp.of(path.resolve(LOCK_FILE)))) {
      create(Files.isSymbolicLink(path) && Files.notExists(path) ? realPath : path);
      FileChannel lost = lock;
      lock = takeLock(path);
      lost.close();
    }
  }

  private static synchronized boolean holds(FileChannel lock, @Nullable FileStamp file) {
    FileStamp held = HELD.get(lock);
    return held != null && held.isSameFile(file);
  }

  private static synchronized FileChannel takeLock(Path path) throws IOException, StoreException {
    Path file = path.resolve(LOCK_FILE);
    createPrivately(file);
    FileStamp stamp = FileStamp.existing(file);
    HELD.keySet().removeIf(held -> !held.isOpen());
    if (HELD.values().stream().anyMatch(stamp::isSameFile)) {
      throw inUse(path);
    }
    FileChannel lock = FileChannel.open(file, StandardOpenOption.WRITE);
    if (lock.tryLock() == null) {
      lock.close();
      throw inUse(path);
    }
    HELD.put(lock, stamp);
    return lock;
  }

  static void create(Path directory) throws IOException {
    // Creating would refuse a symbolic link to a directory.
    if (!Files.isDirectory(directory)) {
      Files.createDirectories(directory, mode("rwx------"));
    }
  }

  static void createPrivately(Path file) throws IOException {
    if (Files.notExists(file)) {
      Files.createFile(file, mode("rw-------"));
    }
  }

  /** Makes the directory's list of names durable. */
  static void flush(Path directory) throws IOException {
    try (FileChannel names = FileChannel.open(directory)) {
      names.force(true);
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

  Path realPath() {
    return realPath;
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
