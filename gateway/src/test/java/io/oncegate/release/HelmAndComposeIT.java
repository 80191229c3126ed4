package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Manual;
import io.oncegate.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The chart and the Compose file, checked by their programs. scripts/check-deploy runs this. */
@Tag("deploy")
class HelmAndComposeIT extends DeployFiles {
  private static final Map<String, String> COMPOSE_SECRETS =
      Map.of("ADMIN_TOKEN", "a", "REDIS_PASSWORD", "b", "GRAFANA_PASSWORD", "c");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        EXAMPLE + "| RollingUpdate | PodDisruptionBudget ServiceMonitor",
        SMALLEST + "| Recreate | PersistentVolumeClaim Secret"
      })
  void theChartRenders(String values, String strategy, String kinds) throws IOException {
    Program.run(DEPLOY, "helm", "lint", "--strict", "helm/oncegate", values);
    List<JsonNode> objects = render(values);
    JsonNode deployment = only("Deployment", objects).get("spec");

    assertThat(objects)
        .map(object -> object.get("kind").asString())
        .containsExactlyInAnyOrder(
            ("Deployment NetworkPolicy Secret Service Service " + kinds).split(" ", -1));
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
        "admin.sharedToken=false | config.admin.operators",
        "admin.tlsSecret=a,config.admin.tls.cert=b | not both",
        "serviceMonitor.enabled=true,config.admin.tls.cert=b | serviceMonitor.tlsConfig",
        "config.upstreams.bank.listen=8081 | 0.0.0.0:PORT",
        "store.redis=redis://127.0.0.1:1 | store",
        "replicaCount=2 | replicaCount",
        "persistence.class=fast | class",
        "config.redis=redis://127.0.0.1:1 | redis",
        "config.store.url=redis://127.0.0.1:1 | url",
        "config.store.redis= | redis",
        "config.upstreams.bank.retension=30d | retension",
        "networkPolicy.callers[0].podSelector.matchLabel.app=billing | matchLabel",
        "networkPolicy.upstreams.bank[0].ipBlock.cidr=10.0.0.0/8 | a listen of its own",
        "config.notify[0].url=http://billing/events | secret",
        "config.upstreams.bank.background=true | background needs config.store.encryption_keys",
        "config.upstreams.bank.routes[0].match=POST /a,config.upstreams.bank.routes[0].background.resend_for=1h | background needs",
        "config.upstreams.bank.preset=stripe-webhook | Add verify",
        "config.upstreams.events.preset=stripe-webhook,config.upstreams.events.verify=false | would also reach bank"
      })
  void theChartRefusesWhatCannotWork(String setting, String reason) {
    try (var helm =
        new Program(
            DEPLOY, Map.of(), "helm", "template", "helm/oncegate", SMALLEST, "--set", setting)) {
      assertThat(helm.awaitExit(1)).contains(reason);
    }
  }

  @Test
  void theValuesOfTheFirstReleaseStillRender() throws IOException {
    String defaults = "--values=" + Manual.ROOT.resolve(GOLDEN + "chart-defaults-v1.yaml");
    String example = "--values=" + Manual.ROOT.resolve(GOLDEN + "chart-example-v1.yaml");

    checkedDrainSeconds(configurationIn(render(defaults, SMALLEST)));
    checkedDrainSeconds(configurationIn(render(defaults, example)));
  }

  @Test
  void aPasswordInTheConfigurationLandsOnlyInASecret() {
    List<JsonNode> objects =
        render(EXAMPLE, "--set=config.store.redis=redis://:hunter2@127.0.0.1:1");

    assertThat(configurationIn(objects)).contains("hunter2");
    assertThat(objects.toString()).doesNotContain("hunter2");
  }

  @Test
  void receiversOfEventsRender() throws IOException {
    String yaml =
        configurationIn(
            render(
                EXAMPLE,
                """
                --set-json=config.notify=[{"url": "http://billing:3000/events?from=gate",
                  "secret": "${file:/run/secrets/oncegate/notify-secret}", "after": "30s",
                  "events": ["record.unknown"], "upstreams": ["payments"],
                  "proxy": "http://egress:3128"}]"""));

    assertThat(yaml(yaml).at("/notify/0/url").asString()).endsWith("/events?from=gate");
    checkedDrainSeconds(yaml);
  }

  @Test
  void theAdminTokenCannotBeTurnedOff() {
    assertThat(configuration(SMALLEST, "--set=config.admin.token=none").at("/admin/token"))
        .isEqualTo(yaml("${file:/run/secrets/oncegate/admin-token}"));
  }

  @Test
  void namedOperatorsCanReplaceTheSharedToken() throws IOException {
    List<JsonNode> objects =
        render(
            EXAMPLE,
            "--set=admin.sharedToken=false",
            "--set-literal=config.admin.operators.on-call.token=${file:/run/secrets/oncegate/on-call}");

    checkedDrainSeconds(configurationIn(objects));
    assertThat(configurationIn(objects)).contains("on-call");
    assertThat(configurationIn(objects) + objects).doesNotContain("admin-token");
  }

  @Test
  void probesScrapesAndCommandsFollowTheAdminListenerToTls() {
    List<JsonNode> objects = render(EXAMPLE, "--set=admin.tlsSecret=admin-tls");
    JsonNode pod = only("Deployment", objects).at("/spec/template/spec");
    String cert = yaml(configurationIn(objects)).at("/admin/tls/cert").asString();

    assertThat(pod.findValuesAsString("scheme")).containsExactly("HTTPS", "HTTPS", "HTTPS");
    assertThat(pod.get("volumes"))
        .contains(yaml("{name: admin-tls, secret: {secretName: admin-tls}}"));
    assertThat(pod.at("/containers/0/volumeMounts").findValuesAsString("mountPath"))
        .contains(Path.of(cert).getParent().toString());
    assertThat(pod.at("/containers/0/env"))
        .contains(
            yaml("{name: ONCEGATE_ADMIN_URL, value: \"https://127.0.0.1:9090\"}"),
            yaml("{name: ONCEGATE_ADMIN_CA_FILE, value: " + cert + "}"));
    assertThat(only("ServiceMonitor", objects).at("/spec/endpoints/0"))
        .isEqualTo(
            yaml(
                """
                {port: admin, interval: 15s, scheme: https, tlsConfig:
                  {serverName: pay-oncegate-admin.default.svc, ca: {secret: {name: admin-tls, key: ca.crt}}}}
                """));
    assertThat(render(EXAMPLE).toString()).doesNotContainIgnoringCase("https");
  }

  @Test
  void commandsInComposeFollowTheAdminListenerToTls() {
    Map<String, String> environment = new HashMap<>(COMPOSE_SECRETS);
    environment.put("ADMIN_CERT", "/etc/oncegate/admin.pem");

    assertThat(composeServices(COMPOSE_SECRETS).findValuesAsString("ONCEGATE_ADMIN_URL"))
        .containsOnly("http://127.0.0.1:9090");
    assertThat(composeServices(environment).findValuesAsString("ONCEGATE_ADMIN_URL"))
        .containsOnly("https://127.0.0.1:9090");
  }

  @Test
  void theEmbeddedStoreAndTheStateFolderAreOnAVolumeThatIsKept() {
    List<JsonNode> objects = render(SMALLEST);
    JsonNode pod = only("Deployment", objects).at("/spec/template/spec");
    JsonNode claim = only("PersistentVolumeClaim", objects).get("metadata");

    // Releases that are installed have their records under these names.
    assertThat(claim.get("name").asString()).isEqualTo("pay-oncegate");
    assertThat(yaml(configurationIn(objects)).get("store"))
        .isEqualTo(yaml("path: /var/lib/oncegate/records"));
    assertThat(claim.get("annotations")).isEqualTo(yaml("helm.sh/resource-policy: keep"));
    assertThat(pod.get("volumes"))
        .contains(yaml("{name: records, persistentVolumeClaim: {claimName: pay-oncegate}}"));
    assertThat(pod.at("/containers/0/volumeMounts"))
        .contains(yaml("{name: records, mountPath: /var/lib/oncegate}"));
    assertThat(pod.at("/containers/0/env"))
        .contains(yaml("{name: STATE_DIRECTORY, value: /var/lib/oncegate/state}"));
  }

  @ParameterizedTest
  @CsvSource({
    "--namespace=money, money.pay",
    "--set=config.store.id=, default.pay",
    "--set=config.store.id=ledger, ledger",
    "--namespace=a-namespace-with-a-name-that-is-as-long-as-kubernetes-allows-it,"
        + " a-namespace-with-a-name-that-is-as-long-as-kubernetes-a.\\w{8}"
  })
  void aRedisIsAlwaysPinned(String argument, String id) {
    assertThat(configuration(EXAMPLE, argument).at("/store/id").asString()).matches(id);
  }

  @Test
  void podsOnRedisAreReplacedOneAtATime() {
    assertThat(only("Deployment", render(EXAMPLE)).at("/spec/strategy/rollingUpdate"))
        .isEqualTo(yaml("{maxUnavailable: 0, maxSurge: 1}"));
  }

  /** The null stands for {@code --reuse-values} on a release that had no such section. */
  @ParameterizedTest
  @ValueSource(strings = {"replicas=1", "networkPolicy=null"})
  void byDefaultOnlyItsOwnNamespaceReachesTheProxy(String setting) {
    assertThat(only("NetworkPolicy", render(SMALLEST, "--set", setting)).at("/spec/ingress"))
        .isEqualTo(
            yaml(
                """
                - {ports: [{port: 8080}], from: [{podSelector: {}}]}
                - {ports: [{port: 9090}], from: [{namespaceSelector: {}}]}
                """));
  }

  @Test
  void aWebhooksSendersReachOnlyItsPort() throws IOException {
    Path values =
        Files.writeString(
            folder.resolve("values.yaml"),
            """
            networkPolicy:
              callers: [{podSelector: {matchLabels: {app: billing}}}]
              upstreams: {events: [{ipBlock: {cidr: 10.1.0.0/16}}]}
              admin: [{podSelector: {matchLabels: {app: prometheus}}}]
            config:
              upstreams:
                events:
                  preset: stripe-webhook
                  url: http://127.0.0.1:1
                  listen: 0.0.0.0:8082
                  verify: {secrets: [whsec_test]}
            """);
    List<JsonNode> objects = render(EXAMPLE, "--values=" + values);

    checkedDrainSeconds(configurationIn(objects));
    assertThat(only("NetworkPolicy", objects).at("/spec/ingress"))
        .isEqualTo(
            yaml(
                """
                - {ports: [{port: 8080}], from: [{podSelector: {matchLabels: {app: billing}}}]}
                - {ports: [{port: 8082}], from: [{ipBlock: {cidr: 10.1.0.0/16}}]}
                - {ports: [{port: 8081}], from: [{podSelector: {matchLabels: {app: billing}}}]}
                - {ports: [{port: 9090}], from: [{podSelector: {matchLabels: {app: prometheus}}}]}
                """));
  }

  @Test
  void theChartAndComposePassTokensToRun() {
    Map<String, String> environment = new HashMap<>(COMPOSE_SECRETS);
    environment.put("ONCEGATE_OPTIONS", "--accept one");

    assertThat(only("Deployment", render(SMALLEST, "--set=accept={one,two}")).findValue("args"))
        .isEqualTo(yaml("[run, --config=/etc/oncegate/oncegate.yaml, --accept=one, --accept=two]"));
    assertThat(composeServices(environment).at("/gateway-2/command"))
        .isEqualTo(yaml("[run, -c, /etc/oncegate/oncegate.yaml, --accept, one]"));
  }

  @Test
  void composeKeepsStateAndRecordsOnNamedVolumes() {
    JsonNode services = composeServices(COMPOSE_SECRETS);
    String state = Manual.all("VOLUME (\\S+)", Manual.read("deploy/Dockerfile")).get(0);
    String records = Manual.all("(?m)^dir (.+)", Manual.read("deploy/redis.conf")).get(0);

    assertThat(namedVolumes(services.get("gateway-1"))).containsExactly("state-1:" + state);
    assertThat(namedVolumes(services.get("gateway-2"))).containsExactly("state-2:" + state);
    assertThat(namedVolumes(services.get("redis"))).contains("redis:" + records);
  }

  @Test
  void composeMountsFilesThatExistAndLetsGatewaysDrain() throws IOException {
    JsonNode services = composeServices(COMPOSE_SECRETS);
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

  private static List<JsonNode> render(String... arguments) {
    Stream<String> helm = Stream.of("helm", "template", "pay", "helm/oncegate");
    return documents(
        Program.run(
            DEPLOY,
            Map.of("KUBECONFIG", "/dev/null"),
            Stream.concat(helm, Stream.of(arguments)).toArray()));
  }

  private static JsonNode configuration(String... arguments) {
    return yaml(configurationIn(render(arguments)));
  }

  private static JsonNode composeServices(Map<String, String> environment) {
    return yaml(Program.run(DEPLOY.resolve("compose"), environment, "docker-compose", "config"))
        .get("services");
  }

  private static Stream<String> namedVolumes(JsonNode service) {
    return service
        .get("volumes")
        .valueStream()
        .filter(mount -> mount.get("type").asString().equals("volume"))
        .map(mount -> mount.get("source").asString() + ":" + mount.get("target").asString());
  }
}
