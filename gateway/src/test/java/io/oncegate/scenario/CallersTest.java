package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Upstreams that list their callers, and hold the provider's fixed credentials. */
class CallersTest extends Scenario {
  private static final String BILLING = "billing+token-0123456789";
  private static final String NEXT_BILLING = "billing-token-of-next-year";
  private static final String AGENT = "agent-token-0123456789";
  private static final String AS_BILLING = "Authorization: Bearer " + BILLING;
  private static final String AS_AGENT = "Authorization: Bearer " + AGENT;
  private static final String CALLERS =
      "callers: {billing: [%s, %s], agent: %s}".formatted(BILLING, NEXT_BILLING, AGENT);

  private final TestGateway gateway =
      gateway(
          """
          x-held: &held
            url: $provider/v1
            $callers
            auth: {headers: {Authorization: Bearer sk_live, X-Partner: acme}}
          defaults: {breaker: {after: 0}}
          upstreams:
            bank:
              <<: *held
              credentials: {headers: [X-Pass, Account-Id]}
              follow: {when: {status: 409}, request: "GET {json:/original}"}
              routes:
                - {match: POST /watched, mode: observe}
                - match: POST /asked
                  on_unknown: lookup
                  settle: 1h
                  lookup: {request: "GET /asked?key={key}", found: {status: 200}, absent: {status: 404}}
            automatic: {<<: *held}
            stripe: {<<: *held, preset: stripe}
            listed: {url: $provider, $callers, credentials: {token_route: POST /token}}
            open: {url: $provider}
          """
              .replace("$callers", CALLERS));

  static Stream<String> places() {
    return Stream.of(
        AS_BILLING,
        "authorization: bearer   " + NEXT_BILLING,
        "Authorization: " + BILLING,
        "Authorization: ShippoToken " + BILLING,
        basic(BILLING + ":"),
        basic("api:" + BILLING),
        basic("api:" + BILLING.replace("+", "%2B")),
        "X-Pass: " + BILLING,
        "X-Api-Key: " + BILLING,
        "X-Partner: " + BILLING,
        "Oncegate-Token: " + BILLING);
  }

  @ParameterizedTest
  @MethodSource("places")
  void theTokenGoesWhereAnApiKeyWouldAndIsExchangedForTheProviders(String header) {
    Message first = gateway.post("/bank/payments", key, BILL, header);

    assertAnswer(first, 201, "stored");
    assertReplay(gateway.post("/bank/payments", key, BILL, AS_BILLING), first);
    assertLedger(1, 1);
    assertAllCallsHaveOnlyTheGatewaysCredentials();
  }

  static Stream<String> strangers() {
    return Stream.of(
        "Accept: */*",
        "Authorization: Bearer sk_live",
        "Authorization: Bearer",
        "Authorization: Basic !!!",
        AS_BILLING + "0",
        AS_BILLING.substring(0, AS_BILLING.length() - 1),
        "X-Note: " + BILLING,
        "Oncegate-Token: billing",
        basic(BILLING + ":" + AGENT));
  }

  @ParameterizedTest
  @MethodSource("strangers")
  void anybodyElseReachesNeitherTheProviderNorTheStore(String header) {
    double storeCalls = gateway.metric("oncegate_store_duration_seconds_count", "\"write\"");

    for (String target : new String[] {"/bank/payments", "/bank/watched", "/listed/token"}) {
      Message refusal = gateway.post(target, key, BILL, header);
      assertProblem(refusal, 401, "caller_unauthorized");
      assertThat(refusal.header("WWW-Authenticate")).startsWith("Bearer");
    }
    assertProblem(gateway.call("GET", "/bank/balance", "", header), 401, "caller_unauthorized");

    assertLedger(0, 0);
    assertThat(gateway.metric("oncegate_store_duration_seconds_count", "\"write\""))
        .isEqualTo(storeCalls);
  }

  @Test
  void aStrangerIsRefusedBeforeItsBodyAndLearnsNothingOfARecord() {
    gateway.post("/bank/payments", key, BILL, AS_BILLING);

    try (RawClient stranger = RawClient.connect(gateway.proxyAddress())) {
      stranger.send(
          "POST /bank/payments HTTP/1.1\r\nHost: gate\r\nIdempotency-Key: %s\r\nContent-Length: 999999\r\nExpect: 100-continue\r\n\r\n"
              .formatted(key));
      assertProblem(stranger.read(), 401, "caller_unauthorized");
    }
  }

