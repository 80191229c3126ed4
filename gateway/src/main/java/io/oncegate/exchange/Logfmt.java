package io.oncegate.exchange;

import java.util.HexFormat;

/** Writes {@code name=value} pairs so that no value can forge a field or a line. */
public final class Logfmt {
  private Logfmt() {}

  /** Appends a space and the pair. The value is quoted unless it is a plain word. */
  public static void append(StringBuilder line, String name, String value) {
    line.append(' ').append(name).append('=');
    if (isPlain(value)) {
      line.append(value);
    } else {
      line.append('"')
          .append(printable(value.replace("\\", "\\\\").replace("\"", "\\\"")))
          .append('"');
    }
  }

  /** Spells out each character that could move a terminal's cursor, end a line or reorder text. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            safe.append("\\u").append(HexFormat.of().toHexDigits(c));
        default -> safe.append(c);
      }
    }
    return safe.toString();
  }

  private static boolean isPlain(String value) {
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c <= ' ' || c > '~' || c == '"' || c == '=' || c == '\\') {
        return false;
      }
    }
    return !value.isEmpty();
  }
}
