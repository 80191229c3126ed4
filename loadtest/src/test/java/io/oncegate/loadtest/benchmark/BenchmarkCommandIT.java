package io.oncegate.loadtest.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.support.Commands;
import io.oncegate.loadtest.support.GatewayServer;
import io.oncegate.loadtest.support.NginxProvider;
import io.oncegate.loadtest.support.Ports;
import io.oncegate.loadtest.support.TempFolder;
import io.oncegate.loadtest.support.TestCheckout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Real runs of a moment each. They assert on what was answered, never on how fast. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "loadtest/run reads /proc")
class BenchmarkCommandIT {
  @TempDir Path out;

  @Test
  void everyScenarioIsAnsweredCorrectlyByEveryPeerAndReported() throws IOException {
    TestCheckout.Exit exit =
        run(
            "--skip=fixed-rate",
            "--connections=8",
            "--in-flight=20",
            "--records=500",
            TestCheckout.PATIENT_STORE);

    assertThat(exit.status()).as(exit.output()).isZero();
    JsonNode rows = results().get("results");
    assertThat(rows.valueStream().map(row -> row.get("scenario").asString()).distinct())
        .hasSize(Scenario.values().length - 1);
    assertThat(rows)
        .allSatisfy(row -> assertThat(row.at("/median/resident_mib").asDouble()).isPositive());
    assertThat(rows.at("/0/median/redis_bytes_per_record").asDouble()).isPositive();

    assertThat(Files.readString(out.resolve("report.html")))
        .contains("<svg", "nginx + Lua + Redis")
        .doesNotContain("src=", "href=", "NaN");
    assertThat(exit.output()).contains(Files.readString(out.resolve("report.md")));
  }

  @Test
  void aGatewayThatForwardsRetriesFailsOnTheProvidersCountAndGetsNoFigures() throws IOException {
    TestCheckout.Exit exit =
        run(
            "--scenario=replay-cache",
            "--peers=none",
            "--set=defaults.mode=observe",
            TestCheckout.PATIENT_STORE);

    assertThat(exit.status()).as(exit.output()).isEqualTo(1);
    assertThat(results().get("correct").asBoolean()).isFalse();
    assertThat(results().at("/results/0/failure").asString())
        .matches("The provider received [\\d,]+ calls where 0 were due.");
    assertThat(results().at("/results/0/median")).isEmpty();
  }

  @Test
  void aBaselineIsStartedByItsOwnLauncherAndMeasuredInTheSameRounds(@TempDir Path build)
      throws IOException {
    Path launcher = TestCheckout.writeLauncher(build);

    TestCheckout.Exit exit =
        run(
            "--scenario=first-time",
            "--peers=none",
            "--baseline=" + launcher,
            TestCheckout.PATIENT_STORE);

    assertThat(exit.status()).as(exit.output()).isZero();
    assertThat(build.resolve("oncegate.log")).hasContent("check\nrun");
    JsonNode rows = results().get("results");
    assertThat(rows.findValuesAsString("peer")).containsExactly("oncegate", "baseline");
    assertThat(rows)
        .allSatisfy(
            row -> assertThat(row.at("/median/requests_per_second").asDouble()).isPositive());
  }

  @Test
  void aTargetPassesOnlyIfItReplaysRetries() {
    try (TempFolder folder = new TempFolder("staging");
        NginxProvider provider = new NginxProvider(TestCheckout.CHECKOUT, folder);
        GatewayServer gateway =
            new GatewayServer(
                TestCheckout.CHECKOUT,
                folder,
                provider,
                null,
                Map.of("store.timeout", "30s"),
                List.of())) {
      TestCheckout.Exit through =
          run("--scenario=first-time,storm", target(gateway.port(), "payments"));
      assertThat(through.status()).as(through.output()).isZero();
      assertThat(provider.calls()).isPositive();

      TestCheckout.Exit around = run("--scenario=first-time", target(provider.port(), "payments"));
      assertThat(around.status()).isEqualTo(1);
      assertThat(around.output()).contains("0 answers were marked as replays");

      TestCheckout.Exit refused = run("--scenario=first-time", target(gateway.port(), "limited"));
      assertThat(refused.status()).isEqualTo(1);
      assertThat(refused.output()).contains("were not the provider's. 429");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--scenario=fast | first-time",
        "--peers=haproxy | nginx-cache",
        "--connections=0 | at least 1",
        "--header=Authorization | NAME: VALUE",
        "--scenario=mix --skip=mix | No scenario",
        "--scenario=fixed-rate | less than a second",
        "--baseline=no-such-build --scenario=mix | the oncegate script",
        "--target=http://127.0.0.1:1/ --scenario=mix --baseline=/bin/sh | do not go with --target",
        "--target=/bank/payments --scenario=mix | whole URL",
        "--target=http://127.0.0.1:1/ --scenario=embedded | do not go with --target"
      })
  void badOptionsAreRefusedBeforeAnythingStarts(String args, String advice) {
    TestCheckout.Exit exit = run(args.split(" "));

    assertThat(exit.status()).isEqualTo(2);
    assertThat(exit.output().lines().findFirst().orElseThrow()).contains(advice);
    assertThat(out).isEmptyDirectory();
  }

  private static String target(int port, String route) {
    return "--target=http://" + Ports.HOST + ":" + port + "/bank/" + route;
  }

  private TestCheckout.Exit run(String... args) {
    Stream<String> brief =
        Stream.of("--rounds=1", "--repeats=0", "--seconds=0.1", "--warm-up=0", "--out=" + out);
    return TestCheckout.run(
        Commands.of(new BenchmarkCommand(TestCheckout.CHECKOUT)),
        Stream.concat(brief, Stream.of(args)).toArray(String[]::new));
  }

  private JsonNode results() {
    return JsonMapper.shared().readTree(out.resolve("results.json"));
  }
}
