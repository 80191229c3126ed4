package io.oncegate.config;

import static io.oncegate.config.Shape.ANY;
import static io.oncegate.config.Shape.TEXT;
import static io.oncegate.config.Shape.listOf;
import static io.oncegate.config.Shape.mapOf;
import static io.oncegate.config.Shape.section;

import io.oncegate.config.Shape.Section;

/**
 * Every key of the file. The whole file is checked against this before any layer is merged, so a
 * mistake is reported even where a nearer layer overrides it.
 */
final class Schema {
  private static final Shape TEXTS = listOf(TEXT);
  private static final Shape DURATION = Values::millisOrZero;
  private static final Shape SWITCH = Values::bool;

  private static final Section MATCHER =
      section()
          .with("status", TEXTS)
          .with("equals", mapOf(TEXT))
          .with("exists", TEXTS)
          .with("missing", TEXTS);

  private static final Shape RESPONSES =
      listOf(item -> (item.value() instanceof Setting.Entries ? MATCHER : TEXT).check(item));

  private static final Section LOOKUP =
      section()
          .with("request", TEXT)
          .with("headers", mapOf(TEXT))
          .with("body", ANY)
          .with("found", MATCHER)
          .with("absent", MATCHER)
          .with(
              "answer",
              section().with("status", TEXT).with("body", TEXT).with("fields", mapOf(TEXT)))
          .with("on_absent", TEXT)
          .with("before_first_send", SWITCH);

  private static final Section ROUTE_SETTINGS =
      section()
          .with("mode", TEXT)
          .with("methods", TEXTS)
          .with("on_unknown", TEXT)
          .with("provider_window", DURATION)
          .with("retention", DURATION)
          .with("lease", DURATION)
          .with("wait", DURATION)
          .with("settle", DURATION)
          .with("in_flight_status", TEXT)
          .with(
              "timeouts",
              section().with("connect", DURATION).with("response", DURATION).with("late", DURATION))
          .with("limits", section().with("request_body", TEXT).with("response_body", TEXT))
          .with("scope", TEXTS)
          .with(
              "key",
              section()
                  .with("from", TEXTS)
                  .with("missing", TEXT)
                  .with("send", TEXT)
                  .with("format", TEXT)
                  .with("max_length", TEXT))
          .with("fingerprint", section().with("ignore", TEXTS))
          .with(
              "credentials",
              section()
                  .with("headers", TEXTS)
                  .with("match", SWITCH)
                  .with("equivalent", listOf(TEXTS)))
          .with(
              "responses",
              section()
                  .with("release", RESPONSES)
                  .with("unknown", RESPONSES)
                  .with("replayed", RESPONSES)
                  .with("rejected", RESPONSES))
          .with("lookup", LOOKUP)
          .with(
              "follow",
              section()
                  .with("when", MATCHER)
                  .with("request", TEXT)
                  .with("headers", TEXTS)
                  .with("status", TEXT));

  private static final Section DEFAULTS =
      ROUTE_SETTINGS.with("breaker", section().with("after", TEXT).with("cooldown", DURATION));

  private static final Section UPSTREAM =
      DEFAULTS
          .with("url", TEXT)
          .with("listen", TEXT)
          .with("tls", section().with("ca", TEXT).with("cert", TEXT).with("key", TEXT))
          .with("routes", listOf(ROUTE_SETTINGS.with("match", TEXT)))
          .unsupported("preset")
          .unsupported("hosts")
          .unsupported("preserve_host");

  private static final Section STORE =
      section()
          .with("redis", TEXT)
          .with("path", TEXT)
          .with("timeout", DURATION)
          .unsupported("cluster")
          .unsupported("acks")
          .unsupported("encryption_keys");

  static final Section FILE =
      section()
          .with("listen", TEXT)
          .with("admin", section().with("listen", TEXT).with("token", TEXT))
          .with("store", STORE)
          .with("defaults", DEFAULTS)
          .with("upstreams", mapOf(UPSTREAM))
          .unsupported("tls");

  private Schema() {}
}
