package io.oncegate.config;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** What may stand at one place in the file. {@link Schema} is built from these. */
interface Shape {
  Shape TEXT = Setting::text;

  /** Any tree. */
  Shape ANY = setting -> {};

  void check(Setting setting) throws ConfigException;

  /** A list, or one item without the brackets. */
  static Shape listOf(Shape item) {
    return setting -> {
      if (setting.value() instanceof Setting.Text text
          && text.plain()
          && text.written().contains(",")) {
        throw setting.error(
            "write several values as a list, [a, b], or quote one value that holds a comma");
      }
      for (Setting each : setting.items()) {
        item.check(each);
      }
    };
  }

  /** A map whose keys the user chooses. */
  static Shape mapOf(Shape value) {
    return setting -> {
      requireMap(setting, "name: value");
      for (Setting each : setting.entries().values()) {
        value.check(each);
      }
    };
  }

  static Section section() {
    return new Section(Map.of());
  }

  private static void requireMap(Setting setting, String example) throws ConfigException {
    if (setting.isSet() && !(setting.value() instanceof Setting.Entries)) {
      String found = setting.value() instanceof Setting.Items ? "a list" : "a single value";
      throw setting.error("expected a map (" + example + "), not " + found);
    }
  }

  /** A map with fixed keys. */
  record Section(Map<String, Shape> keys) implements Shape {
    /** A key that the product reserves and refuses, so that nobody relies on it. */
    private static final Shape UNSUPPORTED =
        setting -> {
          throw setting.error("is not supported in this version");
        };

    Section with(String key, Shape shape) {
      Map<String, Shape> more = new LinkedHashMap<>(keys);
      more.put(key, shape);
      return new Section(more);
    }

    Section unsupported(String key) {
      return with(key, UNSUPPORTED);
    }

    @Override
    public void check(Setting setting) throws ConfigException {
      requireMap(setting, "its keys are " + String.join(", ", validKeys()));
      for (Map.Entry<String, Setting> entry : setting.entries().entrySet()) {
        Shape shape = keys.get(entry.getKey());
        if (shape != null) {
          shape.check(entry.getValue());
        } else if (!entry.getKey().startsWith("x-")) {
          throw new Setting(entry.getValue().place(), setting.name(), setting.value())
              .error(unknown(entry.getKey()));
        }
      }
    }

    private List<String> validKeys() {
      return keys.keySet().stream().filter(key -> !UNSUPPORTED.equals(keys.get(key))).toList();
    }

    private String unknown(String written) {
      // In {token:abc} the value is part of the key, and it may be a secret.
      String key = written.split("[:= ]", 2)[0];
      if (keys.containsKey(key)) {
        return "put a colon and a space between \"" + key + "\" and its value";
      }
      String outer = key.split("\\.", 2)[0];
      if (keys.containsKey(outer)) {
        return "unknown key \""
            + key
            + "\"; nest it under \""
            + outer
            + "\" instead of using a dot";
      }
      String lowerCase = key.toLowerCase(Locale.ROOT);
      String nearest =
          Collections.min(
              validKeys(),
              Comparator.comparing(
                  valid -> LevenshteinDistance.getDefaultInstance().apply(lowerCase, valid)));
      return "unknown key \""
          + key
          + "\"; the nearest valid key is \""
          + nearest
          + "\" (valid here: "
          + String.join(", ", validKeys())
          + ")";
    }
  }
}
