package io.oncegate.loadtest.overload;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.loadtest.support.TestCheckout;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "loadtest/overload reads /proc")
class OverloadCommandIT {
  @Test
  void aShortFloodIsRefusedAndServiceResumes() {
    TestCheckout.Exit exit = run("flood", "--connections=200", "--senders=12", "--seconds=1");

    assertThat(exit.status()).as(exit.output()).isZero();
    assertThat(exit.output()).contains("503 overloaded", "200 x 201 replayed");
  }

  /** The loads whose checks are of memory and ledgers. Those of time are left to a real run. */
  @Test
  void noLoadOnASmallHeapLosesAnAnswerOrStopsAnotherUpstream() {
    TestCheckout.Exit exit =
        run(
            "pressure",
            "--seconds=1",
            "answers",
            "paused-store",
            "retries",
            "unread",
            "silent",
            "slow-upstream");

    assertThat(exit.status()).as(exit.output()).isZero();
    assertThat(exit.output()).contains("1,000 x 201 replayed", "503 overloaded");
  }

  @Test
  void aGatewayWithFewDescriptorsRefusesWithThatCause() {
    TestCheckout.Exit exit = run("pressure", "crowd", "--descriptors=1024", "--connections=700");

    assertThat(exit.output())
        .contains(
            "ok      crowd: They are served or refused",
            "ok      crowd: Another upstream is served",
            "ok      crowd: Every request that was sent is recorded",
            "limit of 1024 open files");
  }

  /** A few seconds cannot show flat memory, so the exit status is left alone. */
  @Test
  void aShortSoakGetsTheExpectedAnswers() {
    TestCheckout.Exit exit = run("soak", "--minutes=0.03");

    assertThat(exit.output())
        .contains("ok      Every answer", "ok      The provider's count", "Live heap in MiB");
  }

  @Test
  void aSoakFailsWhenRetriesReachTheProvider() {
    TestCheckout.Exit exit = run("soak", "--minutes=0.01", "--set=defaults.mode=observe");

    assertThat(exit.status()).isEqualTo(1);
    assertThat(exit.output()).contains("FAILED  Every answer", "FAILED  The provider's count");
  }

  @Test
  void aSmallStatementIsPlannedRightly() {
    TestCheckout.Exit exit = run("reconcile", "--rows=1000", "--records=100", "--seconds=600");

    assertThat(exit.status()).as(exit.output()).isZero();
    assertThat(exit.output()).contains("The plan is right: 2 x leave; 10 x release; 88 x resolve");
  }

  /** Its checks of speed and memory are left to a real run. */
  @Test
  void aSmallBacklogIsSettledOnceUnderLiveTraffic() {
    TestCheckout.Exit exit = run("backlog", "--records=40", "--passes=1", "--seconds=0.1");

    assertThat(exit.output())
        .contains(
            "ok      40 records are settled",
            "ok      The provider made each transfer once: 40 made and 0 repeated",
            "ok      Each is then replayed",
            "ok      It received one call for each live key");
  }

  private static TestCheckout.Exit run(String... args) {
    String[] patient =
        Stream.concat(Stream.of(args), Stream.of(TestCheckout.PATIENT_STORE))
            .toArray(String[]::new);
    return TestCheckout.run(OverloadCommand.commandLine(TestCheckout.CHECKOUT), patient);
  }
}
