package io.oncegate.content;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.StringJoiner;
import java.util.regex.Pattern;

/** The value of {@code path:**}. It goes into record ids, so it never changes. */
final class WholePath {
  private static final Pattern PLAIN =
      Pattern.compile("[a-z]{1,12}([-_][a-z]{1,12}){0,2}|v\\d{1,3}");
  private static final int HASH_BYTES = 12;

  private WholePath() {}

  /**
   * One spelling for each path. A record stores it, so a segment that may be a secret is hashed.
   */
  static String of(String path) {
    StringJoiner segments = new StringJoiner("/", "/", "");
    for (String segment : path.split("/", -1)) {
      byte[] decoded = WireText.unescape(segment.getBytes(ISO_8859_1), 0, segment.length(), false);
      String text = new String(decoded, ISO_8859_1);
      if (!text.isEmpty()) {
        segments.add(
            PLAIN.matcher(text).matches()
                ? text
                : "*" + new Digest("segment").add(decoded).finish(HASH_BYTES).toHex());
      }
    }
    return segments.toString();
  }
}
