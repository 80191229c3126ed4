package io.oncegate.config;

import io.oncegate.identity.IdentityRules;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Builds the routes of one upstream. */
final class RouteReader {
  private static final List<String> DEFAULT_METHODS = List.of("POST", "PATCH");

  private final String upstream;
  private final URI url;
  private final Setting inherited;
  private final Warnings warnings;

  /** {@code inherited} is the upstream's settings, already merged with the layers behind it. */
  RouteReader(String upstream, URI url, Setting inherited, Warnings warnings) {
    this.upstream = upstream;
    this.url = url;
    this.inherited = inherited;
    this.warnings = warnings;
  }

  List<Route> listed(List<Setting> entries) throws ConfigException {
    List<Route> routes = new ArrayList<>();
    for (Setting own : entries) {
      Setting match = own.get("match");
      RoutePattern pattern = match.parse(RoutePattern::parse);
      warnIfNeverMatched(match, pattern, routes);
      if (own.get("methods").isSet()) {
        warnings.add(
            own.get("methods"),
            "has no effect here: a listed route protects the method in its match");
      }
      String name = match.text().strip();
      Route route = route(name, pattern, own.over(inherited), pattern::hasParam);
      if (own.get("lookup").isSet()
          && route.mode() == Route.Mode.ENFORCE
          && route.policy().lookup() == null) {
        warnings.add(own.get("lookup"), "is never used; set on_unknown: lookup");
      }
      routes.add(route);
    }
    return List.copyOf(routes);
  }

  /** The default route has no parameters, but it inherits settings meant for routes that do. */
  Route fallback(List<Route> listed) throws ConfigException {
    return route(
        Route.DEFAULT_NAME,
        RoutePattern.ANY,
        inherited,
        param -> listed.stream().anyMatch(route -> route.pattern().hasParam(param)));
  }

  private Route route(
      String name, RoutePattern pattern, Setting settings, Predicate<String> hasParam)
      throws ConfigException {
    boolean listed = !pattern.equals(RoutePattern.ANY);
    Route.Mode mode = settings.get("mode").or(Route.Mode.ENFORCE, RouteReader::mode);
    List<String> methods =
        settings
            .get("methods")
            .listOr(DEFAULT_METHODS, method -> method.parse(RoutePattern::method));
    boolean protects = mode != Route.Mode.OFF && (listed || !methods.isEmpty());
    SourceReader sources = new SourceReader(name, protects ? hasParam : param -> true);
    IdentityRules identity = new IdentityReader(settings, sources).read(upstream, listed);
    PolicyReader policy = new PolicyReader(settings, warnings);
    if (protects) {
      IdentityReader.checkRetention(settings);
    }
    return new Route(
        name,
        pattern,
        mode,
        Set.copyOf(methods),
        protects ? policy.protecting(name, new LookupReader(sources, identity)) : policy.unused(),
        identity,
        settings.get("in_flight_status").or(409, status -> Values.integer(status, 400, 599)),
        ErrorStyle.PLAIN);
  }

  private static Route.Mode mode(Setting setting) throws ConfigException {
    return switch (Values.lowerCase(setting)) {

      // Tools that rewrite YAML 1.1 turn an unquoted off into false.
      case "false" -> Route.Mode.OFF;
      default -> Values.choice(setting, Route.Mode.class);
    };
  }

  private void warnIfNeverMatched(Setting match, RoutePattern pattern, List<Route> earlier) {
    earlier.stream()
        .filter(route -> route.pattern().covers(pattern))
        .findFirst()
        .ifPresent(
            route ->
                warnings.add(
                    match,
                    "is never reached: \""
                        + route.name()
                        + "\" comes first and matches all its requests"));
    if (pattern.startsWith(url.getPath())) {
      warnings.add(match, "repeats the path of url; a route's path is what follows it");
    }
  }
}
