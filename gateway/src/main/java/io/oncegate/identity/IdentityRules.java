package io.oncegate.identity;

import static java.util.Objects.requireNonNullElse;

import io.oncegate.content.RequestView;
import io.oncegate.content.Source;
import io.oncegate.content.Template;
import io.oncegate.content.UnreadableContentException;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Request;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One route's rules for telling who a request is. */
public record IdentityRules(
    String upstream,
    List<Source> scope,
    KeyRules key,
    FingerprintRules fingerprint,
    CredentialRules credentials) {
  private static final int MAX_SCOPE_CHARS = 4_096;

  /** Whether a request, of which only the head is known, has no key and may stream through. */
  public boolean passesUnread(Request head, Map<String, String> pathParams) {
    try {
      return key.missing() == KeyRules.Missing.PASS
          && !key.readsBody()
          && key.find(new RequestView(head, pathParams)) == null;
    } catch (UnreadableContentException e) {
      return false;
    }
  }

  public Identification identify(Request request, Map<String, String> pathParams) {
    RequestView view = new RequestView(request, pathParams);
    KeyRules.Key found;
    try {
      found = key.find(view);
    } catch (UnreadableContentException e) {
      return refusal(e, Problem.KEY_INVALID);
    }
    try {
      return found != null ? keyed(view, found, fingerprint.of(view), null) : keyless(view);
    } catch (UnreadableContentException e) {
      return refusal(e, Problem.BAD_REQUEST);
    }
  }

  /** Whether a request without this header could be taken for another, or for one with no key. */
  public boolean dependsOn(String header) {
    Stream<String> keyed =
        key.from().stream()
            .flatMap(entry -> entry.sources().stream())
            .filter(source -> source.scheme() == Source.Scheme.HEADER)
            .map(Source::name);
    return header.equalsIgnoreCase("Content-Type")
        || Stream.concat(keyed, accountHeaders().stream()).anyMatch(header::equalsIgnoreCase);
  }

  /** The headers that say on whose behalf a request is made. */
  public List<String> accountHeaders() {
    Stream<String> scoped =
        scope.stream().filter(source -> source.scheme() == Source.Scheme.HEADER).map(Source::name);
    return Stream.concat(credentials.headers().stream(), scoped).toList();
  }

  private Identification keyless(RequestView view) {
    if (key.fromFingerprint()) {
      Bytes print = fingerprint.of(view);
      return keyed(view, new KeyRules.Key(print.toHex(), null), print, null);
    }
    return switch (key.missing()) {
      case PASS -> new Identification.Keyless();
      case REJECT ->
          new Identification.Refused(
              Problem.KEY_MISSING,
              "It is read from "
                  + key.from().stream().map(Template::toString).collect(Collectors.joining(" or "))
                  + ".");
      case GENERATE -> {
        KeyRules.Key minted = key.mint();
        yield keyed(view, minted, fingerprint.of(view), minted.text());
      }
    };
  }

  private Identification keyed(
      RequestView view, KeyRules.Key found, Bytes print, @Nullable String generated) {
    List<String> values =
        scope.isEmpty()
            ? List.of()
            : scope.stream().map(source -> scopeValue(view, source)).toList();
    RecordId id = RecordIds.of(upstream, values, found.text());
    RecordKey recordKey = new RecordKey(id, upstream, values, found.text());
    Credentials bound = credentials.of(view.request().headers(), id);
    return new Identification.Keyed(
        new KeyedRequest(view, key, found.forwarded(), recordKey, print, bound), generated);
  }

  private static Identification refusal(UnreadableContentException cause, Problem unlessOverLimit) {
    return new Identification.Refused(
        cause.isOverLimit() ? Problem.BODY_TOO_LARGE : unlessOverLimit,
        String.valueOf(cause.getMessage()));
  }

  private static String scopeValue(RequestView view, Source source) {
    String value = requireNonNullElse(view.read(source), "");
    if (value.length() > MAX_SCOPE_CHARS) {
      throw UnreadableContentException.because(
          "The value of " + source + " is too long for a scope.");
    }
    return value;
  }
}
