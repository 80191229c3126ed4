package io.oncegate.config.diff;

import io.oncegate.config.Upstream;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The settings of an {@link Upstream} that decide whether a retry finds its record.
 *
 * @param port its own; 0 if it has none, or no fixed one
 * @param routes in the order in which they are tried, with the default route last
 */
public record UpstreamSettings(List<String> hosts, int port, List<RouteSettings> routes) {
  /** Where one request goes. */
  record Reached(RouteSettings route, Map<String, String> params, boolean keepsRecord) {}

  public static UpstreamSettings of(Upstream upstream) {
    InetSocketAddress listen = upstream.listen();
    return new UpstreamSettings(
        upstream.hosts(),
        listen == null ? 0 : listen.getPort(),
        Stream.concat(upstream.routes().stream(), Stream.of(upstream.fallback()))
            .map(RouteSettings::of)
            .toList());
  }

  public String name() {
    return routes.get(0).own().name();
  }

  public String urlHash() {
    return routes.get(0).own().urlHash();
  }

  /** Whether the other's URL is this one's, or is in its {@code formerly}. */
  public boolean knowsUrlOf(UpstreamSettings other) {
    return urlHash().equals(other.urlHash())
        || formerly().stream().anyMatch(former -> former.urlHash().equals(other.urlHash()));
  }

  public boolean keepsRecords() {
    return routes.stream().anyMatch(RouteSettings::keepsRecords);
  }

  /** The entries of {@code formerly} on all routes. */
  public List<RuleSettings> formerly() {
    return routes.stream().flatMap(route -> route.formerly().stream()).distinct().toList();
  }

  /** The other names that those entries give. */
  public List<String> formerNames() {
    return formerly().stream()
        .map(RuleSettings::name)
        .filter(former -> !former.equals(name()))
        .distinct()
        .toList();
  }

  /** As {@link Upstream#route}. */
  Reached route(String method, List<String> path) {
    for (RouteSettings route : routes) {
      Map<String, String> params = route.pattern().match(method, path);
      if (params != null) {
        boolean protects = !route.isDefault() || route.methods().contains(method);
        return new Reached(route, params, protects && route.keepsRecords());
      }
    }
    throw new IllegalStateException("The default route matches every request.");
  }
}
