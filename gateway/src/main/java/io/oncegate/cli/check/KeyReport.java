package io.oncegate.cli.check;

import io.oncegate.content.Source;
import io.oncegate.content.Template;
import io.oncegate.identity.CredentialRules;
import io.oncegate.identity.IdentityRules;
import io.oncegate.identity.KeyRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says where a route's keys come from and where they go. */
record KeyReport(IdentityRules rules) {
  Map<String, String> rows() {
    Map<String, String> rows = new LinkedHashMap<>();
    rows.put("Key", origin());
    rows.put("Restart", restart());
    rows.put("No key", missing());
    rows.put("Provider key", providerKey());
    rows.put("Replay", replay());
    return rows;
  }

  private String origin() {
    Stream<String> last =
        rules.key().fromFingerprint() ? Stream.of("the request's fingerprint") : Stream.empty();
    return "From "
        + Stream.concat(rules.key().from().stream().map(Template::toString), last)
            .collect(Collectors.joining(", else "))
        + (rules.scope().isEmpty() ? "" : "; separate for each " + join(rules.scope(), " and "))
        + "."
        + (rules.key().also().isEmpty()
            ? ""
            : " A second key in "
                + join(rules.key().also(), ", else ")
                + " serves one record only.");
  }

  private String restart() {
    KeyRules key = rules.key();
    List<Template> inHeaders =
        key.from().stream()
            .filter(
                entry ->
                    entry.sources().stream()
                        .anyMatch(
                            source ->
                                source.scheme() == Source.Scheme.HEADER
                                    || source.isSameAs(key.send())))
            .toList();
    if (inHeaders.isEmpty()) {
      return "The key is in the request's own data, so it survives the caller's restart.";
    }
    String caveat =
        " survives the caller's restart only if the caller saves or derives it; one that an SDK makes up does not.";
    return inHeaders.size() == key.from().size()
        ? "The key" + caveat
        : "A key in the request's own data survives. One in " + join(inHeaders, " or ") + caveat;
  }

  private String missing() {
    if (rules.key().fromFingerprint()) {
      return "Equal requests count as one, even if two were meant.";
    }
    return switch (rules.key().missing()) {
      case REJECT -> "Refused with 400 key_missing.";
      case PASS -> "Sent unprotected, every time.";
      case GENERATE ->
          "One is made and returned in Idempotency-Key. A retry that does not bring it is sent again.";
    };
  }

  private String providerKey() {
    KeyRules key = rules.key();
    Source place = key.send();
    if (place == null) {
      return "None is sent.";
    }
    String derived =
        key.format() == KeyRules.Format.PLAIN
            ? "the key's own text"
            : "a UUID derived from the key";
    long forwarded =
        key.from().stream().filter(entry -> place.isSameAs(entry.onlySource())).count();
    if (forwarded == 0) {
      return "In " + place + ": " + derived + ".";
    }
    return forwarded == key.from().size() && !key.fromFingerprint()
        ? "In " + place + ", as the caller wrote it."
        : "In " + place + ": untouched if it was read there, else " + derived + ".";
  }

  private String replay() {
    List<String> ignored = new ArrayList<>();
    rules.fingerprint().ignoredParts().stream()
        .sorted()
        .forEach(part -> ignored.add("the " + part.name().toLowerCase(Locale.ROOT)));
    rules.fingerprint().ignored().stream()
        .filter(source -> !source.isSameAs(rules.key().send()))
        .forEach(source -> ignored.add(source.toString()));
    CredentialRules credentials = rules.credentials();
    List<String> compared = new ArrayList<>(credentials.headers());
    if (credentials.automatic()) {
      compared.add(
          (compared.isEmpty() ? "" : "other ")
              + "headers that are named like a credential or an account");
    }
    boolean byName = credentials.match() && credentials.held() != null;
    return "To the same request"
        + (ignored.isEmpty() ? "" : " (ignoring " + join(ignored, ", ") + ")")
        + (byName ? " from the same caller" : "")
        + (credentials.match() && !compared.isEmpty()
            ? " with the same " + join(compared, ", ") + "."
            : byName ? "." : ", whatever its credentials.");
  }

  private static String join(List<?> items, String separator) {
    return items.stream().map(Object::toString).collect(Collectors.joining(separator));
  }
}
