package io.oncegate.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One segment of a route's path: a literal, or a variable part between two literals.
 *
 * @param param the name of the variable part; null for a literal and for {@code *}
 */
record SegmentPattern(String prefix, boolean variable, @Nullable String param, String suffix) {
  static final SegmentPattern ANY = new SegmentPattern("", true, null, "");

  private static final Pattern SYNTAX =
      Pattern.compile("([^{}*]*)(?:(\\*|\\{([\\w-]+)})([^{}*]*))?");

  static SegmentPattern parse(String text) {
    Matcher parts = SYNTAX.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "the segment \""
              + text
              + "\" may hold one {name} or one *, and ** stands only at the end");
    }
    if (text.equals(".") || text.equals("..")) {
      throw new IllegalArgumentException("a path cannot hold the segment \"" + text + "\"");
    }
    if (text.startsWith(":") && parts.group(2) == null) {
      throw new IllegalArgumentException(
          "write a parameter as {" + text.substring(1) + "}, not " + text);
    }
    boolean variable = parts.group(2) != null;
    return new SegmentPattern(
        decode(parts.group(1)), variable, parts.group(3), variable ? decode(parts.group(4)) : "");
  }

  private static String decode(String literal) {
    try {
      return URLDecoder.decode(literal.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("\"" + literal + "\" has a stray %; write it as %25", e);
    }
  }

  String spelling() {
    String middle = !variable ? "" : param == null ? "*" : "{" + param + "}";
    return encode(prefix) + middle + encode(suffix);
  }

  private static String encode(String literal) {
    return URLEncoder.encode(literal, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  /** The variable part of a segment ("" for a literal), or null if the segment does not match. */
  @Nullable String match(String segment) {
    String value = match(segment, segment.length());
    if (value != null) {
      return value;
    }
    int matrix = segment.indexOf(';');
    return matrix < 0 ? null : match(segment, matrix);
  }

  private @Nullable String match(String segment, int length) {
    int end = length - suffix.length();
    boolean fits = variable ? end > prefix.length() : end == prefix.length();
    return fits && holds(segment, 0, prefix) && holds(segment, end, suffix)
        ? segment.substring(prefix.length(), end)
        : null;
  }

  /** Whether every segment that the other matches is matched by this one. */
  boolean covers(SegmentPattern other) {
    if (!other.variable) {
      return match(other.prefix) != null;
    }
    return variable
        && holds(other.prefix, 0, prefix)
        && holds(other.suffix, other.suffix.length() - suffix.length(), suffix);
  }

  /**
   * A segment that both patterns match, if any does. Its variable part equals no literal, and
   * differs from that at any other position.
   */
  String sample(SegmentPattern other, int position) {
    if (!variable || !other.variable) {
      return variable ? other.prefix : prefix;
    }
    return longer(prefix, other.prefix) + "{" + position + "}" + longer(suffix, other.suffix);
  }

  private static String longer(String one, String other) {
    return one.length() >= other.length() ? one : other;
  }

  /** Unlike {@link String#regionMatches}, folds ASCII letters only. */
  private static boolean holds(String text, int offset, String literal) {
    if (offset < 0 || offset + literal.length() > text.length()) {
      return false;
    }
    for (int i = 0; i < literal.length(); i++) {
      if (fold(text.charAt(offset + i)) != fold(literal.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static int fold(char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
  }
}
