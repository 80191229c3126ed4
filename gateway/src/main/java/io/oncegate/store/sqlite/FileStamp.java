package io.oncegate.store.sqlite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file as the file system describes it. No other file gets the {@code key} of an open one. */
record FileStamp(@Nullable Object key, long size, FileTime modified) {
  static FileStamp existing(Path file) throws IOException {
    BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
    return new FileStamp(found.fileKey(), found.size(), found.lastModifiedTime());
  }

  /** Null if there is no such file. */
  static @Nullable FileStamp of(Path file) throws IOException {
    try {
      return existing(file);
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  boolean isSameFile(@Nullable FileStamp other) {
    return other != null && Objects.equals(key, other.key);
  }
}
