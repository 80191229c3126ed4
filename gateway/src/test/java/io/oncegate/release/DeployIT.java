package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Manual;
import io.oncegate.testing.Program;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * The systemd unit, the alerts, the dashboard and the production file, with the programs they need.
 */
class DeployIT extends DeployFiles {
  @Test
  @EnabledOnOs(OS.LINUX)
  void systemdAcceptsTheUnit() throws IOException {
    String unit = Manual.read("deploy/systemd/oncegate.service");
    Files.createSymbolicLink(folder.resolve("oncegate"), Manual.ROOT.resolve("oncegate"));
    Files.writeString(
        folder.resolve("oncegate.service"), unit.replace("/opt/oncegate", folder.toString()));

    assertThat(Program.run(folder, "systemd-analyze", "verify", "./oncegate.service"))
        .doesNotContain("oncegate.service");
    assertThat(Integer.parseInt(Manual.all("TimeoutStopSec=(\\d+)", unit).get(0)))
        .isGreaterThan(checkedDrainSeconds(Manual.read("deploy/systemd/oncegate.yaml")));
  }

  @Test
  void theProductionFileSendsNothingTwiceWhenALaggingReplicaIsPromoted() {
    try (FakeProvider provider = FakeProvider.start();
        RedisPair redis = RedisPair.start();
        RedisServer sentinel = sentinelOf(redis);
        RedisServer spare = RedisServer.start();
        TestGateway gateway =
            TestGateway.start(
                LocalConfiguration.of(
                    Manual.read("config/production.yaml"), provider, urlOf(sentinel)))) {
      await()
          .until(() -> sentinel.cli("SENTINEL", "REPLICAS", "books").contains("link-status\nok"));
      gateway.awaitReady();
      assertThat(gateway.post("/bank/payments", "before", "{}").status()).isEqualTo(201);

      redis.replication().silence();
      assertThat(gateway.post("/bank/payments", "during", "{}").status()).isEqualTo(503);
      redis.primary().kill();
      // Sentinel closes the clients' connections as it promotes a server.
      await().ignoreExceptions().until(() -> redis.replica().cli("ROLE").startsWith("master"));
      spare.follow(redis.replica().port());

      for (String key : List.of("before", "during")) {
        await().until(() -> gateway.post("/bank/payments", key, "{}").status() == 201);
      }
      assertThat(provider.calls())
          .map(call -> call.header("Idempotency-Key"))
          .containsExactly("before", "during");
      assertThat(gateway.metric("oncegate_store_lost")).isZero();
    }
  }

  @Test
  void theAlertsFireWhenTheyShould() {
    Program.run(DEPLOY, "promtool", "check", "config", "prometheus/prometheus.yml");

    assertThat(Program.run(DEPLOY, "promtool", "test", "rules", "prometheus/alerts.test.yaml"))
        .contains("SUCCESS");
  }

  @Test
  void theDashboardsQueriesParse() throws IOException {
    List<Map<String, String>> rules =
        JsonMapper.shared()
            .readTree(Manual.read("deploy/grafana/dashboard.json"))
            .findValuesAsString("expr")
            .stream()
            .distinct()
            .map(query -> Map.of("record", "panel", "expr", query.replaceAll("\\$__\\w+", "5m")))
            .toList();
    new YAMLMapper()
        .writeValue(
            folder.resolve("rules.yaml"),
            Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));

    assertThat(Program.run(folder, "promtool", "check", "rules", "--lint=none", "rules.yaml"))
        .contains(rules.size() + " rules found");
  }
}
