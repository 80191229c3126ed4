package io.oncegate.store.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import io.oncegate.core.message.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/**
 * A script, under the flags with which it runs.
 *
 * @param writes whether it changes a record or a stamp
 */
public record Lua(Bytes source, Bytes digest, boolean writes) {
  /**
   * Without a shebang a full Redis runs the script and refuses only its first write, so old keys
   * still replay. After one write it would allow all, which is why claims have calls of their own.
   */
  public static final Lua CLAIM = write("");

  private static final String EVEN_IF_FULL = "#!lua flags=allow-oom\n";

  public static final Lua UPDATE = write(EVEN_IF_FULL);
  public static final Lua STAMP = load(EVEN_IF_FULL, /* writes= */ true, "stamp");
  public static final Lua STEP = load(EVEN_IF_FULL, /* writes= */ false, "marks", "index", "step");
  public static final Lua PRUNE = load(EVEN_IF_FULL, /* writes= */ false, "values", "prune");
  public static final Lua TRIM = load(EVEN_IF_FULL, /* writes= */ false, "trim");
  public static final Lua AUDIT = readOnly("audit");
  public static final Lua SURVEY = readOnly("marks", "survey");
  public static final Lua READ = readOnly("values", "read");
  public static final Lua CHECKED_READ = readOnly("joined", "values", "read");
  public static final Lua AWAITED_READ =
      load(EVEN_IF_FULL, /* writes= */ false, "joined", "touch", "values", "read");
  public static final Lua DISCOVERY = load(EVEN_IF_FULL, /* writes= */ false, "discovery");
  public static final Lua DUE = acrossParts("due");
  public static final Lua TALLY = acrossParts("tally");
  public static final Lua LEASE =
      load(EVEN_IF_FULL, /* writes= */ false, "joined", "queues", "lease");
  public static final Lua AMEND = load(EVEN_IF_FULL, /* writes= */ false, "queues", "amend");
  public static final Lua LIST = readOnly("list");
  public static final Lua COUNT = readOnly("count");
  public static final Lua RIGHTS = readOnly("rights");
  public static final Lua WRITABLE = load("#!lua\n", /* writes= */ false, "writable");

  private static Lua write(String shebang) {
    return load(
        shebang, /* writes= */ true, "joined", "marks", "index", "values", "sides", "write");
  }

  private static Lua acrossParts(String file) {
    return load(
        "#!lua flags=no-writes,allow-cross-slot-keys\n", /* writes= */ false, "queues", file);
  }

  private static Lua readOnly(String... files) {
    return load("#!lua flags=no-writes\n", /* writes= */ false, files);
  }

  private static Lua load(String shebang, boolean writes, String... files) {
    StringBuilder text = new StringBuilder(shebang);
    for (String name : files) {
      try (InputStream file = requireNonNull(Lua.class.getResourceAsStream(name + ".lua"))) {
        text.append(new String(file.readAllBytes(), UTF_8));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Bytes source = Bytes.utf8(text.toString());
    return new Lua(source, Bytes.utf8(Base16.digest(source.array())), writes);
  }
}
