package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Cli;
import io.oncegate.testing.GatewayProcess;
import io.oncegate.testing.Ports;
import io.oncegate.testing.RedisServer;
import java.util.Map;
import org.assertj.core.util.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The real command, as its operator meets it. */
class OperatorAccessTest extends Scenario {
  @Test
  void aTokenThatWasCaughtWhileTheGatewayWasDownOpensNothing() {
    int port = Ports.free();
    GatewayProcess gateway =
        process(
            "upstreams: {bank: {url: $provider}}\nlog: {access: true}\nadmin: {listen: "
                + port
                + "}");
    String first = gateway.adminToken();
    assertThat(oncegate(gateway, "console").assertExit(0).out()).contains("#token=" + first);
    assertThat(gateway.output())
        .contains("`oncegate console --admin 127.0.0.1:" + port + "` prints a link")
        .doesNotContain(first);

    gateway.kill();
    gateway.restart();

    assertThat(gateway.adminGet("/api/records", "Authorization: Bearer " + first).status())
        .isEqualTo(401);
    oncegate(gateway, "records", "list").assertExit(0);
    gateway.terminate();
    gateway.awaitExit();
    assertThat(gateway.adminToken()).isNull();
  }

  @Test
  void allowLossLastsThroughAReloadAndOnlyReportsALoss() {
    String yaml = "upstreams: {bank: {url: \"" + provider.url() + "\"}}";
    try (GatewayProcess gateway = GatewayProcess.start(yaml, "--allow-loss")) {
      assertThat(gateway.post("/bank/payments", key, BILL).status()).isEqualTo(201);
      assertThat(gateway.adminPost("/api/reload", Map.of()).status()).isEqualTo(200);

      Files.delete(gateway.stateFolder().resolveSibling("data").toFile());
      await().until(() -> gateway.metric("oncegate_store_lost") == 1);

      await().until(() -> gateway.post("/bank/payments", key + "2", "{}").status() == 201);
      assertThat(provider.effects()).hasSize(2);
      assertThat(oncegate(gateway, "store", "accept").assertExit(0).out()).contains("is accepted");
      assertThat(gateway.metric("oncegate_store_lost")).isZero();
    }
  }

  @Test
  @Timeout(60) // A gateway that starts would serve for ever.
  void aStockRedisIsRefusedWithTheFlagThatStartsATrial() {
    RedisServer redis = own(RedisServer.stock());
    String upstream = "bank=" + provider.url();

    Cli.oncegate(
            "run",
            "--upstream",
            upstream,
            "--redis",
            redis.url(),
            "--listen",
            0,
            "--admin-listen",
            0)
        .assertExit(2, "--allow-loss");
  }

  private static Cli oncegate(GatewayProcess gateway, Object... words) {
    return Cli.inEnvironment(
        Map.of(
            "STATE_DIRECTORY",
            gateway.stateFolder().toString(),
            "ONCEGATE_ADMIN_URL",
            gateway.adminUrl()),
        words);
  }
}
