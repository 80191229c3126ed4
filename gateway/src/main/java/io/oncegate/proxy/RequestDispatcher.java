package io.oncegate.proxy;

import io.netty.handler.codec.http.HttpRequest;
import io.oncegate.auth.Callers;
import io.oncegate.config.Route;
import io.oncegate.config.RouteMatch;
import io.oncegate.config.Upstream;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.http.HopByHop;
import io.oncegate.identity.FingerprintRules;
import io.oncegate.identity.IdentityRules;
import io.oncegate.webhook.Webhook;
import org.jspecify.annotations.Nullable;

/** The choice, from a request's head, of the handler that serves it. */
final class RequestDispatcher {
  private RequestDispatcher() {}

  static RequestHandler dispatch(
      ProxyContext context, @Nullable String ownPortOf, HttpRequest request, Responder responder)
      throws RefusedRequestException {
    RequestTarget target = RequestTarget.parse(request.uri());
    responder.setPath(target.path());
    Routing.Routed routed = context.routing.find(ownPortOf, request, target);
    Upstream upstream = routed.destination().upstream();
    RouteMatch match = routed.match();
    responder.setRoute(upstream.name(), match);

    Headers received = HopByHop.forwarded(request.headers(), target.query());
    Callers callers = upstream.callers();
    Callers.Recognized caller =
        callers == null
            ? null
            : CallerCheck.admit(callers, routed, request.method().name(), received, responder);
    // A caller may send its token to every upstream, or before `callers` is deployed.
    Headers headers = caller == null ? received.without(Callers.HEADER) : caller.others();
    responder.reserve(routed.destination());
    String host = upstream.preserveHost() ? Framing.host(request, target) : "";
    Request head =
        new Request(
            request.method().name(),
            routed.target().path(),
            routed.target().query(),
            host.isEmpty() ? headers : headers.with("Host", host),
            Bytes.EMPTY);
    responder.setLocations(context.routing.locations(routed, head, request));
    Destination.LoopClients clients = routed.destination().on(responder.loop());
    long length = Framing.length(request);
    if (caller != null
        && upstream.auth() != null
        && upstream.drawsToken(head.method(), routed.target().segmentsIfSplit(), head.query())) {
      return new OwnTokenHandler(caller.token(), responder);
    }
    long tokenRetention = upstream.retentionOfTokensFrom(head.method(), routed.target().segments());
    if (tokenRetention > 0 && upstream.webhook() == null) {
      RequestBody body = new RequestBody(responder.reservation(), match.route(), length);
      return new TokenHandler(clients, match.route(), tokenRetention, head, body, responder);
    }
    VerifyHandler.Opener handler =
        size -> open(context, clients, match, request, head, size, responder);
    Webhook webhook = upstream.webhook();
    if (webhook != null && webhook.verifier() == null) {
      responder.withholdRecord();
    } else if (webhook != null && !onlyReads(head, length, match)) {
      RequestBody body = new RequestBody(responder.reservation(), match.route(), length);
      return new VerifyHandler(context.workers, webhook, head, body, responder, handler);
    }
    return handler.open(length);
  }

  /**
   * Whether a request cannot be a delivery. A handler that ignores the method would take a GET with
   * a body or a method override for one, and a GET on a protected route would reach the records.
   */
  private static boolean onlyReads(Request head, long length, RouteMatch match) {
    return (head.method().equals("GET") || head.method().equals("HEAD"))
        && length == 0
        && !FingerprintRules.choosesOperation(head.headers())
        && !match.protects();
  }

  private static RequestHandler open(
      ProxyContext context,
      Destination.LoopClients clients,
      RouteMatch match,
      HttpRequest request,
      Request head,
      long length,
      Responder responder)
      throws RefusedRequestException {
    if (match.protects() && match.route().mode() == Route.Mode.OBSERVE) {
      return new ObserveHandler(context, clients.client(), match, head, length, responder);
    }
    if (match.protects()) {
      requireIdentityHeaders(request, match.route().identity());
    }
    if (!match.protects() || match.route().identity().passesUnread(head, match.params())) {
      return PassthroughHandler.start(
          clients.client(), head, length, match.route().policy().timeouts(), responder);
    }
    return new EnforceHandler(context, clients, match, head, length, responder);
  }

  private static void requireIdentityHeaders(HttpRequest request, IdentityRules identity)
      throws RefusedRequestException {
    for (String name : HopByHop.droppedByName(request.headers())) {
      if (identity.dependsOn(name)) {
        throw RefusedRequestException.badRequest(
            "Its Connection header asks to drop " + name + ", which identifies it.");
      }
    }
  }
}
