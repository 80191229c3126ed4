package io.oncegate.config;

import java.util.LinkedHashMap;
import java.util.Map;

/** What may stand at one place in the file. {@link Schema} is built from these. */
interface Shape {
  Shape TEXT = Setting::text;

  /** Any tree. */
  Shape ANY = setting -> {};

  void check(Setting setting) throws ConfigException;

  static Shape listOf(Shape item) {
    return new ListOf(item);
  }

  static Shape mapOf(Shape value) {
    return new MapOf(value);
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

  /** A list, or one item without the brackets. */
  record ListOf(Shape item) implements Shape {
    @Override
    public void check(Setting setting) throws ConfigException {
      if (setting.value() instanceof Setting.Text text
          && text.plain()
          && text.written().contains(",")) {
        throw setting.error(
            "write several values as a list, [a, b], or quote one value that holds a comma");
      }
      for (Setting each : setting.items()) {
        item.check(each);
      }
    }
  }

  /** A map whose keys the user chooses. */
  record MapOf(Shape value) implements Shape {
    @Override
    public void check(Setting setting) throws ConfigException {
      requireMap(setting, "name: value");
      for (Setting each : setting.entries().values()) {
        value.check(each);
      }
    }
  }

  /** A single value, or a map with fixed keys. */
  record TextOr(Section section) implements Shape {
    @Override
    public void check(Setting setting) throws ConfigException {
      (setting.value() instanceof Setting.Entries ? section : TEXT).check(setting);
    }
  }

  /** A map with fixed keys. */
  record Section(Map<String, Shape> keys) implements Shape {
    Section with(String key, Shape shape) {
      Map<String, Shape> more = new LinkedHashMap<>(keys);
      more.put(key, shape);
      return new Section(more);
    }

    @Override
    public void check(Setting setting) throws ConfigException {
      requireMap(setting, "its keys are " + String.join(", ", keys.keySet()));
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
      return "unknown key \""
          + key
          + "\"; the nearest valid key is \""
          + Spelling.nearest(key, keys.keySet())
          + "\" (valid here: "
          + String.join(", ", keys.keySet())
          + ")";
    }
  }
}
