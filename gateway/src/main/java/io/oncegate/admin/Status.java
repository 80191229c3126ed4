package io.oncegate.admin;

import io.oncegate.config.Route;
import io.oncegate.config.Upstream;
import io.oncegate.core.Bytes;
import io.oncegate.core.Headers;
import io.oncegate.core.Response;
import io.oncegate.store.Backend;
import io.prometheus.client.Collector.MetricFamilySamples.Sample;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.common.TextFormat;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** How the gateway is doing: for a load balancer, for Prometheus and for the console. */
final class Status {
  private static final String REQUESTS = "oncegate_requests_total";
  private static final String BREAKER = "oncegate_breaker_state";
  private static final Map<String, String> FIELD_OF_METRIC =
      Map.of(
          "oncegate_duplicates_prevented_total", "duplicates_prevented",
          "oncegate_in_flight_records", "in_flight",
          "oncegate_unknown_records", "unknown",
          "oncegate_oldest_unknown_age_seconds", "oldest_unknown_seconds");

  private final List<Upstream> upstreams;
  private final Backend backend;
  private final CollectorRegistry registry;
  private final BooleanSupplier draining;
  private final boolean demo;

  Status(
      List<Upstream> upstreams,
      Backend backend,
      CollectorRegistry registry,
      BooleanSupplier draining,
      boolean demo) {
    this.upstreams = upstreams;
    this.backend = backend;
    this.registry = registry;
    this.draining = draining;
    this.demo = demo;
  }

  Response health() {
    return text("text/plain", "ok\n");
  }

  Response readiness() {
    if (draining.getAsBoolean()) {
      return AdminProblem.DRAINING.response("The gateway is shutting down.");
    }
    return backend.usable()
        ? text("text/plain", "ready\n")
        : AdminProblem.STORE_UNAVAILABLE.response("The record store cannot be used.");
  }

  /** May wait briefly for the store. */
  Response metrics() {
    StringWriter text = new StringWriter();
    try {
      TextFormat.write004(text, registry.metricFamilySamples());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text(TextFormat.CONTENT_TYPE_004, text.toString());
  }

  /** May wait briefly for the store. */
  Response stats() {
    ObjectNode json = Json.object();
    ArrayNode list = json.putArray("upstreams");
    Map<String, ObjectNode> byName = new HashMap<>();
    upstreams.forEach(
        upstream -> byName.put(upstream.name(), describe(upstream, list.addObject())));
    samples()
        .forEach(
            sample -> {
              ObjectNode upstream = byName.get(label(sample, "upstream"));
              if (upstream != null) {
                add(sample, upstream);
              }
            });
    json.putObject("store")
        .put("description", backend.description())
        .put("usable", backend.usable());
    return Json.ok(json.put("demo", demo));
  }

  private Stream<Sample> samples() {
    Set<String> names = new HashSet<>(FIELD_OF_METRIC.keySet());
    names.addAll(List.of(REQUESTS, BREAKER));
    return Collections.list(registry.filteredMetricFamilySamples(names)).stream()
        .flatMap(family -> family.samples.stream());
  }

  /** A count stays null while the store cannot give it. */
  private static ObjectNode describe(Upstream upstream, ObjectNode json) {
    // Listed routes often override the upstream's default, which then says little about its
    // traffic.
    List<Route> routes =
        upstream.routes().stream().filter(route -> route.mode() != Route.Mode.OFF).toList();
    List<String> policies =
        (routes.isEmpty() ? List.of(upstream.fallback()) : routes)
            .stream()
                .map(route -> route.policy().onUnknown().name().toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    json.put("name", upstream.name())
        .put("on_unknown", String.join(", ", policies))
        .putObject("requests");
    FIELD_OF_METRIC.values().stream().sorted().forEach(json::putNull);
    return json;
  }

  private static void add(Sample sample, ObjectNode upstream) {
    if (sample.name.equals(REQUESTS)) {
      ObjectNode requests = upstream.withObjectProperty("requests");
      String outcome = label(sample, "outcome");
      requests.put(outcome, requests.path(outcome).asLong(0) + (long) sample.value);
    } else if (FIELD_OF_METRIC.containsKey(sample.name)) {
      upstream.put(FIELD_OF_METRIC.get(sample.name), (long) sample.value);
    } else if (sample.name.equals(BREAKER) && sample.value > 0) {
      upstream.put("breaker", label(sample, "state"));
    }
  }

  private static String label(Sample sample, String name) {
    return sample.labelValues.get(sample.labelNames.indexOf(name));
  }

  private static Response text(String type, String body) {
    return new Response(200, Headers.of("Content-Type", type), Bytes.utf8(body));
  }
}
