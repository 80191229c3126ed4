package io.oncegate.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.content.Digest;
import io.oncegate.content.WireText;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** An upstream's {@code callers}: the names of those who may use it, by their tokens. */
public final class Callers {
  /** For a caller whose usual header is taken by the provider's own credential. */
  public static final String HEADER = "Oncegate-Token";

  private static final int MIN_SAFE_TOKEN_CHARS = 16;

  /**
   * A request's caller.
   *
   * @param others the request's headers without those that carried the token
   */
  public record Recognized(String name, String token, Headers others) {
    /**
     * Whether a text holds the token. A short one may be part of a word by chance, so it counts
     * only between two of these separators or the text's ends.
     */
    public boolean isIn(String text, String separators) {
      for (int at = text.indexOf(token); at >= 0; at = text.indexOf(token, at + 1)) {
        int end = at + token.length();
        if (!isShort(token)
            || ((at == 0 || separators.indexOf(text.charAt(at - 1)) >= 0)
                && (end == text.length() || separators.indexOf(text.charAt(end)) >= 0))) {
          return true;
        }
      }
      return false;
    }

    /** Leaves out the token. */
    @Override
    public String toString() {
      return name;
    }
  }

  /** Only hashes are compared, so the time taken cannot show how much of a guess was right. */
  private final Map<Bytes, String> namesByHash = new HashMap<>();

  private final List<String> names;

  Callers(Map<String, String> namesByToken) {
    namesByToken.forEach((token, name) -> namesByHash.put(hash(token), name));
    names = namesByToken.values().stream().distinct().toList();
  }

  static boolean isShort(String token) {
    return token.length() < MIN_SAFE_TOKEN_CHARS;
  }

  /** In the order of the file. */
  public List<String> names() {
    return names;
  }

  /**
   * Null unless the headers hold exactly one listed token, in however many places.
   *
   * @param isPlace whether a header, besides {@link #HEADER}, may carry a token
   */
  public @Nullable Recognized recognize(Headers headers, Predicate<String> isPlace) {
    String token = null;
    String name = null;
    List<Headers.Field> others = new ArrayList<>(headers.fields().size());
    for (Headers.Field field : headers.fields()) {
      boolean carriesToken = field.is(HEADER);
      if (carriesToken || isPlace.test(field.name())) {
        for (String candidate : candidates(field.value())) {
          String owner = namesByHash.get(hash(candidate));
          if (owner != null) {
            if (token != null && !token.equals(candidate)) {
              return null;
            }
            token = candidate;
            name = owner;
            carriesToken = true;
          }
        }
      }
      if (!carriesToken) {
        others.add(field);
      }
    }
    return token == null || name == null ? null : new Recognized(name, token, new Headers(others));
  }

  /** The value, what follows its scheme, and the user and the password if that is Basic. */
  private static List<String> candidates(String value) {
    int space = value.indexOf(' ');
    if (space < 0) {
      return List.of(value);
    }
    String rest = value.substring(space + 1).strip();
    List<String> candidates = new ArrayList<>(List.of(rest));
    if (value.substring(0, space).equalsIgnoreCase("Basic")) {
      for (String part : login(rest).split(":", 2)) {
        candidates.add(part);
        // An OAuth client form-encodes both.
        if (part.indexOf('%') >= 0) {
          byte[] encoded = part.getBytes(ISO_8859_1);
          candidates.add(
              new String(WireText.unescape(encoded, 0, encoded.length, false), ISO_8859_1));
        }
      }
    }
    return candidates;
  }

  private static String login(String base64) {
    try {
      return new String(Base64.getDecoder().decode(base64), ISO_8859_1);
    } catch (IllegalArgumentException notBase64) {
      return "";
    }
  }

  private static Bytes hash(String token) {
    return Bytes.wrap(new Digest("caller").add(token).finish());
  }

  @Override
  public String toString() {
    return names.toString();
  }
}
