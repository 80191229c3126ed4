package io.oncegate.auth;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.NodeSchema;
import io.oncegate.config.yaml.ValueType;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads a map of names to secrets. A slip such as {@code {name:secret}} or {@code {name: sec,ret}}
 * makes a key of the secret, so no message names a key before it is known to have a value.
 */
final class SecretEntries {
  /** A value in such a map. The schema's own message for a missing one would name its key. */
  static final ValueType<ConfigNode> VALUE =
      ValueType.node(new NodeSchema.Scalar("{\"type\": [\"string\", \"number\"]}", node -> node));

  private SecretEntries() {}

  /** A section whose lines are all commented out must not switch a check off unnoticed. */
  static boolean isWritten(ConfigNode section, String example) throws ConfigException {
    if (section.value() instanceof ConfigNode.Blank
        || (section.isSet() && section.entries().isEmpty())) {
      throw section.error("is empty; write " + example + ", or remove the line");
    }
    return section.isSet();
  }

  /** {@code rule} says in words what {@code name} allows. */
  static Map<String, ConfigNode> read(ConfigNode map, Pattern name, String rule)
      throws ConfigException {
    for (Map.Entry<String, ConfigNode> entry : map.entries().entrySet()) {
      ConfigNode unnamed = new ConfigNode(entry.getValue().place(), map.name(), map.value());
      if (!entry.getValue().isSet()) {
        throw unnamed.error(
            "has a name without a value; put a colon and a space between the two, and quote a value that holds a comma");
      }
      if (!name.matcher(entry.getKey()).matches()) {
        throw unnamed.error("has a name that cannot be used; a name has " + rule);
      }
    }
    return map.entries();
  }

  /** Without the line break that a value from a secret store often ends in. */
  static String text(ConfigNode node) throws ConfigException {
    String text = node.text().strip();
    if (text.isEmpty()) {
      throw node.error("is empty");
    }
    return text;
  }
}
