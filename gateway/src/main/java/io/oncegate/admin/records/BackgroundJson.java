package io.oncegate.admin.records;

import io.oncegate.admin.http.Json;
import io.oncegate.config.Config;
import io.oncegate.config.Route;
import io.oncegate.config.Upstream;
import io.oncegate.core.message.Stall;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.RequestSummary;
import io.oncegate.core.record.State;
import io.oncegate.operator.RecordSnapshot.Loaded;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** How the API shows what the worker did about a record, and what it will do or why it will not. */
final class BackgroundJson {
  private BackgroundJson() {}

  /**
   * A JSON null if the worker has nothing to do with the record. Without a {@code config}, it shows
   * the plan as it is stored.
   */
  static JsonNode write(Loaded seen, @Nullable Config config) {
    Background stored = seen.record().background();
    Background shown =
        seen.state() instanceof State.Unknown ? stored : stored.withPlan(null, stored.stall());
    if (config != null && seen.state() instanceof State.Unknown) {
      shown = ofUnknown(stored, seen.record().summary(), config.upstream(seen.upstream()));
    }
    if (shown.equals(Background.NONE)) {
      return NullNode.getInstance();
    }
    ObjectNode json =
        Json.object()
            .put("kept", shown.kept() != null)
            .put("resends", shown.resent())
            .put("lookups", shown.lookups())
            .putNull("next")
            .putNull("reason");
    Background.Next next = shown.next();
    if (next != null) {
      json.putObject("next").put("step", next.step().label()).put("at", Json.time(next.at()));
    }
    Stall stall = shown.stall();
    if (stall != null) {
      json.putObject("reason").put("code", stall.label()).put("text", stall.sentence());
    }
    return json;
  }

  private static Background ofUnknown(
      Background stored, @Nullable RequestSummary request, @Nullable Upstream upstream) {
    boolean visited = upstream != null && upstream.keepsRequests();
    if (stored.equals(Background.NONE) && !visited) {
      return stored;
    }
    if (stored.kept() == null) {
      return stored.withPlan(null, stored.stall() == null ? Stall.NOT_KEPT : stored.stall());
    }
    // No worker comes to such an upstream's records, so none has written why its plan is void.
    return visited ? stored : stored.withPlan(null, whyNotVisited(request, upstream));
  }

  private static Stall whyNotVisited(
      @Nullable RequestSummary request, @Nullable Upstream upstream) {
    if (upstream == null) {
      return Stall.ROUTE_GONE;
    }
    Route route =
        upstream.routes().stream()
            .filter(listed -> request != null && listed.name().equals(request.route()))
            .findFirst()
            .orElse(upstream.fallback());
    if (route.mode() != Route.Mode.ENFORCE) {
      return Stall.NOT_ENFORCED;
    }
    return route.policy().background() == null ? Stall.BACKGROUND_OFF : Stall.NO_MEANS;
  }
}
