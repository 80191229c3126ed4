package io.oncegate.proxy;

import io.netty.handler.codec.http.HttpRequest;
import io.oncegate.config.Route;
import io.oncegate.config.RouteMatch;
import io.oncegate.config.Upstream;
import io.oncegate.core.Bytes;
import io.oncegate.core.Headers;
import io.oncegate.core.Request;
import io.oncegate.http.HopByHop;
import io.oncegate.identity.IdentityRules;
import org.jspecify.annotations.Nullable;

/** Decides from a request's head how the request is served. */
final class Reception {
  private Reception() {}

  static Visit receive(
      Site site, @Nullable String ownPortOf, HttpRequest request, Responder responder)
      throws Refusal {
    Target target = Target.parse(request.uri());
    responder.setPath(target.path());
    Routing.Way way = site.routing.find(ownPortOf, request, target);
    Upstream upstream = way.destination().upstream();
    RouteMatch match = way.match();
    responder.setRoute(upstream.name(), match.route());

    Headers headers = HopByHop.endToEnd(request.headers());
    String host = upstream.preserveHost() ? Framing.host(request, target) : "";
    Request head =
        new Request(
            request.method().name(),
            way.target().path(),
            way.target().query(),
            host.isEmpty() ? headers : headers.with("Host", host),
            Bytes.EMPTY);
    Destination.Lane lane = way.destination().on(responder.loop());
    long length = Framing.length(request);
    if (match.protects() && match.route().mode() == Route.Mode.OBSERVE) {
      return new ObservedVisit(site, lane.link(), match, head, length, responder);
    }
    if (match.protects()) {
      requireIdentityHeaders(request, match.route().identity());
    }
    if (!match.protects() || match.route().identity().passesUnread(head, match.params())) {
      return StreamedVisit.start(
          lane.link(), head, length, match.route().policy().timeouts(), responder);
    }
    return new ProtectedVisit(site, lane, match, head, length, responder);
  }

  private static void requireIdentityHeaders(HttpRequest request, IdentityRules identity)
      throws Refusal {
    for (String name : HopByHop.droppedByName(request.headers())) {
      if (identity.dependsOn(name)) {
        throw Refusal.badRequest(
            "Its Connection header asks to drop " + name + ", which identifies it.");
      }
    }
  }
}
