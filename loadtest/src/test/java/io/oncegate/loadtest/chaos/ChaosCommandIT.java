package io.oncegate.loadtest.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.chaos.provider.RequestFault;
import io.oncegate.loadtest.chaos.settings.StoreTopology;
import io.oncegate.loadtest.support.EnumNames;
import io.oncegate.loadtest.support.TestCheckout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ChaosCommandIT {
  private final StringWriter output = new StringWriter();

  /**
   * The pauses outlast the lease but not lease plus settle. A longer one that fell between a
   * gateway's last look at the clock and its write would be outside the promise.
   */
  @Test
  void underEveryFaultThereIsNoViolationAndBothControlsShowDuplicates(@TempDir Path folder) {
    Path json = folder.resolve("result.json");

    int status =
        run(
            "--actions=1200",
            "--faults=11",
            "--pause-ms=2000",
            "--give-up=50",
            "--receiver-down=1",
            "--json=" + json);

    assertThat(status).as(output::toString).isZero();
    JsonNode result = JsonMapper.shared().readTree(json);
    assertThat(result.at("/alarms/restarts").asInt()).isEqualTo(5);
    assertThat(result.at("/alarms/loss_readings").asInt()).isPositive();
    JsonNode trials = result.path("mornings");
    JsonNode gateway = trials.path(0);
    assertThat(gateway.path("process_faults").asInt()).isEqualTo(9);
    assertThat(gateway.path("connection_faults").asInt()).isEqualTo(2);
    assertThat(gateway.path("request_faults").propertyNames())
        .containsAll(
            Stream.of(RequestFault.values())
                .filter(fault -> fault != RequestFault.UNAUTHORIZED)
                .map(EnumNames::snakeCase)
                .toList());
    assertThat(gateway.at("/findings/done_twice").asInt()).isZero();
    assertThat(gateway.at("/findings/held_and_sent").asInt()).isPositive();
    assertThat(gateway.path("replies").propertyNames()).contains("201 recovered");
    assertThat(gateway.at("/background/settled_after/the_fault_ended/count").asInt()).isPositive();
    assertThat(gateway.at("/background/deliveries/events").propertyNames())
        .containsExactly("record.completed", "record.settled", "record.unknown");
    assertThat(gateway.at("/background/outage/millis").asLong()).isPositive();
    assertThat(trials.at("/1/findings/done_twice").asInt()).isPositive();
    assertThat(trials.at("/2/findings/done_twice").asInt()).isPositive();
  }

  /** The earlier build is this one, behind a launcher that notes its use. */
  @Test
  void aFleetThatIsUpgradedAndRenamedUnderLoadObeysItsOldRecords(@TempDir Path folder)
      throws IOException {
    Path launcher = TestCheckout.writeLauncher(folder);
    Path json = folder.resolve("result.json");

    int status = run("--actions=600", "--rename", "--upgrade-from=" + launcher, "--json=" + json);

    assertThat(status).as(output::toString).isZero();
    assertThat(folder.resolve("oncegate.log")).hasContent("check\nrun\nrun");
    JsonNode trial = JsonMapper.shared().readTree(json).at("/mornings/0");
    assertThat(trial.path("old_records"))
        .hasSize(12)
        .allSatisfy(count -> assertThat(count.path("left_alone").asInt()).isPositive());
    // The gateway that still had the old names met what the other had claimed.
    assertThat(trial.path("replies").propertyNames()).contains("503 store_unavailable");
  }

  @Test
  void aRefusedRestartIsAViolation(@TempDir Path folder) throws IOException {
    Path launcher = TestCheckout.writeLauncher(folder);
    // Only the earlier build has the variable, so its successor refuses the file.
    Files.writeString(
        launcher,
        Files.readString(launcher).replace("exec ", "HARNESS_SCOPE=header:Account exec "));

    int status =
        run(
            "--actions=600",
            "--topology=embedded",
            "--upgrade-from=" + launcher,
            "--set=defaults.scope=${HARNESS_SCOPE}");

    assertThat(status).as(output::toString).isEqualTo(1);
    assertThat(output.toString()).containsPattern("refused restart +1").contains("VIOLATION");
    assertThat(takeKeptFiles()).contains("result.json", "gateway.log");
  }

  /** A real loss, which shows that both the stale failover and the watch for alarms have teeth. */
  @Test
  void aStaleFailoverThatNoReplicaAcknowledgedRaisesTheAlarm() throws IOException {
    long seed =
        LongStream.range(0, 1000)
            .filter(
                each ->
                    SystemFault.schedule(each, 1, StoreTopology.SENTINEL, false).get(0).fault()
                        == SystemFault.STALE_FAILOVER)
            .findFirst()
            .orElseThrow();

    int status =
        run(
            "--seed=" + seed,
            "--actions=600",
            "--faults=1",
            "--topology=sentinel",
            "--protection=gateway",
            "--set=store.acks.replicas=0");

    assertThat(status).as(output::toString).isEqualTo(1);
    assertThat(output.toString())
        .containsPattern("loss in metrics +[1-9]")
        .containsPattern("loss in log +[1-9]");
    assertThat(takeKeptFiles()).contains("result.json");
  }

  @Test
  void aRunTooMildToTroubleItsControlFails() throws IOException {
    int status = run("--actions=1", "--faults=0", "--protection=none");

    assertThat(status).isEqualTo(1);
    assertThat(output.toString()).contains("too mild");
    assertThat(takeKeptFiles()).contains("result.json", "caller.log");
  }

  @Test
  void aMissingRedisIsNamed() throws IOException {
    assertThat(run("--redis-server=no-such-redis")).isEqualTo(ChaosCommand.BROKEN);
    assertThat(output.toString()).contains("Cannot run no-such-redis");
    assertThat(takeKeptFiles()).contains("redis.conf");
  }

  @ParameterizedTest
  @CsvSource({
    "--actions=0, --actions must be",
    "--faults=9999, --faults must be",
    "--pause-ms=0, --pause-ms must be",
    "--give-up=101, --give-up must be",
    "--give-up=50 --receiver-down=-1, --receiver-down must be",
    "--receiver-down=600, needs --give-up",
    "--rename --give-up=50, do not go with",
    "--topology=ring, --topology",
    "--upgrade-from=no-such-build, --upgrade-from must name",
    "--rename --faults=3, do not go with",
    "--rename --actions=100, at least 600",
    "--json=no-such-folder/result.json, --json must name"
  })
  void wrongArgumentsAreRefusedBeforeAnythingStarts(String arguments, String message) {
    assertThat(run(arguments.split(" "))).isEqualTo(2);
    assertThat(output.toString()).contains(message).doesNotContain("starting");
  }

  private int run(String... arguments) {
    PrintWriter writer = new PrintWriter(output, true);
    return ChaosCommand.command().setOut(writer).setErr(writer).execute(arguments);
  }

  /** Deletes the folder that a failed run leaves, and returns the names of what was in it. */
  private List<String> takeKeptFiles() throws IOException {
    Matcher kept = Pattern.compile("kept in (.+pull-the-plug-\\d+)").matcher(output.toString());
    assertThat(kept.find()).as(output::toString).isTrue();
    try (Stream<Path> walk = Files.walk(Path.of(kept.group(1)))) {
      List<Path> files = walk.sorted(Comparator.reverseOrder()).toList();
      for (Path file : files) {
        Files.delete(file);
      }
      return files.stream().map(file -> file.getFileName().toString()).toList();
    }
  }
}
