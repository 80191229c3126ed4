package io.oncegate.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Certificates;
import io.oncegate.testing.Cli;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Manual;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What version 0.1.0 told its users to write still starts, or is refused with the step to take. */
class ReleasedExamplesIT extends DeployFiles {
  private static final List<String> EXAMPLES =
      Stream.of(Manual.read(GOLDEN + "examples-v1.yaml").split("(?m)^--- ")).skip(1).toList();
  private static final String REFUSED = "(?m)^# refused: (.+)";

  @AutoClose private final FakeProvider provider = FakeProvider.start();

  static Stream<Named<String>> unchanged() {
    return examples(false);
  }

  static Stream<Named<String>> refused() {
    return examples(true);
  }

  @Test
  void noExampleIsLeftOut() {
    assertThat(unchanged()).hasSize(37);
    assertThat(refused()).hasSize(3);
  }

  @ParameterizedTest
  @MethodSource("unchanged")
  void anExampleStartsAsItIs(String example) throws IOException {
    assertStarts(
        example.contains("upstreams:")
            ? example
            : example + "upstreams: {bank: {url: \"https://api.bank.example\"}}\n");
  }

  @ParameterizedTest
  @MethodSource("refused")
  void anExampleIsRefusedWithAStepAfterWhichItStarts(String example) throws IOException {
    Path file = Files.writeString(folder.resolve("old.yaml"), example);
    Cli.oncegate("check", "-c", file)
        .assertExit(2, Manual.all(REFUSED, example).get(0).split(" \\| ", -1));

    JsonNode mended = yaml(example);
    var step = (ObjectNode) yaml(Manual.all("(?m)^# step: (.+)", example).get(0));
    mended.get("upstreams").forEach(upstream -> ((ObjectNode) upstream).setAll(step));
    assertStarts(mended.toString());
  }

  /** It is checked as it is written, and then run on a store of the kind that it names. */
  private void assertStarts(String example) throws IOException {
    String yaml = withCertificate(example);
    checkedDrainSeconds(yaml);
    if (!yaml(Manual.withSecrets(yaml)).path("store").has("redis")) {
      assertBecomesReady(yaml, "");
      return;
    }
    try (RedisPair redis = RedisPair.start("--appendonly", "yes", "--appendfsync", "always");
        RedisServer sentinel = sentinelOf(redis)) {
      assertBecomesReady(
          yaml, yaml.contains("redis-sentinel:") ? urlOf(sentinel) : redis.primary().url());
    }
  }

  private void assertBecomesReady(String yaml, String redisUrl) {
    try (TestGateway gateway = TestGateway.start(LocalConfiguration.of(yaml, provider, redisUrl))) {
      gateway.awaitReady();

      assertThat(gateway.metric("oncegate_store_up")).isEqualTo(1);
    }
  }

  private String withCertificate(String example) {
    if (!example.contains("gateway.pem")) {
      return example;
    }
    Certificates.Issued server = new Certificates(folder).loopbackServer();
    return example
        .replace("gateway.pem", server.cert().toString())
        .replace("gateway.key", server.key().toString());
  }

  private static Stream<Named<String>> examples(boolean refused) {
    return EXAMPLES.stream()
        .filter(example -> Manual.all(REFUSED, example).isEmpty() != refused)
        .map(example -> Named.of(Manual.all("# (.+)", example).get(0), example));
  }
}
