package io.oncegate.proxy;

import io.netty.handler.codec.http.HttpRequest;
import io.oncegate.config.Route;
import io.oncegate.core.Events;
import io.oncegate.core.IdempotencyStatus;
import io.oncegate.core.Subject;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What is known about one request, for the metrics and the access log. */
final class Logbook {
  /** The status that is logged when the caller hung up before any response. */
  private static final int CALLER_LEFT = 499;

  private static final Pattern TRACE_PARENT =
      Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-[0-9a-f]{16}-[0-9a-f]{2}(-.*)?");

  final long startedAtNanos = System.nanoTime();
  String path = "";
  String upstream = "";
  @Nullable Route route;
  @Nullable Subject subject;
  int status = CALLER_LEFT;
  String outcome = IdempotencyStatus.UNPROTECTED.label();
  boolean duplicatePrevented;
  private final String method;
  private final @Nullable String traceId;

  Logbook(HttpRequest request) {
    method = request.method().name();
    String parent = request.headers().get("traceparent");
    Matcher trace = parent == null ? null : TRACE_PARENT.matcher(parent);
    traceId = trace != null && trace.matches() ? trace.group(1) : null;
  }

  Events.Served close() {
    return new Events.Served(
        upstream,
        route == null ? "" : route.name(),
        method,
        path,
        status,
        outcome,
        duplicatePrevented,
        subject,
        traceId,
        System.nanoTime() - startedAtNanos);
  }
}
