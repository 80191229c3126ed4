package io.oncegate.store.redis.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.lettuce.core.codec.Base16;
import io.oncegate.core.message.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A script, under the flags with which it runs. */
public record Lua(Bytes source, Bytes digest, boolean writes) {
  /**
   * Without a shebang a full Redis runs the script and refuses only its first write, so old keys
   * still replay. After one write it would allow all, which is why claims have calls of their own.
   */
  public static final Lua CLAIM = load("", "write", /* writes= */ true);

  public static final Lua UPDATE = load("#!lua flags=allow-oom\n", "write", /* writes= */ true);
  public static final Lua READ = readOnly("read");
  public static final Lua LIST = readOnly("list");
  public static final Lua COUNT = readOnly("count");
  public static final Lua RIGHTS = readOnly("rights");
  public static final Lua WRITABLE = load("#!lua\n", "writable", /* writes= */ false);

  private static Lua readOnly(String name) {
    return load("#!lua flags=no-writes\n", name, /* writes= */ false);
  }

  private static Lua load(String shebang, String name, boolean writes) {
    try (InputStream file = requireNonNull(Lua.class.getResourceAsStream(name + ".lua"))) {
      Bytes source = Bytes.utf8(shebang + new String(file.readAllBytes(), UTF_8));
      return new Lua(source, Bytes.utf8(Base16.digest(source.array())), writes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
