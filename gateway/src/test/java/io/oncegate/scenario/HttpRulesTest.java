package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The duties of an HTTP/1.1 intermediary. */
class HttpRulesTest extends Scenario {
  private static final String POST = "POST /bank/payments HTTP/1.1\r\n";

  private final TestGateway gateway = gateway("upstreams: {bank: {url: \"$provider\"}}");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 0\r\n\r\n",
        "Host: a\r\nHost: b\r\nContent-Length: 0\r\n\r\n",
        "Host: a\r\nContent-Length: 2\r\nContent-Length: 3\r\n\r\n{}",
        "Host: a\r\nContent-Length: +2\r\n\r\n{}",
        "Host: a\r\nContent-Length: -1\r\n\r\n",
        "Host: a\r\nContent-Length : 2\r\n\r\n{}",
        "Host: a\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "Host: a\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n",
        "Host: a\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
        "Host: a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
        "Host: a\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}more\r\n0\r\n\r\n",
        "Host: a\nContent-Length: 0\r\n\r\n"
      })
  void ambiguousFramingIsRefusedAndEndsTheConnection(String rest) {
    try (RawClient caller = connect()) {
      caller.send(
          POST
              + "Idempotency-Key: "
              + key
              + "\r\n"
              + rest
              + "GET /bank/hidden HTTP/1.1\r\nHost: a\r\n\r\n");

      assertProblem(caller.read(), 400, "bad_request");
      assertThat(caller.isClosedByPeer()).isTrue();
    }
    assertLedger(0, 0);
  }

  @Test
  void oversizedHeadsAreRefused() {
    assertProblem(gateway.post("/bank/" + "a".repeat(17_000), key, BILL), 414, "too_large");
    assertProblem(
        gateway.post("/bank/x", key, BILL, "X-Big: " + "a".repeat(33_000)), 431, "too_large");
    assertLedger(0, 0);
  }

  @Test
  void pipelinedRequestsAreAnsweredInOrder() {
    provider.next(Script.actThenStall(gate));
    try (RawClient caller = connect()) {
      caller
          .request("POST", "/bank/payments", BILL, "Idempotency-Key: " + key)
          .request("GET", "/nowhere", "")
          .request("POST", "/bank/payments", BILL, "Idempotency-Key: " + key);
      provider.awaitCalls(1);
      gate.open();

      Message first = caller.read();
      assertAnswer(first, 201, "stored");
      assertProblem(caller.read(), 404, "no_route");
      assertReplay(caller.read(), first);
    }
    assertLedger(1, 1);
  }

  @Test
  void expectIsAnsweredHereAndAChunkedBodyIsTheSameRequest() {
    try (RawClient caller = connect()) {
      caller.send(
          POST
              + "Host: a\r\nExpect: 100-continue\r\nContent-Type: application/json\r\nIdempotency-Key: "
              + key
              + "\r\nTransfer-Encoding: chunked\r\n\r\n");
      assertThat(caller.read().status()).isEqualTo(100);
      Message first = caller.send("3\r\n{\"a\r\nd\r\nmount\":12000}\r\n0\r\n\r\n").read();

      assertReplay(gateway.post("/bank/payments", key, BILL), first);
    }
    assertThat(provider.calls().get(0).text()).isEqualTo(BILL);
    assertThat(provider.calls().get(0).header("Expect")).isNull();
  }

  @Test
  void hopByHopFieldsStopHereAndTheTraceGoesOn() {
    String trace = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
    provider.next(Script.actThenRespond(201, "{}", "Connection: X-Hop", "X-Hop: 1", "X-Kept: 1"));

    Message answer =
        gateway.post(
            "/bank/payments",
            key,
            BILL,
            "Connection: X-Hop",
            "X-Hop: 1",
            "Proxy-Authorization: Basic eA==",
            "Accept-Encoding: gzip",
            "traceparent: " + trace);

    Message call = provider.calls().get(0);
    assertThat(call.head()).doesNotContainIgnoringCase("X-Hop", "Proxy-Authorization");
    assertThat(call.header("Accept-Encoding")).isEqualTo("identity");
    assertThat(call.header("traceparent")).isEqualTo(trace);
    assertThat(answer.head()).contains("X-Kept").doesNotContain("X-Hop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Idempotency-Key", "keep-alive, authorization", "Content-Type"})
  void connectionCannotDropAHeaderThatIdentifiesTheRequest(String names) {
    Message answer =
        gateway.post(
            "/bank/payments", key, BILL, "Authorization: Bearer a", "Connection: " + names);

    assertProblem(answer, 400, "bad_request");
    assertLedger(0, 0);
  }

  @Test
  void aProvidersInterimResponseIsNotItsAnswer() {
    provider.next(
        turn -> {
          Script.raw("HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n").play(turn);
          Script.answer().play(turn);
        });

    assertAnswer(gateway.post("/bank/payments", key, BILL), 201, "stored");
    assertLedger(1, 1);
  }

  @Test
  void headKeepsItsLengthAndTheConnection() {
    provider.next(Script.raw("HTTP/1.1 200 OK\r\nContent-Length: 42\r\n\r\n"));
    try (RawClient caller = connect()) {
      assertThat(caller.request("HEAD", "/bank/x", "").readHead().header("Content-Length"))
          .isEqualTo("42");
      assertAnswer(caller.request("GET", "/bank/x", "").read(), 201, "unprotected");
    }
  }

  @Test
  void anOldCallerGetsAChunkedAnswerUpToTheClose() {
    provider.next(Script.chunked());
    try (RawClient caller = connect()) {
      Message answer = caller.send("GET /bank/x HTTP/1.0\r\n\r\n").read();

      assertThat(answer.header("Transfer-Encoding")).isNull();
      assertThat(answer.text()).isEqualTo(FIRST_RECEIPT);
    }
  }

  private RawClient connect() {
    return RawClient.connect(gateway.proxyAddress());
  }
}
