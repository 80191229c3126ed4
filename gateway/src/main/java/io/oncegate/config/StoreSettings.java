package io.oncegate.config;

import java.nio.file.Path;

/** Where records are kept. */
public sealed interface StoreSettings {
  long timeoutMillis();

  /** The embedded store, in a directory. */
  record Embedded(Path path, long timeoutMillis) implements StoreSettings {}

  /** Redis. */
  record Redis(String url, long timeoutMillis) implements StoreSettings {
    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
      return "Redis";
    }
  }
}
