package io.oncegate.config;

import java.net.InetSocketAddress;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
import java.net.URI;

/**
 * One provider.
 *
 * @param url http or https, with a host; its path has no trailing slash
 * @param listen its own port, where it is served with no prefix
 * @param routes the listed routes, in the order in which they are tried
 * @param fallback the route of every request that no listed route matches
 */
public record Upstream(
    String name, URI url, @Nullable InetSocketAddress listen, Tls tls, Breaker breaker,
    List<Route> routes, Route fallback) {

  /**
   * The first route that matches a request.
   *
   * @param segments the percent-decoded, non-empty segments of the path below {@code url}
   */
  public RouteMatch route(String method, List<String> segments) {
    String upperCase = method.toUpperCase(Locale.ROOT);
    for (Route route : routes) {
      Map<String, String> params = route.pattern().match(upperCase, segments);
      if (params != null) {
        return new RouteMatch(route, params, route.mode() == Route.Mode.ENFORCE);
      }
    }
    boolean protects = fallback.mode() == Route.Mode.ENFORCE && fallback.methods().contains(upperCase);
    return new RouteMatch(fallback, Map.of(), protects);
  }

  /** PEM files: the authorities to trust instead of the JDK's, and a client certificate. */
  public record Tls(@Nullable Path ca, @Nullable Path cert, @Nullable Path key) {}

  /** After this many unknown outcomes in a row no new key is claimed; 0 means never. */
  public record Breaker(int after, long cooldownMillis) {}
}
