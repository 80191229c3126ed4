package io.oncegate.config.diff;

import io.oncegate.config.Route;
import io.oncegate.config.RoutePattern;
import io.oncegate.core.record.Binding;
import java.util.List;
import java.util.stream.Stream;

/**
 * The settings of a {@link Route} that decide whether a retry finds its record.
 *
 * @param formerly the entries that the user wrote; the built-in ones come and go with releases
 */
public record RouteSettings(
    String name,
    RoutePattern pattern,
    Route.Mode mode,
    List<String> methods,
    long retentionMillis,
    RuleSettings own,
    List<RuleSettings> formerly) {
  static RouteSettings of(Route route) {
    return new RouteSettings(
        route.name(),
        route.pattern(),
        route.mode(),
        route.methods().stream().sorted().toList(),
        route.policy().retentionMillis(),
        RuleSettings.of(route.identity()),
        route.identity().formerly().stream()
            .filter(former -> former.version() != Binding.Rules.FORMAT_1)
            .map(RuleSettings::of)
            .toList());
  }

  public boolean isDefault() {
    return name.equals(Route.DEFAULT_NAME);
  }

  /** Observing leaves no record that enforcing would read. */
  public boolean keepsRecords() {
    return mode == Route.Mode.ENFORCE && !(isDefault() && methods.isEmpty());
  }

  /** Its own rules, then the former ones. */
  Stream<RuleSettings> allRules() {
    return Stream.concat(Stream.of(own), formerly.stream());
  }
}
