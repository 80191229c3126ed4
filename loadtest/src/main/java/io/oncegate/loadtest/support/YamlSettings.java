package io.oncegate.loadtest.support;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** Changes to a gateway's configuration file, as {@code --set} gives them. */
public final class YamlSettings {
  private static final YAMLMapper YAML = new YAMLMapper();

  private YamlSettings() {}

  /**
   * The text of the changed file.
   *
   * @param settings YAML values by dotted path, such as server.threads
   */
  public static String apply(String file, Map<String, String> settings) {
    ObjectNode config = (ObjectNode) YAML.readTree(file);
    settings.forEach((path, value) -> set(config, path, value));
    return YAML.writeValueAsString(config);
  }

  private static void set(ObjectNode config, String path, String value) {
    List<String> names = List.of(path.split("\\.", -1));
    ObjectNode parent = config;
    for (String name : names.subList(0, names.size() - 1)) {
      parent = parent.withObjectProperty(name);
    }
    parent.set(names.get(names.size() - 1), YAML.readTree(value));
  }
}
