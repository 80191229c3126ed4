package io.oncegate.config.load;

import static io.oncegate.config.yaml.ValueType.TEXT;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Warnings;
import io.oncegate.core.record.Binding;
import io.oncegate.identity.IdentityRules;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Declares {@code formerly}, and reads the other rules under which one route's records may exist.
 */
final class FormerlyReader {
  /** Each may cost every request a read, and every new key a write. */
  private static final int MAX_ENTRIES = 8;

  private static final int MAX_VARIANTS = 32;

  private static final Section ENTRY = new Section();
  private static final Setting<String> NAME =
      ENTRY.add(
          "name",
          TEXT.readBy(node -> UpstreamReader.checkName(node.text().strip(), node)),
          "The upstream's former name.");
  private static final Setting<URI> URL =
      ENTRY.add(
          "url",
          TEXT.readBy(FormerlyReader::url),
          "Its former url, if that was the same provider and account.");

  static {
    ENTRY.include(IdentityReader.SETTINGS);
  }

  static final Section SETTINGS = new Section();
  private static final Setting<List<ConfigNode>> FORMERLY =
      SETTINGS.add(
          "formerly",
          ValueType.listOf(ValueType.node(ENTRY)),
          "Earlier settings under which records may exist. Each entry overrides any of name, url, key, scope, fingerprint and credentials.");

  /**
   * A preset's entries say how format 1's release read a request, which may concern its webhook
   * too.
   */
  static final Section IN_PRESET = new Section();

  static {
    IN_PRESET.add(
        "formerly",
        ValueType.listOf(
            ValueType.node(
                new Section().include(IdentityReader.SETTINGS).include(WebhookReader.PRESET_ONLY))),
        "");
  }

  /** One set of settings under which records may exist. */
  private record Variant(String name, URI url, Layers layers) {}

  private final Variant current;
  private final SourceReader sources;

  FormerlyReader(String name, URI url, Layers layers, String routeName) {
    this.current = new Variant(name, url, layers);
    // An entry on an upstream may name a path parameter that only some routes have.
    this.sources = new SourceReader(routeName, param -> true);
  }

  /** The user's entries, then the built-in ones for the route's own settings and for each entry. */
  List<IdentityRules> read() throws ConfigException {
    List<Variant> written = written();
    List<IdentityRules> rules = new ArrayList<>();
    for (Variant variant : written) {
      rules.add(rules(variant, variant.layers(), Binding.Rules.FORMAT_2));
    }
    for (Variant variant : Stream.concat(Stream.of(current), written.stream()).toList()) {
      for (Layers layers : builtIn(variant.layers())) {
        rules.add(rules(variant, layers, Binding.Rules.FORMAT_1));
      }
    }
    return rules;
  }

  /**
   * Every choice of at most one entry from each level, since a change at one level may have come
   * with a change at another. An entry above the route may mean a change at its own level, where
   * what the route sets still wins, or a change on the route, so both are tried.
   */
  private List<Variant> written() throws ConfigException {
    Layers layers = current.layers();
    Map<Object, Variant> variants = new LinkedHashMap<>();
    variants.put(meaning(current), current);
    for (ConfigNode ofDefaults : choices(layers.defaults())) {
      if (NAME.isSet(ofDefaults) || URL.isSet(ofDefaults)) {
        throw ofDefaults.error("a former name or url belongs to one upstream; write it there");
      }
      for (ConfigNode ofUpstream : choices(layers.upstream())) {
        for (ConfigNode ofRoute : choices(layers.route())) {
          ConfigNode all = ofRoute.over(ofUpstream.over(ofDefaults));
          Layers inPlace =
              layers
                  .withDefaults(ofDefaults.over(layers.defaults()))
                  .withUpstream(ofUpstream.over(layers.upstream()))
                  .withRoute(ofRoute.over(layers.route()));
          for (Layers each : List.of(inPlace, layers.withRoute(all.over(layers.route())))) {
            Variant variant =
                new Variant(NAME.readOr(all, current.name()), URL.readOr(all, current.url()), each);
            variants.putIfAbsent(meaning(variant), variant);
          }
        }
      }
    }
    if (variants.size() > MAX_VARIANTS) {
      throw FORMERLY
          .node(layers.written())
          .error(
              "combines with the entries at other levels to more than "
                  + MAX_VARIANTS
                  + " settings; drop those whose records have passed their retention");
    }
    return variants.values().stream().skip(1).toList();
  }

  /** Equal for variants whose identity settings come from the same places in the file. */
  private static Object meaning(Variant variant) {
    ConfigNode merged = variant.layers().merged();
    return List.of(
        variant.name(),
        variant.url(),
        IdentityReader.SETTINGS.settings().stream()
            .map(setting -> setting.node(merged).value())
            .toList());
  }

  /** A message leaves out a URL's path, which may be a secret. */
  private static URI url(ConfigNode node) throws ConfigException {
    if (node.text().strip().endsWith("/...")) {
      throw node.error("ends in /...; write the former url's path in place of the dots");
    }
    return Addresses.provider(node);
  }

  private static List<ConfigNode> choices(ConfigNode layer) throws ConfigException {
    return Stream.concat(Stream.of(layer.unset()), entries(layer).stream()).toList();
  }

  private static List<Layers> builtIn(Layers layers) throws ConfigException {
    List<Layers> earlier = new ArrayList<>();
    for (ConfigNode entry : entries(layers.presetRoute())) {
      earlier.add(layers.withPresetRoute(entry.over(layers.presetRoute())));
    }
    for (ConfigNode entry : entries(layers.preset())) {
      earlier.add(layers.withPreset(entry.over(layers.preset())));
    }
    // Format 1 left the headers that choose an operation out of a fingerprint, and so out of this
    // key.
    if (earlier.isEmpty() && IdentityReader.takesKeyFromFingerprint(layers.merged())) {
      earlier.add(layers);
    }
    return earlier;
  }

  private IdentityRules rules(Variant variant, Layers layers, Binding.Rules version)
      throws ConfigException {
    return new IdentityReader(layers, sources, new Warnings())
        .read(variant.name(), variant.url(), version, /* rejectsByDefault= */ false);
  }

  private static List<ConfigNode> entries(ConfigNode layer) throws ConfigException {
    List<ConfigNode> entries = FORMERLY.read(layer);
    if (entries.size() > MAX_ENTRIES) {
      throw FORMERLY
          .node(layer)
          .error(
              "has more than "
                  + MAX_ENTRIES
                  + " entries; drop those whose records have passed their retention");
    }
    for (ConfigNode entry : entries) {
      if (entry.entries().isEmpty()) {
        throw entry.error("overrides nothing; write what was different, as in {name: payments}");
      }
      for (ConfigNode setting : entry.entries().values()) {
        if (!setting.isSet()) {
          throw setting.error("has no value; write what it was, such as [] for no scope");
        }
      }
    }
    return entries;
  }
}
