package io.oncegate.config;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Substitutes environment variables in one scalar, so a value can never change the structure. */
final class Environment {
  private static final Pattern REFERENCE =
      Pattern.compile(
          "(?<escaped>\\$\\$\\{)|\\$\\{(?:(?<name>[A-Za-z_]\\w*)(?::-(?<fallback>[^{}]*))?})?");

  private final Map<String, String> variables;

  Environment(Map<String, String> variables) {
    this.variables = variables;
  }

  Setting scalar(String place, String name, String written, boolean plain) throws ConfigException {
    String text =
        new Setting(place, name, new Setting.Blank()).build(unused -> substitute(written));
    return new Setting(place, name, new Setting.Text(text, written, plain));
  }

  private String substitute(String written) {
    Matcher reference = REFERENCE.matcher(written);
    return reference.replaceAll(unused -> Matcher.quoteReplacement(valueOf(reference)));
  }

  private String valueOf(Matcher reference) {
    if (reference.group("escaped") != null) {
      return "${";
    }
    String name = reference.group("name");
    if (name == null) {
      throw new IllegalArgumentException(
          "write ${NAME} or ${NAME:-default}, or $${ for a literal ${");
    }
    String value = variables.get(name);
    String fallback = reference.group("fallback");
    if (fallback != null && (value == null || value.isEmpty())) {
      return fallback;
    }
    if (value == null) {
      throw new IllegalArgumentException(
          "the environment variable "
              + name
              + " is not set; set it, or write ${"
              + name
              + ":-default}");
    }
    return value;
  }
}
