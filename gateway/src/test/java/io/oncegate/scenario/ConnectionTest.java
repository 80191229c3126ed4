package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Connections that callers and providers drop, and what must be left afterwards: nothing. */
class ConnectionTest extends Scenario {
  private static final String LARGE_BILL = "{\"note\":\"" + "x".repeat(20_000) + "\"}";

  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            bank:
              url: $provider
              limits: {request_body: 32KiB}
              routes:
                - match: POST /payments
          """);

  @Test
  void aProviderThatClosesIdleConnectionsCausesNoErrors() {
    try (var impatient = FakeProvider.start().closeIdleConnectionsAfter(Duration.ofSeconds(1));
        var own = TestGateway.start("upstreams: {bank: {url: \"" + impatient.url() + "\"}}");
        // One caller's connection stays on one event loop, and so meets the same pool each time.
        var caller = RawClient.connect(own.proxyAddress())) {
      for (int bill = 0; bill < 3; bill++) {
        await().until(() -> impatient.openConnections() == 0);
        caller.request("POST", "/bank/payments", BILL, "Idempotency-Key: " + bill);
        assertAnswer(caller.read(), 201, "stored");
      }
      assertThat(impatient.calls()).hasSize(3);
    }
  }

  @Test
  void bodiesThatEndInAReplayARefusalOrAHangUpLeaveNothingBehind() {
    Message first = gateway.post("/bank/payments", key, LARGE_BILL);

    for (int round = 0; round < 30; round++) {
      assertReplay(gateway.post("/bank/payments", key, LARGE_BILL), first);
      assertProblem(gateway.post("/bank/payments", key, LARGE_BILL + "!"), 422, "key_reused");
      assertProblem(gateway.post("/bank/payments", null, LARGE_BILL), 400, "key_missing");
      assertProblem(gateway.post("/nowhere", key, LARGE_BILL), 404, "no_route");
      assertProblem(gateway.post("/bank/payments", key, LARGE_BILL.repeat(2)), 413, "too_large");
      gateway.begin("/bank/payments", key, LARGE_BILL).close();
      hangUpInMidBody("half-" + round);
    }

    gateway.awaitIdle();
    assertLedger(1, 1);
  }

  @Test
  void fiftyCallersThatGiveUpOnASlowProviderBlockNobody() {
    provider.always(Script.actThenStall(gate));
    List<RawClient> callers =
        IntStream.range(0, 50)
            .mapToObj(n -> gateway.begin("/bank/payments", key + n, BILL))
            .toList();
    provider.awaitCalls(2);
    callers.forEach(RawClient::close);
    gate.open();

    assertAnswer(gateway.post("/bank/payments", key, BILL), 201, "stored");
    for (int n = 0; n < 50; n++) {
      assertThat(gateway.post("/bank/payments", key + n, BILL).status()).isEqualTo(201);
    }
    assertLedger(51, 51);
  }

  private void hangUpInMidBody(String name) {
    try (var caller = RawClient.connect(gateway.proxyAddress())) {
      caller.send("POST /bank/payments HTTP/1.1\r\nHost: gateway\r\nIdempotency-Key: " + name);
      caller.send("\r\nContent-Length: 30000\r\n\r\n" + LARGE_BILL);
    }
  }
}
