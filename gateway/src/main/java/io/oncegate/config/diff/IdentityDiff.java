package io.oncegate.config.diff;

import io.oncegate.config.diff.Change.Consequence;
import io.oncegate.content.Source;
import io.oncegate.content.Template;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The identity rules that one request gets, in a form in which equal effects compare as equal.
 *
 * @param params the request's path parameters
 */
record IdentityDiff(RuleSettings rules, Map<String, String> params) {
  private static final String NEW_IDS = "existing keys would get new record ids and be sent again";

  /** A setting that differs, and a clause that says how and with what effect. */
  record Difference(Consequence effect, String setting, String clause) {}

  /** {@code isFormer} says whether {@code next} is an entry of {@code formerly}. */
  List<Difference> changesTo(IdentityDiff next, boolean isFormer) {
    List<Difference> changes = new ArrayList<>();
    if (!rules.name().equals(next.rules.name())) {
      changes.add(
          new Difference(
              Consequence.SENT_AGAIN,
              "name",
              "the upstream %s is renamed to %s, so %s"
                  .formatted(rules.name(), next.rules.name(), NEW_IDS)));
    }
    if (!keysSurviveIn(next)) {
      changes.add(change(Consequence.SENT_AGAIN, "key.from", from(), next.from(), NEW_IDS));
    }
    if (!scope().equals(next.scope())) {
      changes.add(
          change(Consequence.SENT_AGAIN, "scope", rules.scope(), next.rules.scope(), NEW_IDS));
    }
    String newKeys = "the provider would not recognise existing keys";
    if (!sendsLike(next)) {
      // A place in the body is left out of the fingerprint.
      Consequence effect =
          rules.fromFingerprint() && (sendsInBody() || next.sendsInBody())
              ? Consequence.SENT_AGAIN
              : Consequence.OTHER_PROVIDER_KEY;
      changes.add(change(effect, "key.send", send(), next.send(), newKeys));
    } else if (derivesProviderKeys() && rules.format() != next.rules.format()) {
      changes.add(
          change(Consequence.OTHER_PROVIDER_KEY, "key.format", format(), next.format(), newKeys));
    }
    if (!rules.ignored().equals(next.rules.ignored())) {
      changes.add(
          change(
              rules.fromFingerprint() ? Consequence.SENT_AGAIN : Consequence.UNANSWERED,
              "fingerprint.ignore",
              rules.ignored(),
              next.rules.ignored(),
              rules.fromFingerprint()
                  ? NEW_IDS
                  : "retries of existing keys would get new fingerprints and be refused as key_reused"));
    }
    if (!rules.urlHash().equals(next.rules.urlHash())) {
      changes.add(urlChange(next.rules.url()));
    }
    changes.addAll(credentialChanges(next.rules.credentials(), isFormer));
    return changes;
  }

  private Difference urlChange(String next) {
    String how =
        rules.url().equals(next)
            ? "gets another path"
            : "changes from " + rules.url() + " to " + next;
    return new Difference(
        Consequence.NOTICE,
        "url",
        "url %s, so retries of existing keys would be refused as key_reused, which is right unless it is the same provider and account"
            .formatted(how));
  }

  private List<Difference> credentialChanges(
      RuleSettings.CredentialSettings next, boolean isFormer) {
    RuleSettings.CredentialSettings own = rules.credentials();
    List<Difference> changes = new ArrayList<>();
    // An entry cannot unset a list, and only format 1's records need it to name the old one.
    if (!own.format1Headers().equals(next.format1Headers())
        || (!isFormer && !headers(own).equals(headers(next)))) {
      changes.add(
          change(
              Consequence.NOTICE,
              "credentials.headers",
              headers(own),
              headers(next),
              "existing records stay bound to the old ones, and retries of those in format 1 may be refused as credential_mismatch"));
    }
    if (own.match() != next.match()) {
      changes.add(
          change(
              Consequence.NOTICE,
              "credentials.match",
              own.match(),
              next.match(),
              own.match()
                  ? "any caller could get the answers of existing keys"
                  : "any caller can still get the answers of existing keys"));
    }
    if (!own.equivalent().equals(next.equivalent())) {
      changes.add(
          new Difference(
              Consequence.NOTICE,
              "credentials.equivalent",
              "credentials.equivalent changes, so other callers may count as the same, and a retry with a value that has left its group is refused as credential_mismatch"));
    }
    String auth = authChange(own.auth(), next.auth());
    if (auth != null) {
      changes.add(new Difference(Consequence.NOTICE, "auth", auth));
    }
    return changes;
  }

