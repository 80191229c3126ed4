package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.readAll;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Past a limit there is a clear refusal, before any claim. */
class LimitsTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          server: {body_memory: 1MiB, request_timeout: 2s}
          upstreams:
            bank:
              url: $provider
              routes:
                - {match: POST /small, limits: {request_body: 16}}
            narrow:
              url: $provider
              capacity: {in_flight: 2}
            hurried:
              url: $provider
              capacity: {waiters: 0}
          """);

  @Test
  void aBodyOneByteOverItsLimitIsRefusedAndLeavesTheKeyFree() {
    assertProblem(gateway.post("/bank/small", key, BILL + " "), 413, "too_large");
    try (RawClient caller = begin("/bank/small", "Transfer-Encoding: chunked")) {
      assertProblem(caller.send("11\r\n" + BILL + " \r\n0\r\n\r\n").read(), 413, "too_large");
    }

    assertAnswer(gateway.post("/bank/small", key, BILL), 201, "stored");
    assertLedger(1, 1);
  }

  @Test
  void bodiesShareOneBudget() {
    String large = "\"" + "a".repeat(350_000) + "\"";
    provider.next(Script.actThenStall(gate));
    RawClient holder = gateway.begin("/bank/payments", "first-" + key, large);
    provider.awaitCalls(1);

    Message refusal = gateway.post("/bank/payments", key, large + " ".repeat(100_000));
    assertProblem(refusal, 503, "overloaded");
    assertThat(refusal.header("Retry-After")).isNotNull();

    gate.open();
    readAll(List.of(holder));
    retryUntil(201, () -> gateway.post("/bank/payments", key, large + " ".repeat(100_000)));
    assertLedger(2, 2);
  }

  @Test
  void aStalledProviderUsesUpOnlyItsOwnCapacity() {
    Message done = gateway.post("/narrow/x", "done-" + key, BILL);
    provider.next(Script.actThenStall(gate), Script.actThenStall(gate));
    List<RawClient> stalled =
        List.of(
            gateway.begin("/narrow/x", key + 1, BILL), gateway.begin("/narrow/x", key + 2, BILL));
    provider.awaitCalls(3);

    assertProblem(gateway.post("/narrow/x", key, BILL), 503, "overloaded");
    assertThat(gateway.record("narrow", key).isMissingNode()).isTrue();
    assertReplay(gateway.post("/narrow/x", "done-" + key, BILL), done);
    assertAnswer(gateway.post("/bank/x", key, BILL), 201, "stored");

    gate.open();
    readAll(stalled);
    assertLedger(4, 4);
  }

  @Test
  void aDuplicateWithNoRoomToWaitIsToldToComeBack() {
    provider.next(Script.actThenStall(gate));
    gateway.begin("/hurried/x", key, BILL).close();
    provider.awaitCalls(1);

    assertProblem(gateway.post("/hurried/x", key, BILL), 409, "in_flight");
    assertLedger(1, 1);
  }

  @Test
  void slowCallersRunOutOfTime() {
    List<RawClient> callers =
        List.of(
            RawClient.connect(gateway.proxyAddress()).send("POST /bank/x HTTP/1.1\r\nHo"),
            begin("/bank/x", "Content-Length: 10").send("{"));

    readAll(callers).forEach(answer -> assertProblem(answer, 408, "request_timeout"));
    assertLedger(0, 0);
  }

  @Test
  void bodiesWithTooManyLevelsFieldsOrPartsAreRefused() {
    assertProblem(
        gateway.post("/bank/x", key, "[".repeat(201) + "]".repeat(201)), 413, "too_large");
    assertProblem(
        typed("application/x-www-form-urlencoded", "a=1&".repeat(10_001)), 413, "too_large");
    assertProblem(
        typed(
            "multipart/form-data; boundary=b", "--b\r\nA: 1\r\n\r\nx\r\n".repeat(2_001) + "--b--"),
        413,
        "too_large");
    assertLedger(0, 0);
  }

  @Test
  void aLineBreakAfterABodyIsNoRequestThatCouldRunOutOfTime() {
    TestGateway brief =
        gateway(
            "server: {request_timeout: 200ms, idle_timeout: 1s}\nupstreams: {bank: {url: \"$provider\"}}");
    try (RawClient caller = brief.begin("/bank/x", key, BILL).send("\r\n")) {
      assertAnswer(caller.read(), 201, "stored");

      assertThat(caller.isClosedByPeer()).isTrue();
    }
  }

  @Test
  void aDrainClosesAConnectionThatTurnsIdleLater() {
    TestGateway draining = gateway("upstreams: {bank: {url: $provider}}");
    InetSocketAddress address = draining.proxyAddress();
    try (RawClient caller = begin(address, "/nowhere", "Content-Length: 4").send("ab")) {
      assertProblem(caller.read(), 404, "no_route");
      CompletableFuture<Void> stopping = CompletableFuture.runAsync(draining::close);
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> RawClient.connect(address).close())
                      .isInstanceOf(UncheckedIOException.class));

      assertThat(caller.send("cd").isClosedByPeer()).isTrue();
      await().until(stopping::isDone);
    }
  }

  @Test
  void aConnectionPastTheLimitIsToldSoAndIdleOnesAreClosed() {
    TestGateway small =
        gateway(
            "server: {max_connections: 1, idle_timeout: 3s}\nupstreams: {bank: {url: \"$provider\"}}");
    try (RawClient first = RawClient.connect(small.proxyAddress())) {
      first.request("GET", "/bank/x", "").read();
      assertProblem(small.post("/bank/x", key, BILL), 503, "overloaded");

      assertThat(first.isClosedByPeer()).isTrue();
    }
    retryUntil(201, () -> small.post("/bank/x", key, BILL));
    assertLedger(2, 2);
  }

  private Message typed(String type, String body) {
    return gateway.call(
        "POST", "/bank/x", body, "Idempotency-Key: " + key, "Content-Type: " + type);
  }

  private RawClient begin(String target, String framing) {
    return begin(gateway.proxyAddress(), target, framing);
  }

  private RawClient begin(InetSocketAddress address, String target, String framing) {
    return RawClient.connect(address)
        .send(
            "POST "
                + target
                + " HTTP/1.1\r\nHost: a\r\nIdempotency-Key: "
                + key
                + "\r\n"
                + framing
                + "\r\n\r\n");
  }
}
