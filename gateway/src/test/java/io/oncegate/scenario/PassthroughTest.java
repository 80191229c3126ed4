package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.FakeResponse;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Requests that are not protected. */
class PassthroughTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          server: {body_memory: 1MiB}
          upstreams:
            bank:
              url: $provider
              limits: {request_body: 1KiB, response_body: 1KiB}
              routes:
                - {match: POST /oauth/token, mode: off}
          """);

  @Test
  void bodiesLargerThanEveryLimitStreamBothWays() {
    byte[] body = new byte[24 << 20];
    new Random(1).nextBytes(body);
    provider.next(
        turn -> turn.write(new FakeResponse(200, turn.request().body()).chunked(1 << 16)));
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      Message answer = caller.request("PUT", "/bank/files/1", body).read();

      assertAnswer(answer, 200, "unprotected");
      assertThat(Arrays.equals(answer.body(), body)).isTrue();
    }
  }

  @Test
  void anEventReachesTheCallerBeforeTheStreamEnds() throws IOException {
    provider.next(
        turn -> {
          Script.raw("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\n")
              .play(turn);
          Script.stallThen(gate, Script.raw("0\r\n\r\n")).play(turn);
        });
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      caller.request("GET", "/bank/events", "").readHead();

      assertThat(new String(caller.input().readNBytes(8), UTF_8)).isEqualTo("5\r\nfirst");
    }
  }

  @Test
  void aTokenRouteIsNeverReplayed() {
    assertAnswer(gateway.post("/bank/oauth/token", key, "{}"), 201, "unprotected");
    assertAnswer(gateway.post("/bank/oauth/token", key, "{}"), 201, "unprotected");

    assertThat(gateway.record("bank", key).isMissingNode()).isTrue();
    assertLedger(2, 2);
  }

  @Test
  void aLostAnswerIsNeitherResentNorCalledUnsent() {
    provider.next(Script.actThenClose());

    assertProblem(gateway.post("/bank/payments", null, BILL), 504, "outcome_unknown");
    assertLedger(1, 1);
  }

  @Test
  void aTruncatedAnswerDoesNotLookWhole() {
    provider.next(Script.truncate());

    assertThatThrownBy(() -> gateway.call("GET", "/bank/x", ""))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aCallerThatLeavesFreesTheProvidersConnection() {
    provider.next(Script.raw("HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\nsome"));
    int open;
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      caller.request("GET", "/bank/x", "").readHead();
      open = provider.openConnections();
    }

    await().until(provider::openConnections, now -> now < open);
  }
}
