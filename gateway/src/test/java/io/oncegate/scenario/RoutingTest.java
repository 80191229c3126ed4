package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertProblem;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which provider and path a request reaches, however the caller spells it. */
class RoutingTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            bank:
              url: $provider/v1
              routes:
                - match: POST /accounts/payments
            own: {url: "$provider/own", listen: "127.0.0.1:0"}
            named: {url: "$provider/named", hosts: [api.named.example]}
            signed: {url: "$provider/signed", hosts: [api.signed.example], preserve_host: true}
          """);

  @Test
  void thePrefixGivesWayToTheBasePathAndTheRestIsUntouched() {
    gateway.post("/bank/a%20b/c%2Fd?x=1&y=%26+", key, BILL);

    Message call = provider.calls().get(0);
    assertThat(call.target()).isEqualTo("/v1/a%20b/c%2Fd?x=1&y=%26+");
    assertThat(call.headers("Host")).containsExactly("127.0.0.1:" + provider.port());
    assertThat(call.header("Via")).contains("oncegate");
  }

  @Test
  void anUpstreamsOwnPortHasNoPrefix() {
    RawClient.call(gateway.proxyAddress("own"), "GET", "/bank/x", "");

    assertThat(provider.calls()).extracting(Message::target).containsExactly("/own/bank/x");
  }

  @Test
  void aHostChoosesItsUpstreamAndIsPassedOnOnlyIfAsked() {
    gateway.call("GET", "/x", "", "Host: API.named.example:8080");
    gateway.call("GET", "/x", "", "Host: api.signed.example");

    assertThat(provider.calls())
        .extracting(call -> call.header("Host") + call.target())
        .containsExactly(
            "127.0.0.1:" + provider.port() + "/named/x", "api.signed.example/signed/x");
  }

  @Test
  void theCallerCannotChooseTheHost() {
    try (FakeProvider other = FakeProvider.start()) {
      String authority = "127.0.0.1:" + other.port();
      gateway.call("GET", other.url() + "/bank/x", "");
      gateway.call("GET", "/bank/x", "", "Host: " + authority);
      gateway.call("GET", "/bank//" + authority + "/x", "");
      gateway.call("GET", "/bank/@" + authority, "");
      assertProblem(gateway.call("CONNECT", authority, ""), 400, "bad_request");

      assertThat(other.acceptedConnections()).isZero();
      assertThat(provider.calls()).hasSize(4).allMatch(call -> call.target().startsWith("/v1/"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/bank/../admin",
        "/bank/%2e%2e/admin",
        "/bank/.%2E/admin",
        "/bank/x/..%2f..%2fadmin",
        "/bank/..;/admin",
        "/bank/%252e%252e/admin",
        "/bank/..\\admin",
        "/bank/./accounts/payments",
        "/bank/x%00",
        "/bank/%ff",
        "/bank/x#y"
      })
  void aPathThatCouldClimbOutIsRefused(String target) {
    assertProblem(gateway.post(target, key, BILL), 400, "bad_request");
    assertLedger(0, 0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/bank/accounts/payments/",
        "/bank//accounts//payments",
        "//bank/accounts/payments",
        "/bank/accounts/%70ayments",
        "/bank/Accounts/PAYMENTS",
        "/bank/accounts/payments;v=1",
        "/bank/accounts%2Fpayments",
        "/%62ank/accounts/payments"
      })
  void noSpellingGetsAroundARoute(String target) {
    assertThat(gateway.post(target, null, BILL).status()).isEqualTo(400);
    assertLedger(0, 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"/", "/banking/x", "/x/bank"})
  void anUnknownPrefixGoesNowhere(String target) {
    assertProblem(gateway.post(target, key, BILL), 404, "no_route");
    assertLedger(0, 0);
  }
}
