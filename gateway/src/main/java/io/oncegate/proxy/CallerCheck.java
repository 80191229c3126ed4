package io.oncegate.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.auth.Auth;
import io.oncegate.auth.Callers;
import io.oncegate.config.Upstream;
import io.oncegate.content.Source;
import io.oncegate.content.WireText;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Problem;
import io.oncegate.identity.IdentityRules;

/**
 * The check of a request's head against {@code callers}. Nothing after it sees the caller's token,
 * or the caller's own values for the headers that {@code auth} sets.
 */
final class CallerCheck {
  private CallerCheck() {}

  static Callers.Recognized admit(
      Callers callers, Routing.Routed routed, String method, Headers headers, Responder responder)
      throws RefusedRequestException {
    Upstream upstream = routed.destination().upstream();
    Auth auth = upstream.auth();
    IdentityRules identity = routed.match().route().identity();
    Callers.Recognized caller =
        callers.recognize(
            headers,
            name ->
                identity.isCredential(new Source(Source.Scheme.HEADER, name))
                    || (auth != null && auth.sets(name)));
    if (caller == null) {
      throw new RefusedRequestException(Problem.CALLER_UNAUTHORIZED, "");
    }
    Headers others = caller.others();
    if (auth != null) {
      for (String name : auth.headerNames()) {
        others = others.without(name);
      }
    }
    if (holds(routed.target(), caller.token())) {
      responder.setPath("/" + upstream.name());
      throw misplaced("its path or query");
    }
    for (Headers.Field field : others.fields()) {
      if (field.value().contains(caller.token())) {
        throw misplaced("a header that is not for credentials");
      }
    }
    // The answer to a TRACE is the request as it arrived (RFC 9110, section 9.3.8).
    if (auth != null && (method.equalsIgnoreCase("TRACE") || method.equalsIgnoreCase("TRACK"))) {
      throw RefusedRequestException.badRequest("Its method would echo the gateway's credentials.");
    }
    responder.setCaller(caller.name());
    return new Callers.Recognized(caller.name(), caller.token(), others);
  }

  private static boolean holds(RequestTarget target, String token) {
    String written = target.query() == null ? target.path() : target.path() + "?" + target.query();
    byte[] bytes = written.getBytes(ISO_8859_1);
    return written.contains(token)
        || new String(WireText.unescape(bytes, 0, bytes.length, false), ISO_8859_1).contains(token);
  }

  private static RefusedRequestException misplaced(String place) {
    return RefusedRequestException.badRequest(
        "The caller's token is also in " + place + ", where it would reach the provider.");
  }
}
