package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Program;
import io.oncegate.testing.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * What the chart refuses because of the release that is installed. Helm reads that release from a
 * fake of the Kubernetes API.
 */
@Tag("deploy")
class HelmUpgradeIT extends DeployFiles {
  private static final String CLAIM = "/api/v1/namespaces/default/persistentvolumeclaims/oncegate";
  private static final String POLICY =
      "/apis/networking.k8s.io/v1/namespaces/default/networkpolicies/oncegate";
  private static final String ON_REDIS = "--set=config.store.redis=redis://127.0.0.1:1";

  @AutoClose private final FakeProvider cluster = FakeProvider.start();
  private final Map<String, String> objects = new ConcurrentHashMap<>();

  @BeforeEach
  void serveTheApi() {
    put("/version", "gitVersion: v1.33.0");
    put("/api", "versions: [v1]");
    put(
        "/apis",
        """
        groups:
          - {name: apps, versions: [{groupVersion: apps/v1, version: v1}]}
          - {name: networking.k8s.io, versions: [{groupVersion: networking.k8s.io/v1, version: v1}]}
        """);
    putKinds(
        "/api/v1",
        Map.of(
            "Secret", "secrets",
            "Service", "services",
            "PersistentVolumeClaim", "persistentvolumeclaims"));
    putKinds("/apis/apps/v1", Map.of("Deployment", "deployments"));
    putKinds("/apis/networking.k8s.io/v1", Map.of("NetworkPolicy", "networkpolicies"));
    cluster.always(
        turn -> {
          String object = objects.get(turn.request().target().replaceFirst("\\?.*", ""));
          (object == null ? Script.respond(404, "{}") : Script.respond(200, object)).play(turn);
        });
  }

  @Test
  void aFirstInstallNeedsNothingMore() throws IOException {
    assertThat(helm(0)).contains("kind: PersistentVolumeClaim", "kind: NetworkPolicy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--set=replicas=1", ON_REDIS})
  void anUpgradeOnTheSameStoreNeedsNothingMore(String store) throws IOException {
    install(store);

    assertThat(helm(0, store)).contains("kind: Deployment");
  }

  @Test
  void anUpgradeThatDropsRedisIsRefusedUntilTheNewStoreIsPinned() throws IOException {
    install(ON_REDIS);

    assertThat(helm(1)).contains("Put config.store.redis back", "config.store.id");
    assertThat(configurationIn(documents(helm(0, "--set=config.store.id=afresh"))))
        .contains("id: afresh");
  }

  @Test
  void anUpgradeDoesNotReplaceADeletedVolumeWithAnEmptyOne() throws IOException {
    install();
    objects.remove(CLAIM);

    assertThat(helm(1)).contains("The volume claim oncegate is gone", "config.store.id");
  }

  @Test
  void theUpgradeThatBringsTheNetworkPolicyAsksWhoCalls() throws IOException {
    install();
    objects.remove(POLICY);

    assertThat(helm(1)).contains("List your callers in networkPolicy.callers");
    assertThat(helm(0, "--set-json=networkPolicy.callers=[{\"podSelector\": {}}]"))
        .contains("kind: NetworkPolicy");
    assertThat(helm(0, "--set=networkPolicy.enabled=false")).doesNotContain("kind: NetworkPolicy");
  }

  private void install(String... arguments) throws IOException {
    Map<String, String> paths =
        Map.of(
            "Deployment", "/apis/apps/v1/namespaces/default/deployments/oncegate",
            "PersistentVolumeClaim", CLAIM,
            "NetworkPolicy", POLICY);
    for (JsonNode object : documents(helm(0, arguments))) {
      String path = paths.get(object.get("kind").asString());
      if (path != null) {
        objects.put(path, object.toString());
      }
    }
  }

  private String helm(int status, String... arguments) throws IOException {
    Path kubeconfig =
        Files.writeString(
            folder.resolve("kubeconfig"),
            """
            clusters: [{name: fake, cluster: {server: "%s"}}]
            contexts: [{name: fake, context: {cluster: fake}}]
            current-context: fake
            """
                .formatted(cluster.url()));
    List<String> command =
        List.of(
            "helm",
            "template",
            "oncegate",
            "helm/oncegate",
            SMALLEST,
            "--kubeconfig=" + kubeconfig,
            "--dry-run=server",
            "--is-upgrade",
            "--disable-openapi-validation");
    try (var helm =
        new Program(
            DEPLOY,
            Map.of("KUBECACHEDIR", folder.resolve("cache").toString()),
            Stream.concat(command.stream(), Stream.of(arguments)).toArray())) {
      return helm.awaitExit(status);
    }
  }

  private void putKinds(String path, Map<String, String> plurals) {
    List<String> resources =
        plurals.entrySet().stream()
            .map(
                kind ->
                    "{kind: %s, name: %s, namespaced: true}"
                        .formatted(kind.getKey(), kind.getValue()))
            .toList();
    put(
        path,
        "{groupVersion: %s, resources: %s}".formatted(path.replaceFirst("/apis?/", ""), resources));
  }

  private void put(String path, String object) {
    objects.put(path, yaml(object).toString());
  }
}
