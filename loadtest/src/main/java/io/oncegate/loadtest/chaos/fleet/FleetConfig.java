package io.oncegate.loadtest.chaos.fleet;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.receiver.BookedEvent;
import io.oncegate.loadtest.chaos.receiver.BookingReceiver;
import io.oncegate.loadtest.chaos.settings.ChaosSettings;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.chaos.workload.WebhookSigner;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.Secrets;
import io.oncegate.loadtest.support.YamlSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The gateways' configuration. Of the store it gives only the address, since the defaults are what
 * is on trial.
 *
 * @param redisUrl null for the embedded store
 * @param receiver null unless the gateways finish in the background
 * @param verifies false for a build that does not know {@code verify}
 * @param renamed whether each upstream has its second name, and its first in {@code formerly}
 */
record FleetConfig(
    ChaosSettings settings,
    @Nullable String redisUrl,
    int providerPort,
    @Nullable BookingReceiver receiver,
    boolean verifies,
    boolean renamed) {

  private static final String ENCRYPTION_KEY = Secrets.newKey();

  String text(int port, int adminPort) {
    StringBuilder file = new StringBuilder(common(port, adminPort));
    for (ProviderKind provider : ProviderKind.of(settings)) {
      file.append(upstream(provider).indent(2));
    }
    return YamlSettings.apply(YamlSettings.apply(file.toString(), background()), settings.set());
  }

  private Map<String, String> background() {
    if (receiver == null) {
      return Map.of();
    }
    return Map.of(
        "store.encryption_keys",
        "['" + ENCRYPTION_KEY + "']",
        "upstreams.bank.background",
        "{resend_for: 1h}",
        "upstreams.courier.background",
        "true",
        "notify",
        "[{url: '%s', secret: '%s', after: %dms, events: %s}]"
            .formatted(
                receiver.url(),
                receiver.secret(),
                Timings.ANNOUNCE_MILLIS,
                List.of(BookedEvent.UNKNOWN, BookedEvent.SETTLED, BookedEvent.COMPLETED)));
  }

  private String common(int port, int adminPort) {
    return """
        listen: %1$s:%2$d
        admin: {listen: "%1$s:%3$d", token: "%4$s"}
        store: {%5$s}
        defaults:
          lease: %6$dms
          wait: %7$dms
          settle: %8$dms
          timeouts: {connect: 1s, response: %9$dms, late: %10$dms}
          breaker: {after: 5, cooldown: 1s}
          scope: ["header:Account"]
        upstreams:
        """
        .formatted(
            Ports.HOST,
            port,
            adminPort,
            AdminCalls.TOKEN,
            store(),
            Timings.LEASE_MILLIS,
            Timings.WAIT_MILLIS,
            Timings.SETTLE_MILLIS,
            Timings.RESPONSE_TIMEOUT_MILLIS,
            Timings.LATE_TIMEOUT_MILLIS);
  }

  private String store() {
    if (redisUrl == null) {
      return "path: data";
    }
    return "redis: \"%s\"%s"
        .formatted(redisUrl, settings.topology() == StoreTopology.CLUSTER ? ", cluster: true" : "");
  }

  private String upstream(ProviderKind provider) {
    String first = provider.upstream(false);
    String url = "url: http://%s:%d/%s\n".formatted(Ports.HOST, providerPort, first);
    String formerly = renamed ? "formerly: [{name: " + first + "}]\n" : "";
    return provider.upstream(renamed) + ":\n" + (url + formerly + rules(provider)).indent(2);
  }

  private String rules(ProviderKind provider) {
    return switch (provider) {
      case BANK ->
          """
          key: {from: ["json:/reference"]}
          on_unknown: resend
          provider_window: 24h
          responses:
            replayed: [{equals: {"header:Idempotent-Replayed": "true"}}]
          """;
      case COURIER ->
          """
          routes:
            - match: POST /shipments
              key: {from: ["json:/reference"], send: none}
              on_unknown: lookup
              settle: %dms
              lookup:
                request: GET /shipments?reference={json:/reference}
                found: {status: 200, exists: "json:/data/0"}
                absent: {status: 200, missing: "json:/data/0"}
                answer: {status: 201, body: "json:/data/0"}
          """
              .formatted(Timings.SETTLE_MILLIS);
      case MAIL -> "on_unknown: hold\n";
      case WEBHOOK ->
          "preset: stripe-webhook\n"
              + (verifies ? "verify: {secrets: [\"" + WebhookSigner.SECRET + "\"]}\n" : "");
    };
  }
}
