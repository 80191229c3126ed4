package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.readAll;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Duplicates that meet on different gateways. */
class TwoInstancesTest extends Scenario {
  private final RedisServer redis = own(RedisServer.start());
  private final String yaml =
      storeOn(redis.url())
          + """
          upstreams:
            bank:
              url: $provider
              routes:
                - {match: POST /hurried, wait: 0s}
                - {match: POST /styled, wait: 0s, in_flight_status: 429}
          """;
  private final TestGateway a = gateway(yaml);
  private final TestGateway b = gateway(yaml);

  @Test
  void aHundredSimultaneousRequestsMakeOneCallAndGetOneAnswer() {
    provider.next(Script.actThenStall(gate));
    List<RawClient> callers =
        IntStream.range(0, 100)
            .mapToObj(i -> (i % 2 == 0 ? a : b).begin("/bank/payments", key, BILL))
            .toList();
    provider.awaitCalls(1);
    gate.open();

    assertThat(readAll(callers))
        .extracting(answer -> answer.status() + answer.text())
        .containsOnly(201 + FIRST_RECEIPT);
    assertLedger(1, 1);
  }

  @Test
  void anInstanceThatSawTheKeyInFlightReplaysItOnceItIsComplete() {
    provider.next(Script.actThenStall(gate));
    try (RawClient first = a.begin("/bank/hurried", key, BILL)) {
      provider.awaitCalls(1);
      Message early = b.post("/bank/hurried", key, BILL);
      assertProblem(early, 409, "in_flight");
      assertThat(early.header("Retry-After")).matches("\\d+");
      gate.open();

      Message answer = first.read();
      assertReplay(b.post("/bank/hurried", key, BILL), answer);
    }
    assertLedger(1, 1);
  }

  @Test
  void aRouteChoosesTheStatusOfInFlight() {
    provider.next(Script.actThenStall(gate));
    a.begin("/bank/styled", key, BILL).close();
    provider.awaitCalls(1);

    assertProblem(b.post("/bank/styled", key, BILL), 429, "in_flight");
    assertLedger(1, 1);
  }

  @Test
  void aChangedAmountIsRefusedInFlightFromTheCacheAndOnAColdInstance() {
    provider.next(Script.actThenStall(gate));
    RawClient caller = a.begin("/bank/payments", key, BILL);
    provider.awaitCalls(1);
    assertProblem(a.post("/bank/payments", key, OTHER_BILL), 422, "key_reused");
    gate.open();
    Message first = readAll(List.of(caller)).get(0);

    assertReplay(a.post("/bank/payments", key, BILL), first);
    assertProblem(a.post("/bank/payments", key, OTHER_BILL), 422, "key_reused");
    assertProblem(b.post("/bank/payments", key, OTHER_BILL), 422, "key_reused");
    assertReplay(b.post("/bank/payments", key, BILL), first);
    assertLedger(1, 1);
  }

  @Test
  void aWaiterWhoseOwnerReleasesSendsItsOwnRequest() {
    provider.next(Script.stallThen(gate, Script.respond(429, "{}")));
    RawClient owner = a.begin("/bank/payments", key, BILL);
    provider.awaitCalls(1);
    RawClient waiter = b.begin("/bank/payments", key, BILL, "X-From: waiter");
    gate.open();

    List<Message> answers = readAll(List.of(owner, waiter));

    assertAnswer(answers.get(0), 429, "released");
    assertAnswer(answers.get(1), 201, "stored");
    assertThat(provider.effects())
        .extracting(call -> call.header("X-From"))
        .containsExactly("waiter");
  }
}
