package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Cli;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Manual;
import io.oncegate.testing.Program;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The files in deploy/, checked by the programs that read them. */
class DeployTest {
  private static final Path DEPLOY = Manual.ROOT.resolve("deploy");
  private static final String EXAMPLE = "--values=helm/example-values.yaml";
  private static final String SMALLEST =
      "--set=secrets.admin-token=t,config.upstreams.bank.url=http://127.0.0.1:1";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    EXAMPLE
        + ", RollingUpdate, ConfigMap Deployment PodDisruptionBudget Service Service ServiceMonitor",
    "'"
        + SMALLEST
        + "', Recreate, ConfigMap Deployment PersistentVolumeClaim Secret Service Service"
  })
  void theChartRenders(String values, String strategy, String kinds) throws IOException {
    Program.run(DEPLOY, "helm", "lint", "--strict", "helm/oncegate", values);
    List<JsonNode> objects =
        documents(Program.run(DEPLOY, "helm", "template", "helm/oncegate", values));
    JsonNode deployment = only("Deployment", objects).get("spec");

    assertThat(objects)
        .map(object -> object.get("kind").asString())
        .containsExactlyInAnyOrder(kinds.split(" ", -1));
    assertThat(deployment.at("/strategy/type").asString()).isEqualTo(strategy);
    assertThat(
            deployment.at("/template/spec/terminationGracePeriodSeconds").asInt()
                - deployment
                    .at("/template/spec/containers/0/lifecycle/preStop/exec/command/1")
                    .asInt())
        .isGreaterThan(checkedDrainSeconds(configurationIn(objects)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replicas=2 | Several replicas need config.store.redis",
        "secrets.admin-token= | admin-token",
        "config.upstreams.bank.listen=8081 | 0.0.0.0:PORT"
      })
  void theChartRefusesWhatCannotWork(String setting, String reason) {
    try (var helm =
        new Program(
            DEPLOY, Map.of(), "helm", "template", "helm/oncegate", SMALLEST, "--set", setting)) {
      assertThat(helm.awaitExit(1)).contains(reason);
    }
  }

  @Test
  void theSidecarHasTimeToDrain() throws IOException {
    List<JsonNode> objects = documents(Manual.read("deploy/kubernetes/sidecar.yaml"));

    assertThat(
            only("Deployment", objects)
                .at("/spec/template/spec/terminationGracePeriodSeconds")
                .asInt())
        .isGreaterThan(checkedDrainSeconds(configurationIn(objects)));
  }

  @Test
  void composeMountsFilesThatExistAndLetsGatewaysDrain() throws IOException {
    Map<String, String> secrets =
        Map.of("ADMIN_TOKEN", "a", "REDIS_PASSWORD", "b", "GRAFANA_PASSWORD", "c");
    JsonNode services =
        documents(Program.run(DEPLOY.resolve("compose"), secrets, "docker-compose", "config"))
            .get(0)
            .get("services");
    int drain = checkedDrainSeconds(Manual.read("deploy/compose/config/oncegate.yaml"));

    assertThat(
            services.findParents("source").stream()
                .filter(mount -> mount.get("type").asString().equals("bind")))
        .isNotEmpty()
        .allSatisfy(mount -> assertThat(Path.of(mount.get("source").asString())).exists());
    assertThat(services.findValuesAsString("stop_grace_period"))
        .hasSize(2)
        .allSatisfy(
            grace ->
                assertThat(Duration.parse("PT" + grace)).isGreaterThan(Duration.ofSeconds(drain)));
  }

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
  void redisIsDurableWithTheGivenConfiguration() throws IOException {
    try (RedisServer redis =
        RedisServer.start("--include", DEPLOY.resolve("redis.conf").toString())) {
      Path file =
          Files.writeString(
              folder.resolve("oncegate.yaml"),
              "store: {redis: \"%s\", acks: {fsync: true}}\nupstreams: {bank: {url: \"http://127.0.0.1:1\"}}"
                  .formatted(redis.url()));

      assertThat(Cli.oncegate("check", "--live", "-c", file).assertExit(0).out())
          .contains("never evicts", "on disk before");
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

  @Test
  void everyMetricThatIsNamedIsServed() {
    try (FakeProvider provider = FakeProvider.start();
        TestGateway gateway =
            TestGateway.start(
                "upstreams: {bank: {url: \"%1$s\"}, mail: {url: \"%1$s\", mode: observe}}"
                    .formatted(provider.url()))) {
      gateway.post("/bank/payments", "k", "{}");
      gateway.post("/mail/messages", "k", "{}");
      await()
          .until(() -> gateway.adminGet("/metrics").text().contains("oncegate_unknown_records{"));

      assertThat(
              Manual.all(
                  "((?:oncegate|process|jvm)_\\w+?)(?:_bucket)?\\b",
                  Manual.read("deploy/prometheus/alerts.yaml")
                      + Manual.read("deploy/grafana/dashboard.json")))
          .isNotEmpty()
          .isSubsetOf(Manual.all("# TYPE (\\w+)", gateway.adminGet("/metrics").text()));
    }
  }

  /** Runs {@code oncegate check}, which must find nothing to warn about. */
  private int checkedDrainSeconds(String yaml) throws IOException {
    Path file = Files.writeString(folder.resolve("oncegate.yaml"), Manual.withSecrets(yaml));
    String report = Cli.oncegate("check", "-c", file).assertExit(0).out();
    assertThat(report).contains("is valid.");
    return Integer.parseInt(Manual.all("takes up to (\\d+) seconds", report).get(0));
  }

  private static String configurationIn(List<JsonNode> objects) {
    return only("ConfigMap", objects).at("/data/oncegate.yaml").asString();
  }

  private static JsonNode only(String kind, List<JsonNode> objects) {
    return objects.stream()
        .filter(object -> object.get("kind").asString().equals(kind))
        .findFirst()
        .orElseThrow();
  }

  private static List<JsonNode> documents(String yaml) {
    return new YAMLMapper().readerFor(JsonNode.class).<JsonNode>readValues(yaml).readAll();
  }
}
