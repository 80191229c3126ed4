package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.Message;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Observing before enforcing, and noticing callers whose keys change. */
class RollOutTest extends Scenario {
  private static final String UPSTREAMS =
      """
      upstreams:
        bank:
          url: $provider
          mode: %s
          limits: {request_body: 100}
          routes:
            - {match: POST /payments, key: {from: "bill-{json:/bill}"}}
            - match: POST /transfers
      """;

  private final RedisServer redis = own(RedisServer.start());
  private final TestGateway observing =
      gateway(storeOn(redis.url()) + UPSTREAMS.formatted("observe"));
  private final TestGateway enforcing =
      gateway(storeOn(redis.url()) + UPSTREAMS.formatted("enforce"));

  @Test
  void observingForwardsEverythingUntouchedAndCountsWhatItWouldHaveStopped() {
    TestGateway gateway = gateway(UPSTREAMS.formatted("observe"));
    List<String> bodies = List.of(bill(1), bill(1), bill(2), "{}", " ".repeat(101));

    bodies.forEach(
        body -> assertAnswer(gateway.post("/bank/payments", null, body), 201, "unprotected"));
    gateway.post("/bank/payments", null, bill(1), "Authorization: other");

    assertThat(provider.effects())
        .extracting(Message::text)
        .startsWith(bodies.toArray(String[]::new));
    assertThat(provider.calls()).allMatch(call -> call.header("Idempotency-Key") == null);
    for (String finding :
        List.of(
            "first",
            "duplicate",
            "key_reused",
            "key_missing",
            "too_large",
            "credential_mismatch")) {
      assertThat(gateway.metric("oncegate_observed_requests_total", '"' + finding + '"'))
          .as(finding)
          .isEqualTo(1);
    }
  }

  @Test
  void observingLeavesNothingForEnforceToMisread() {
    provider.next(Script.actThenClose());
    String before = redis.cli("DBSIZE");
    observing.post("/bank/payments", null, bill(1));

    assertThat(redis.cli("DBSIZE")).isEqualTo(before);
    assertAnswer(enforcing.post("/bank/payments", null, bill(2)), 201, "stored");
  }

  @Test
  void observingNeedsNoStore() {
    TestGateway gateway =
        gateway(storeOn("redis://127.0.0.1:" + refusingPort()) + UPSTREAMS.formatted("observe"));

    assertAnswer(gateway.post("/bank/payments", null, bill(1)), 201, "unprotected");
    assertThat(gateway.adminGet("/readyz").status()).isEqualTo(200);
    assertLedger(1, 1);
  }

  @Test
  void oneRequestUnderTwoKeysIsCountedAndShown() {
    enforcing.post("/bank/transfers", key, bill(1));
    enforcing.post("/bank/transfers", key, bill(1));
    enforcing.post("/bank/transfers", "other-" + key, bill(2));
    assertThat(enforcing.metric("oncegate_changed_keys_total")).isZero();

    enforcing.post("/bank/transfers", "fresh-" + key, bill(2));

    assertThat(enforcing.metric("oncegate_changed_keys_total", "POST /transfers")).isEqualTo(1);
    assertThat(enforcing.adminGet("/api/stats").text()).contains("fresh-" + key);
    assertLedger(3, 3);
  }

  private int refusingPort() {
    FaultyLink link = own(FaultyLink.to(redis.port()));
    link.cut();
    return link.port();
  }

  private String bill(int amount) {
    return "{\"bill\":\"" + key + "\",\"amount\":" + amount + "}";
  }
}
