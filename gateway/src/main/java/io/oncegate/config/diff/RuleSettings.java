package io.oncegate.config.diff;

import io.oncegate.content.Digest;
import io.oncegate.content.Source;
import io.oncegate.content.Template;
import io.oncegate.describe.PathMask;
import io.oncegate.identity.CredentialRules;
import io.oncegate.identity.FingerprintRules;
import io.oncegate.identity.HeldCredentials;
import io.oncegate.identity.IdentityRules;
import io.oncegate.identity.KeyRules;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The identity rules of a route, or of an entry of {@code formerly}, without their secrets.
 *
 * @param url the origin, followed by {@code /...} if the URL has a path
 * @param ignored {@code fingerprint.ignore}, less the provider key's place and what an ignored part
 *     already holds
 */
public record RuleSettings(
    String name,
    String url,
    String urlHash,
    List<Source> scope,
    List<Template> from,
    boolean fromFingerprint,
    @Nullable Source send,
    KeyRules.Format format,
    List<String> ignored,
    CredentialSettings credentials) {
  /** Enough to notice a change, and too few to confirm a guess at a credential. */
  private static final int EQUIVALENT_BYTES = 2;

  /**
   * See {@link CredentialRules}.
   *
   * @param equivalent a short hash of the groups; empty if there are none
   * @param auth a short hash of {@code auth}, then one of each that is equivalent; empty without it
   */
  public record CredentialSettings(
      List<String> headers,
      boolean automatic,
      List<String> format1Headers,
      boolean match,
      String equivalent,
      List<String> auth) {}

  public static RuleSettings of(IdentityRules rules) {
    URI url = URI.create(rules.url().text());
    KeyRules key = rules.key();
    CredentialRules credentials = rules.credentials();
    HeldCredentials held = credentials.held();
    return new RuleSettings(
        rules.upstream(),
        PathMask.origin(url) + (url.getRawPath().isEmpty() ? "" : "/..."),
        rules.url().hash().toHex(),
        rules.scope(),
        key.from(),
        key.fromFingerprint(),
        key.send(),
        key.format(),
        ignored(rules.fingerprint(), key.send()),
        new CredentialSettings(
            credentials.headers(),
            credentials.automatic(),
            credentials.format1Headers(),
            credentials.match(),
            hash(credentials.equivalent()),
            held == null ? List.of() : held.marks(credentials)));
  }

  /** These rules for a request whose key is read only from a header. */
  RuleSettings withHeaderKeysOnly() {
    List<Template> headers =
        from.stream()
            .filter(
                entry -> {
                  Source source = entry.onlySource();
                  return source != null && source.scheme() == Source.Scheme.HEADER;
                })
            .toList();
    return new RuleSettings(
        name, url, urlHash, scope, headers, false, send, format, ignored, credentials);
  }

  private static List<String> ignored(FingerprintRules fingerprint, @Nullable Source send) {
    Set<FingerprintRules.Part> parts = fingerprint.ignoredParts();
    Set<String> names = new TreeSet<>(fingerprint.ignoredOperations());
    parts.forEach(part -> names.add(part.name().toLowerCase(Locale.ROOT)));
    for (Source source : fingerprint.ignored()) {
      FingerprintRules.Part part =
          source.isInBody() ? FingerprintRules.Part.BODY : FingerprintRules.Part.QUERY;
      if (!parts.contains(part) && !source.isSameAs(send)) {
        names.add(source.toString());
      }
    }
    return List.copyOf(names);
  }

  private static String hash(List<List<String>> groups) {
    Digest digest = new Digest("equivalent");
    for (List<String> group : groups) {
      digest.add(group.size());
      group.forEach(digest::add);
    }
    return groups.isEmpty() ? "" : digest.finish(EQUIVALENT_BYTES).toHex();
  }
}
