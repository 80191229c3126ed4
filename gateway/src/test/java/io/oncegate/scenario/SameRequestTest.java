package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;

/** When a second request with a known key counts as the same one, and who may see its answer. */
class SameRequestTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            bank:
              url: $provider
              scope: ["header:Account-Id"]
              credentials:
                equivalent: [["Bearer old", "Bearer new"]]
              routes:
                - match: POST /orders
                  key: {from: ["order-{json:/order}"]}
                  fingerprint: {ignore: ["json:/requested_at"]}
                - {match: POST /signed, credentials: {match: false}}
            twin: {url: "$provider"}
          """);

  @Test
  void jsonIsComparedByMeaning() {
    Message first = gateway.post("/bank/payments", key, "{\"a\":1,\"b\":[1,2]}");

    assertReplay(gateway.post("/bank/payments", key, "{ \"b\": [1, 2], \"a\": 1 }"), first);
    assertProblem(gateway.post("/bank/payments", key, "{\"a\":1,\"b\":[2,1]}"), 422, "key_reused");
    assertLedger(1, 1);
  }

  @Test
  void anIgnoredTimestampDoesNotMakeASecondOrder() {
    Message first = order("\"requested_at\":\"10:00:00\"");

    assertReplay(order("\"requested_at\":\"10:00:07\""), first);
    assertLedger(1, 1);
  }

  @Test
  void oneKeyOnAnotherPathOrQueryIsRefused() {
    gateway.post("/bank/invoices", key, BILL);

    assertProblem(gateway.post("/bank/invoices/1/pay", key, BILL), 422, "key_reused");
    assertProblem(gateway.post("/bank/invoices?draft=true", key, BILL), 422, "key_reused");
    assertLedger(1, 1);
  }

  @Test
  void eachScopeAndUpstreamHasItsOwnKeys() {
    Message first = pay("Account-Id: 1");

    assertAnswer(pay("Account-Id: 2"), 201, "stored");
    assertAnswer(pay(), 201, "stored");
    assertAnswer(gateway.post("/twin/payments", key, BILL), 201, "stored");
    assertReplay(pay("Account-Id: 1"), first);
    assertLedger(4, 4);
  }

  @Test
  void aDeclinedCardCanBeCorrectedUnderANewProviderKey() {
    provider.next(Script.respond(402, "{\"code\":\"declined\"}"));

    Message declined = order("\"card\":\"empty\"");
    assertReplay(order("\"card\":\"empty\""), declined);
    Message paid = order("\"card\":\"good\"");

    assertAnswer(paid, 201, "stored");
    assertReplay(order("\"card\":\"good\""), paid);
    assertProblem(order("\"card\":\"empty\""), 422, "key_reused");
    assertThat(provider.calls())
        .extracting(call -> call.header("Idempotency-Key"))
        .doesNotHaveDuplicates();
    assertLedger(2, 1);
  }

  @Test
  void aRefusalCannotBeCorrectedUnderAKeyThatTheCallerChose() {
    provider.next(Script.respond(402, "{}"));
    pay();

    assertProblem(gateway.post("/bank/payments", key, OTHER_BILL), 422, "key_reused");
    assertLedger(1, 0);
  }

  @Test
  void anUnknownOutcomeCannotBeCorrected() {
    provider.next(Script.actThenRespond(500, "{}"));
    order("\"card\":\"first\"");

    assertProblem(order("\"card\":\"second\""), 422, "key_reused");
    assertLedger(1, 1);
  }

  @Test
  void otherCredentialsGetNeitherTheAnswerNorASecondSend() {
    Message first = pay("Authorization: Bearer mine");
    assertReplay(pay("Authorization: Bearer mine"), first);

    assertProblem(pay("Authorization: Bearer theirs"), 403, "credential_mismatch");
    assertProblem(pay(), 403, "credential_mismatch");
    assertLedger(1, 1);
  }

  @Test
  void equivalentCredentialsCountAsOneDuringARotation() {
    Message first = pay("Authorization: Bearer old");

    assertReplay(pay("Authorization: Bearer new"), first);
    assertLedger(1, 1);
  }

  @Test
  void aRouteWithSignedRequestsCanTurnBindingOff() {
    Message first = gateway.post("/bank/signed", key, BILL, "Authorization: Signature 1");

    assertReplay(gateway.post("/bank/signed", key, BILL, "Authorization: Signature 2"), first);
    assertLedger(1, 1);
  }

  @Test
  void aWrongCredentialDoesNotLockTheKey() {
    provider.next(Script.respond(401, "{}"));
    pay("Authorization: Bearer expired");

    assertAnswer(pay("Authorization: Bearer fresh"), 201, "stored");
    assertLedger(2, 1);
  }

  private Message pay(String... headers) {
    return gateway.post("/bank/payments", key, BILL, headers);
  }

  private Message order(String member) {
    return gateway.post("/bank/orders", null, "{\"order\":\"" + key + "\"," + member + "}");
  }
}
