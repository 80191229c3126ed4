package io.oncegate.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Settings that are legal but odd. One that many routes inherit is reported once. */
final class Warnings {
  private final Set<String> messages = new LinkedHashSet<>();

  void add(Setting setting, String message) {
    messages.add(setting.say(message));
  }

  /** Warns about two settings that do not go together, at one that the file sets. */
  void add(Setting one, Setting other, String message) {
    add(one.isSet() ? one : other, message);
  }

  List<String> toList() {
    return List.copyOf(messages);
  }
}
