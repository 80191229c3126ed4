package io.oncegate.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The user's state folder: small text files that only this user can read. The first write makes the
 * folder, and fails if it cannot be made or written.
 */
public final class StateFolder {
  /** Holds nothing, and refuses every write. */
  public static final StateFolder ABSENT = new StateFolder(null);

  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final String PROBE = ".probe";

  private final @Nullable Path path;

  private StateFolder(@Nullable Path path) {
    this.path = path;
  }

  public static StateFolder at(Path path) {
    return new StateFolder(path.toAbsolutePath());
  }

  /** The folder that a process with these variables uses. */
  public static StateFolder of(Map<String, String> environment) {
    // systemd joins a unit's folders with colons.
    String own = environment.getOrDefault("STATE_DIRECTORY", "").split(":", 2)[0];
    if (!own.isEmpty()) {
      return at(Path.of(own));
    }
    // The XDG specification has a relative path ignored.
    Path shared = Path.of(environment.getOrDefault("XDG_STATE_HOME", ""));
    if (shared.isAbsolute()) {
      return at(shared.resolve("oncegate"));
    }
    Path home = Path.of(environment.getOrDefault("HOME", ""));
    return home.isAbsolute() ? at(home.resolve(".local/state/oncegate")) : ABSENT;
  }

  /** A file's text, or null if there is no such file. */
  public @Nullable String read(String name) throws IOException {
    if (path == null || !Files.isDirectory(path)) {
      return null;
    }
    try (InputStream file = Files.newInputStream(path.resolve(name))) {
      return new String(file.readNBytes(MAX_FILE_BYTES), UTF_8);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /**
   * Replaces a file in one step, so that neither a reader nor a crash sees a part of it.
   *
   * @throws IOException with a clause that says why there is no folder to write to
   */
  public void write(String name, String text) throws IOException {
    if (path == null) {
      throw new IOException(
          "none of STATE_DIRECTORY, XDG_STATE_HOME and HOME names a state folder");
    }
    try {
      if (!Files.isDirectory(path)) {
        Files.createDirectories(path, permissions("rwx------"));
      }
      Path draft = Files.createTempFile(path, ".", ".tmp", permissions("rw-------"));
      try {
        Files.writeString(draft, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(draft, path.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new IOException("the state folder " + path + " cannot be written (" + e + ")", e);
    }
  }

  /** A clause that says why nothing can be written; null if it can. It makes the folder. */
  public @Nullable String writeFault() {
    try {
      write(PROBE, "");
      delete(PROBE);
      return null;
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  public void delete(String name) throws IOException {
    if (path != null && Files.exists(path.resolve(name))) {
      Files.deleteIfExists(path.resolve(name));
    }
  }

  /** As part of a sentence. */
  @Override
  public String toString() {
    return path == null ? "a state folder" : path.toString();
  }

  private static FileAttribute<?> permissions(String mode) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode));
  }
}
