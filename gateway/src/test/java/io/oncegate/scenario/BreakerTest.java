package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** A provider's outage holds a handful of keys, not all of them. */
class BreakerTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            down: {url: "$provider", breaker: {after: 3, cooldown: 1h}}
            flaky: {url: "$provider", breaker: {after: 3, cooldown: 1h}}
            recovering: {url: "$provider", breaker: {after: 1, cooldown: 200ms}}
            relapsing: {url: "$provider", breaker: {after: 1, cooldown: 200ms}}
            other: {url: "$provider"}
          """);

  @Test
  void anOutagePausesNewKeysWhileReplaysAndOtherUpstreamsGoOn() {
    Message paid = pay("down", "paid");
    provider.always(Script.actThenClose());
    for (int bill = 0; bill < 3; bill++) {
      assertProblem(pay("down", "held-" + bill), 504, "outcome_unknown");
    }

    for (int bill = 0; bill < 20; bill++) {
      Message refused = pay("down", "new-" + bill);
      assertProblem(refused, 503, "upstream_paused");
      assertThat(refused.header("Retry-After")).isNotNull();
    }

    assertReplay(pay("down", "paid"), paid);
    assertProblem(pay("down", "held-0"), 504, "outcome_unknown");
    assertThat(gateway.unknownKeys("down")).containsExactlyInAnyOrder("held-0", "held-1", "held-2");
    assertLedger(4, 4);
    provider.always(Script.answer());
    assertAnswer(pay("other", "new-0"), 201, "stored");
  }

  @Test
  void onlyUnknownOutcomesInARowCount() {
    for (int round = 0; round < 3; round++) {
      provider.next(Script.actThenClose(), Script.actThenClose());
      pay("flaky", "first-" + round);
      pay("flaky", "second-" + round);
      assertAnswer(pay("flaky", "third-" + round), 201, "stored");
    }
    assertLedger(9, 9);
  }

  @Test
  void oneProbeAtATimeReopensTheWay() throws InterruptedException {
    provider.next(Script.actThenClose(), Script.actThenStall(gate));
    pay("recovering", "held");
    letPass(Duration.ofMillis(250));

    try (RawClient probe = gateway.begin("/recovering/payments", "probe", BILL)) {
      provider.awaitCalls(2);
      assertProblem(pay("recovering", "next"), 503, "upstream_paused");
      gate.open();
      assertAnswer(probe.read(), 201, "stored");
    }

    assertAnswer(pay("recovering", "next"), 201, "stored");
    assertLedger(3, 3);
  }

  @Test
  void aFailedProbeStartsAnotherCooldown() throws InterruptedException {
    provider.next(Script.actThenClose(), Script.actThenClose());
    pay("relapsing", "held");
    letPass(Duration.ofMillis(250));
    long start = System.nanoTime();

    assertProblem(pay("relapsing", "probe"), 504, "outcome_unknown");
    retryUntil(201, () -> pay("relapsing", "next"));

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(200));
    assertLedger(3, 3);
  }

  private Message pay(String upstream, String name) {
    return gateway.post("/" + upstream + "/payments", name, BILL);
  }
}
