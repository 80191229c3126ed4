package io.oncegate.store.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loss, in a small file beside the database. It can be written at once whatever has become of the
 * database, and it outlasts a backup that is put in its place.
 *
 * @param storeId null if a crash cut the note short
 */
record LossNote(@Nullable String storeId, String finding) {
  static final String FILE = "loss";

  static @Nullable LossNote read(Path directory) throws IOException {
    try {
      List<String> lines =
          new String(Files.readAllBytes(directory.resolve(FILE)), UTF_8).lines().toList();
      return lines.size() < 2
          ? new LossNote(null, "An earlier run found that records were lost.")
          : new LossNote(lines.get(0), lines.get(1));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  /** Leaves a note that is already there. */
  void write(Path directory) throws IOException {
    Path file = directory.resolve(FILE);
    if (Files.notExists(file)) {
      DataDirectory.createPrivately(file);
      Files.writeString(
          file, storeId + "\n" + finding + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
      DataDirectory.flush(directory);
    }
  }

  static void remove(Path directory) throws IOException {
    Files.deleteIfExists(directory.resolve(FILE));
    DataDirectory.flush(directory);
  }
}