  @Test
  void eachRequestOnAConnectionNeedsItsOwnToken() {
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      assertAnswer(caller.request("GET", "/bank/balance", "", AS_AGENT).read(), 201, "unprotected");
      assertProblem(caller.request("GET", "/bank/balance", "").read(), 401, "caller_unauthorized");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"bank", "automatic", "stripe"})
  void aRecordBelongsToItsCallersName(String upstream) {
    String target = "/" + upstream + "/payments";
    Message first = gateway.post(target, key, BILL, AS_BILLING, "X-Partner: one");

    assertProblem(gateway.post(target, key, BILL, AS_AGENT), 403, "credential_mismatch");
    assertReplay(
        gateway.post(target, key, BILL, "Oncegate-Token: " + NEXT_BILLING, "Authorization: dummy"),
        first);
    assertLedger(1, 1);
    assertAllCallsHaveOnlyTheGatewaysCredentials();
  }

  @Test
  void anAccountsHeaderStillSeparatesOneCallersRequests() {
    gateway.post("/automatic/payments", key, BILL, AS_BILLING, "Account-Id: a");

    assertProblem(
        gateway.post("/automatic/payments", key, BILL, AS_BILLING, "Account-Id: b"),
        403,
        "credential_mismatch");
    assertThat(provider.calls().get(0).header("Account-Id")).isEqualTo("a");
  }

  @Test
  void everyKindOfCallCarriesTheCredentials() {
    gateway.call("GET", "/bank/balance", "", AS_AGENT);
    gateway.post("/bank/payments", null, BILL, AS_AGENT);
    gateway.post("/bank/watched", key, BILL, AS_AGENT);
    provider.next(Script.respond(307, "{}", "Location: /v1/moved"));
    assertAnswer(gateway.post("/bank/payments", key + 1, BILL, AS_AGENT), 201, "stored");
    provider.next(Script.respond(409, "{\"original\":\"/v1/payments/1\"}"));
    assertThat(gateway.post("/bank/payments", key + 2, BILL, AS_AGENT).status()).isLessThan(300);
    provider.next(Script.actThenClose(), Script.respond(200, FIRST_RECEIPT));
    Answers.retryUntil(200, () -> gateway.post("/bank/asked", key + 3, BILL, AS_AGENT));

    assertThat(provider.calls())
        .map(call -> call.method() + " " + call.target().replace(key, ""))
        .containsExactly(
            "GET /v1/balance",
            "POST /v1/payments",
            "POST /v1/watched",
            "POST /v1/payments",
            "POST /v1/moved",
            "POST /v1/payments",
            "GET /v1/payments/1",
            "POST /v1/asked",
            "GET /v1/asked?key=3");
    assertAllCallsHaveOnlyTheGatewaysCredentials();
  }

  @Test
  void aRedirectOutOfTheUrlDoesNotTakeTheCredentialsAlong() {
    provider.next(Script.respond(307, "{}", "Location: /elsewhere"));

    assertAnswer(gateway.post("/bank/payments", key, BILL, AS_AGENT), 307, "unknown");
    assertLedger(1, 0);
  }

  @Test
  void aRequestThatWouldShowASecretIsRefused() {
    for (Message refusal :
        new Message[] {
          gateway.call("TRACE", "/bank/", "", AS_AGENT),
          gateway.call("GET", "/bank/", "", AS_AGENT, "X-HTTP-Method-Override: trace"),
          gateway.call("GET", "/bank/balance?key=" + BILLING.replace("+", "%2B"), "", AS_BILLING),
          gateway.call("GET", "/bank/" + AGENT + "/balance", "", AS_AGENT),
          gateway.post("/bank/payments", AGENT, BILL, AS_AGENT)
        }) {
      assertProblem(refusal, 400, "bad_request");
      assertThat(refusal.text()).doesNotContain(AGENT, BILLING);
    }
    assertLedger(0, 0);
  }

  @Test
  void withoutAuthACallerBringsTheProvidersCredentialsBesideItsToken() {
    String own = "Authorization: Bearer sk_own";
    Message first = gateway.post("/listed/payments", key, BILL, own, "Oncegate-Token: " + BILLING);
    gateway.post("/listed/token", null, "{}", own, "Oncegate-Token: " + BILLING);

    assertReplay(
        gateway.post("/listed/payments", key, BILL, own, "Oncegate-Token: " + AGENT), first);
    assertProblem(
        gateway.post("/listed/payments", key, BILL, "Oncegate-Token: " + BILLING),
        403,
        "credential_mismatch");
    assertThat(provider.calls())
        .hasSize(2)
        .allSatisfy(call -> assertThat(call.head()).contains(own).doesNotContain(BILLING));
  }

  @ParameterizedTest
  @ValueSource(strings = {"Authorization: Bearer ", "Oncegate-Token: "})
  void withoutAuthOrAnyOtherCredentialARecordBelongsToItsCallersName(String place) {
    Message first = gateway.post("/listed/payments", key, BILL, place + BILLING, "Account-Id: a");

    assertProblem(
        gateway.post("/listed/payments", key, BILL, place + AGENT, "Account-Id: a"),
        403,
        "credential_mismatch");
    assertReplay(
        gateway.post("/listed/payments", key, BILL, place + NEXT_BILLING, "Account-Id: a"), first);
    assertLedger(1, 1);
  }

  @Test
  void aShortTokenWorksAndIsNotSeenInOtherWords() {
    TestGateway own =
        gateway(bank("callers: {billing: pay}, auth: {headers: {Authorization: Bearer sk_live}}"));
    String token = "Authorization: Bearer pay";

    assertAnswer(
        own.post("/bank/payments?kind=payout", key, BILL, token, "User-Agent: pay-sdk/1"),
        201,
        "stored");
    assertProblem(own.post("/bank/payments?a=1&key=pay", key, BILL, token), 400, "bad_request");
    assertProblem(own.post("/bank/pay/payments", key, BILL, token), 400, "bad_request");
    assertProblem(own.post("/bank/payments", key, BILL, token, "X-Note: pay"), 400, "bad_request");
    assertLedger(1, 1);
  }

  @Test
  void anUpstreamWithoutCallersNeitherForwardsTheTokenNorBindsARecordToIt() {
    Message first = gateway.post("/open/payments", key, BILL, "Oncegate-Token: " + BILLING);

    assertReplay(gateway.post("/open/payments", key, BILL), first);
    assertThat(provider.calls().get(0).head()).doesNotContain(BILLING);
  }

  @Test
  void anotherKeyIsAnotherAccountUnlessItIsListedAsEquivalent() {
    TestGateway own = gateway(bank(withKey("sk_test")));
    Message first = own.post("/bank/payments", key, BILL, AS_BILLING);

    assertThat(reload(own, withKey("sk_live"))).contains("auth changes").doesNotContain("sk_");
    Message refusal = own.post("/bank/payments", key, BILL, AS_BILLING);
    assertProblem(refusal, 422, "key_reused");
    assertThat(refusal.text()).contains("auth", "credentials.equivalent");

    reload(
        own, withKey("sk_new") + ", credentials: {equivalent: [[Bearer sk_test, Bearer sk_new]]}");
    assertReplay(own.post("/bank/payments", key, BILL, AS_BILLING), first);
    assertProblem(own.post("/bank/payments", key, BILL, AS_AGENT), 403, "credential_mismatch");

    assertThat(reload(own, "retention: 7d")).contains("auth is removed");
    assertProblem(
        own.post("/bank/payments", key, BILL, "Authorization: Bearer sk_test"), 422, "key_reused");
    assertLedger(1, 1);
  }

  @Test
  void recordsFromBeforeAuthAreKeptIfTheyWereMadeWithTheSameKey() {
    String resends = "on_unknown: resend, provider_window: 1h";
    TestGateway own = gateway(bank(resends));
    Message first = own.post("/bank/payments", key, BILL, "Authorization: Bearer sk_live");
    own.post("/bank/payments", key + "-test", BILL, "Authorization: Bearer sk_test");
    provider.next(Script.respond(500, "{}"));
    assertAnswer(
        own.post("/bank/payments", key + "-open", BILL, "Authorization: Bearer sk_live"),
        500,
        "unknown");

    assertThat(reload(own, resends + ", " + withKey("sk_live"))).contains("auth is added");

    assertReplay(own.post("/bank/payments", key, BILL, AS_BILLING), first);
    assertProblem(own.post("/bank/payments", key + "-test", BILL, AS_BILLING), 422, "key_reused");
    Message resent =
        Answers.retryUntil(201, () -> own.post("/bank/payments", key + "-open", BILL, AS_BILLING));
    assertReplay(own.post("/bank/payments", key + "-open", BILL, AS_BILLING), resent);
    assertLedger(4, 3);
  }

  @Test
  void aCallerIsRevokedOrRenamedByAReload() {
    TestGateway own = gateway(bank(withKey("sk_live")));
    Message first = own.post("/bank/payments", key, BILL, AS_BILLING);
    String renamed =
        "callers: {invoices: %s}, auth: {headers: {Authorization: Bearer sk_live}}"
            .formatted(BILLING);

    reload(own, renamed);
    assertProblem(own.post("/bank/payments", key, BILL, AS_AGENT), 401, "caller_unauthorized");
    assertProblem(own.post("/bank/payments", key, BILL, AS_BILLING), 403, "credential_mismatch");

    reload(own, renamed + ", credentials: {equivalent: [[billing, invoices]]}");
    assertReplay(own.post("/bank/payments", key, BILL, AS_BILLING), first);
    assertLedger(1, 1);
  }

  private String bank(String settings) {
    return "upstreams: {bank: {url: \"%s\", %s}}".formatted(provider.url(), settings);
  }

  private static String withKey(String secret) {
    return CALLERS + ", auth: {headers: {Authorization: Bearer " + secret + "}}";
  }

  private String reload(TestGateway running, String settings) {
    Message reply = running.reload(bank(settings), false);
    assertThat(reply.status()).as("%s", reply).isEqualTo(200);
    return reply.text();
  }

  private void assertAllCallsHaveOnlyTheGatewaysCredentials() {
    assertThat(provider.calls())
        .isNotEmpty()
        .allSatisfy(
            call -> {
              assertThat(call.headers("Authorization")).containsExactly("Bearer sk_live");
              assertThat(call.headers("X-Partner")).containsExactly("acme");
              assertThat(call.head()).doesNotContainIgnoringCase("token", "X-Pass", "X-Api-Key");
            });
  }

  static String basic(String login) {
    return "Authorization: Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
  }
}
