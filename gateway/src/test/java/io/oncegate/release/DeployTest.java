package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.FakeReceiver;
import io.oncegate.testing.Manual;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The tests of deploy/ that need only the gateway and Redis. */
class DeployTest extends DeployFiles {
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
  void aNewSidecarSendsNothingAgainAfterRedisWasEmptied() {
    try (FakeProvider provider = FakeProvider.start();
        RedisServer redis = RedisServer.start()) {
      String yaml =
          LocalConfiguration.of(
              configurationIn(documents(Manual.read("deploy/kubernetes/sidecar.yaml"))),
              provider,
              redis.url());
      try (TestGateway first = TestGateway.start(yaml)) {
        await().until(() -> first.metric("oncegate_store_lost") == 1);
        first.adminPost("/api/store/accept", Map.of(), LocalConfiguration.AUTHORIZATION);
        await().until(() -> first.post("/bank/payments", "k", "{}").status() == 201);
      }
      redis.cli("FLUSHALL");

      try (TestGateway next = TestGateway.start(yaml)) {
        await().until(() -> next.metric("oncegate_store_lost") == 1);

        assertThat(next.post("/bank/payments", "k", "{}").status()).isEqualTo(503);
      }
      assertThat(provider.calls()).hasSize(1);
    }
  }

  /** Each server runs in a folder of its own, and is killed. */
  @Test
  void redisIsDurableAndFindsItsRecordsFromAnotherFolder() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data"));
    Path conf =
        Files.writeString(
            folder.resolve("redis.conf"),
            Manual.read("deploy/redis.conf").replaceFirst("(?m)^dir /.+", "dir " + data));

    try (FakeProvider provider = FakeProvider.start()) {
      for (String status : List.of("stored", "replayed")) {
        try (RedisServer redis = RedisServer.stock("--include", conf.toString());
            TestGateway gateway =
                TestGateway.start(
                    LocalConfiguration.of(
                        Manual.read("deploy/compose/config/oncegate.yaml"),
                        provider,
                        redis.url()))) {
          gateway.awaitReady();

          assertThat(gateway.post("/bank/payments", "k", "{}").header("Idempotency-Status"))
              .isEqualTo(status);
          redis.kill();
        }
      }
      assertThat(provider.calls()).hasSize(1);
    }
  }

  @Test
  void theImagesStateFolderAndWorkingFolderAreOnItsVolume() {
    String dockerfile = Manual.read("deploy/Dockerfile");
    String volume = Manual.all("(?m)^VOLUME (\\S+)", dockerfile).get(0);

    assertThat(Manual.all("STATE_DIRECTORY=(\\S+)", dockerfile)).containsExactly(volume + "/state");
    assertThat(Manual.all("WORKDIR (\\S+)", dockerfile)).endsWith(volume);
  }

  @Test
  void theUnitsStateFolderIsWritableAndApartFromTheRecords() {
    String unit = Manual.read("deploy/systemd/oncegate.service");
    String state = Manual.all("STATE_DIRECTORY=(\\S+)", unit).get(0);
    String records = yaml(Manual.read("deploy/systemd/oncegate.yaml")).at("/store/path").asString();

    assertThat(Manual.all("StateDirectory=(.+)", unit).get(0).split(" ", -1))
        .extracting(name -> "/var/lib/" + name)
        .containsExactlyInAnyOrder(state, records);
    assertThat(Path.of(state).startsWith(records)).isFalse();
  }

  @Test
  void everyMetricThatIsNamedIsServed() {
    try (FakeProvider provider = FakeProvider.start();
        TestGateway gateway =
            TestGateway.start(
                """
                upstreams: {bank: {url: "%1$s"}, mail: {url: "%1$s", mode: observe}}
                notify: {url: "%1$s", secret: %2$s}
                """
                    .formatted(provider.url(), FakeReceiver.SECRET))) {
      gateway.post("/bank/payments", "k", "{}");
      gateway.post("/mail/messages", "k", "{}");
      await()
          .until(() -> gateway.adminGet("/metrics").text().contains("oncegate_unknown_records{"));
      await().until(() -> gateway.adminGet("/metrics").text().contains("oncegate_owed_events{"));

      assertThat(
              Manual.all(
                  "((?:oncegate|process|jvm)_\\w+?)(?:_bucket)?\\b",
                  Manual.read("deploy/prometheus/alerts.yaml")
                      + Manual.read("deploy/grafana/dashboard.json")))
          .isNotEmpty()
          .isSubsetOf(Manual.all("# TYPE (\\w+)", gateway.adminGet("/metrics").text()));
    }
  }
}
