package io.oncegate.config.diff;

import io.oncegate.content.Source;
import io.oncegate.content.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Writes the entry of {@code formerly} that gives a request, on its new route, its old rules. */
final class FormerlyEntry {
  private final IdentityDiff old;
  private final Map<String, String> newParams;
  private boolean lacksParam;

  private FormerlyEntry(IdentityDiff old, Map<String, String> newParams) {
    this.old = old;
    this.newParams = newParams;
  }

  /**
   * The entry as YAML; null if there can be none.
   *
   * @param settings those that it must override
   */
  static @Nullable String of(IdentityDiff old, IdentityDiff current, Set<String> settings) {
    return new FormerlyEntry(old, current.params()).write(settings);
  }

  private @Nullable String write(Set<String> settings) {
    RuleSettings rules = old.rules();
    List<String> fields = new ArrayList<>();
    if (settings.contains("name")) {
      fields.add("name: " + quoted(rules.name()));
    }
    if (settings.contains("url")) {
      fields.add("url: " + quoted(rules.url()));
    }
    if (settings.contains("scope")) {
      fields.add("scope: " + list(scope()));
    }
    List<String> key = new ArrayList<>();
    if (settings.contains("key.from")) {
      key.add("from: " + list(from()));
    }
    if (settings.contains("key.send")) {
      key.add("send: " + quoted(old.send()));
    }
    if (settings.contains("key.send") || settings.contains("key.format")) {
      key.add("format: " + old.format());
    }
    if (!key.isEmpty()) {
      fields.add("key: " + map(key));
    }
    if (settings.contains("fingerprint.ignore")) {
      fields.add("fingerprint: {ignore: " + list(rules.ignored()) + "}");
    }
    if (settings.contains("credentials.headers")) {
      fields.add("credentials: {headers: " + list(rules.credentials().format1Headers()) + "}");
    }
    return fields.isEmpty() || lacksParam ? null : map(fields);
  }

  /** A webhook preset adds its own scope to every entry, and starts that with the whole path. */
  private List<String> scope() {
    List<Source> scope = old.rules().scope();
    int presets = scope.lastIndexOf(Source.WHOLE_PATH);
    return (presets < 0 ? scope : scope.subList(0, presets))
        .stream().map(source -> onNewRoute(source).toString()).toList();
  }

  private List<String> from() {
    List<String> from = new ArrayList<>();
    for (Template template : old.usableTemplates().toList()) {
      List<Source> sources = template.sources().stream().map(this::onNewRoute).toList();
      from.add(new Template(template.texts(), sources).toString());
    }
    if (old.rules().fromFingerprint()) {
      from.add("fingerprint");
    }
    return from;
  }

  /** The new route may have another name for a path parameter, or none. */
  private Source onNewRoute(Source source) {
    if (source.scheme() != Source.Scheme.PATH || source.equals(Source.WHOLE_PATH)) {
      return source;
    }
    String value = old.params().get(source.name());
    for (Map.Entry<String, String> param : newParams.entrySet()) {
      if (param.getValue().equals(value)) {
        return new Source(Source.Scheme.PATH, param.getKey());
      }
    }
    lacksParam |= value != null || newParams.containsKey(source.name());
    return source;
  }

  private static String map(List<String> fields) {
    return "{" + String.join(", ", fields) + "}";
  }

  private static String list(List<String> values) {
    return values.stream().map(FormerlyEntry::quoted).collect(Collectors.joining(", ", "[", "]"));
  }

  /** A JSON string is a YAML one. The file would take an unescaped "${" for a variable. */
  private static String quoted(String value) {
    StringBuilder text = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(value.replace("${", "$${"), text);
    return text.append('"').toString();
  }
}