  private static @Nullable String authChange(List<String> before, List<String> after) {
    String refused = ", so retries of existing keys would be refused as key_reused";
    if (before.isEmpty()) {
      return after.isEmpty()
          ? null
          : "auth is added" + refused + " unless their callers sent these very credentials";
    }
    if (after.isEmpty()) {
      return "auth is removed" + refused;
    }
    return after.contains(before.get(0))
        ? null
        : "auth changes"
            + refused
            + "; if it is the same account, list the old and the new value under credentials.equivalent";
  }

  private static String headers(RuleSettings.CredentialSettings credentials) {
    if (!credentials.automatic()) {
      return credentials.headers().toString();
    }
    return "the automatic ones"
        + (credentials.headers().isEmpty() ? "" : " with " + credentials.headers());
  }

  private static Difference change(
      Consequence effect, String setting, Object before, Object after, String result) {
    String how =
        before.toString().equals(after.toString()) && effect == Consequence.SENT_AGAIN
            ? "reads another part of the path"
            : "changes from " + before + " to " + after;
    return new Difference(effect, setting, setting + " " + how + ", so " + result);
  }

  /**
   * A source at the end is read only for requests that had no key, unless every request had one.
   */
  private boolean keysSurviveIn(IdentityDiff next) {
    List<List<Object>> own = templates();
    List<List<Object>> other = next.templates();
    return rules.fromFingerprint()
        ? next.rules.fromFingerprint() && own.equals(other)
        : Collections.indexOfSubList(other, own) == 0;
  }

  /** Whether the request can have a key at all under these rules. */
  boolean findsKeys() {
    return rules.fromFingerprint() || !templates().isEmpty();
  }

  /** Leaves out those that name a parameter which this request's route lacks. */
  Stream<Template> usableTemplates() {
    return rules.from().stream()
        .filter(
            template ->
                template.sources().stream().allMatch(source -> !valueOf(source).equals("")));
  }

  /** Each usable template as texts and sources, with the request's path parameters filled in. */
  private List<List<Object>> templates() {
    return usableTemplates().map(this::parts).distinct().toList();
  }

  private List<Object> parts(Template template) {
    List<Object> parts = new ArrayList<>(template.texts());
    template.sources().forEach(source -> parts.add(valueOf(source)));
    return parts;
  }

  private List<Object> scope() {
    return rules.scope().stream().map(this::valueOf).toList();
  }

  /** A path parameter counts by its value, so that renaming it changes nothing. */
  private Object valueOf(Source source) {
    return switch (source.scheme()) {
      case PATH ->
          source.equals(Source.WHOLE_PATH) ? source : params.getOrDefault(source.name(), "");
      case HEADER -> new Source(source.scheme(), source.name().toLowerCase(Locale.ROOT));
      default -> source;
    };
  }

  private boolean sendsLike(IdentityDiff next) {
    Source send = rules.send();
    return send == null ? next.rules.send() == null : send.isSameAs(next.rules.send());
  }

  private boolean sendsInBody() {
    Source send = rules.send();
    return send != null && send.isInBody();
  }

  private boolean derivesProviderKeys() {
    Source send = rules.send();
    return send != null
        && (rules.fromFingerprint()
            || rules.from().stream().anyMatch(entry -> !send.isSameAs(entry.onlySource())));
  }

  private List<String> from() {
    Stream<String> last = rules.fromFingerprint() ? Stream.of("fingerprint") : Stream.empty();
    return Stream.concat(rules.from().stream().map(Template::toString), last).toList();
  }

  String send() {
    return Objects.toString(rules.send(), "none");
  }

  String format() {
    return rules.format().name().toLowerCase(Locale.ROOT);
  }
}
