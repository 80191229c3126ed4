package io.oncegate.identity;

import io.oncegate.content.RequestView;
import io.oncegate.content.Source;
import io.oncegate.content.Template;
import io.oncegate.content.UnreadableContentException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a request's key comes from and where the provider gets it.
 *
 * @param from tried in order
 * @param fromFingerprint whether the request itself is the key when none of those is there
 * @param send the provider key's place; null for none
 */
public record KeyRules(
    List<Template> from,
    boolean fromFingerprint,
    Missing missing,
    @Nullable Source send,
    Format format,
    int maxLength) {
  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]++|\\\\[\"\\\\])*+\"");

  /** What becomes of a request without a key. */
  public enum Missing {
    REJECT,
    PASS,
    GENERATE
  }

  /** What is written at the provider key's place. */
  public enum Format {
    UUID,
    PLAIN
  }

  /**
   * A key.
   *
   * @param forwarded its text as written, if it stands where the provider reads it
   * @param from the entry that gave it; null for the fingerprint
   */
  record Key(String text, @Nullable String forwarded, @Nullable Template from) {}

  /** A minted key is handed back in Idempotency-Key, so that is where a retry will bring it. */
  public KeyRules {
    if (missing == Missing.GENERATE
        && from.stream().noneMatch(entry -> Source.IDEMPOTENCY_KEY.isSameAs(entry.onlySource()))) {
      from = Stream.concat(from.stream(), Stream.of(Template.of(Source.IDEMPOTENCY_KEY))).toList();
    }
  }

  /** Whether the key may be in the body. */
  boolean readsBody() {
    for (Template entry : from) {
      for (Source source : entry.sources()) {
        if (source.isInBody()) {
          return true;
        }
      }
    }
    return fromFingerprint;
  }

  @Nullable Key find(RequestView view) {
    for (Template entry : from) {
      String text = entry.fill(source -> unquoted(source, view.read(source)));
      if (text == null) {
        continue;
      }
      if (text.codePointCount(0, text.length()) > maxLength) {
        throw UnreadableContentException.because("It is longer than " + maxLength + " characters.");
      }
      return new Key(
          text, send != null && send.isSameAs(entry.onlySource()) ? view.read(send) : null, entry);
    }
    return null;
  }

  /** The headers that a key is read from or sent in. */
  public List<String> headers() {
    return Stream.concat(
            from.stream().flatMap(entry -> entry.sources().stream()), Stream.ofNullable(send))
        .filter(source -> source.scheme() == Source.Scheme.HEADER)
        .map(Source::name)
        .toList();
  }

  Key mint() {
    String text = java.util.UUID.randomUUID().toString();
    return new Key(
        text,
        Source.IDEMPOTENCY_KEY.isSameAs(send) ? text : null,
        Template.of(Source.IDEMPOTENCY_KEY));
  }

  private static @Nullable String unquoted(Source source, @Nullable String value) {
    boolean quoted =
        value != null
            && value.startsWith("\"")
            && source.scheme() == Source.Scheme.HEADER
            && QUOTED.matcher(value).matches();
    return value != null && quoted
        ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1")
        : value;
  }
}
