package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets a recorded answer when nothing is configured, and what lists and presets change. */
class CredentialsTest extends Scenario {
  private static final String SIGV4 =
      "Authorization: AWS4-HMAC-SHA256 Credential=%s/20260101/eu-west-1/ses/aws4_request, SignedHeaders=host, Signature=%s";

  private final TestGateway gateway =
      gateway(
          """
      upstreams:
        bank: {url: "$provider"}
        listed: {url: "$provider", credentials: {headers: [X-Who]}}
        keyed: {url: "$provider", key: {from: ["json:/amount", "header:X-Call-Token", "{header:X-Tenant-Id}-{json:/id}"]}}
        printed: {url: "$provider", key: {from: fingerprint}, retention: 1h}
        mail: {preset: ses, url: "$provider", preserve_host: false}
        wallet: {preset: paypal, url: "$provider", credentials: {headers: [X-Who]}}
        lax: {preset: mollie, url: "$provider", credentials: {match: false}}
        courier:
          url: $provider
          on_unknown: lookup
          settle: 1m
          lookup: {request: "GET /shipments?key={key}", found: {status: 200}, absent: {status: 404}}
      """);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Authorization",
        "X-Auth-Token",
        "Ocp-Apim-Subscription-Key",
        "X-Tenant-Id",
        "apikey",
        "X-Client-Id",
        "X-Merchant-Code",
        "Cookie",
        "X-Session-Id"
      })
  void anotherValueOrNoneIsAnotherCaller(String header) {
    Message first = pay("bank", header + ": mine");

    assertProblem(pay("bank", header + ": theirs"), 403, "credential_mismatch");
    assertProblem(pay("bank"), 403, "credential_mismatch");
    assertReplay(pay("bank", header.toUpperCase(Locale.ROOT) + ": mine"), first);
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Signature",
        "X-Auth-Signature",
        "X-Auth-Nonce",
        "X-Auth-Date",
        "traceparent",
        "X-Request-Id",
        "X-Client-Trace-Id",
        "X-CSRF-Token",
        "X-XSRF-TOKEN",
        "X-Amz-Security-Token",
        "X-Idempotency-Key",
        "User-Agent",
        "X-Stripe-Client-Telemetry",
        "X-Stripe-Client-User-Agent",
        "Amz-Sdk-Invocation-Id",
        "X-Stainless-Retry-Count",
        "X-Author",
        "Cookie",
        "X-Session-Id"
      })
  void whatChangesBetweenHonestRetriesDoesNotCount(String header) {
    Message first = pay("bank", "X-Api-Key: mine", header + ": 1");

    assertReplay(pay("bank", "X-Api-Key: mine", header + ": 2"), first);
    assertLedger(1, 1);
  }

  @Test
  void anAccountThatTheFirstRequestLackedIsAnotherCallerButANewCookieIsNot() {
    Message first = pay("bank");

    assertProblem(pay("bank", "X-Tenant-Id: 2"), 403, "credential_mismatch");
    assertReplay(pay("bank", "Cookie: balancer=7"), first);
    assertLedger(1, 1);
  }

  @Test
  void aKeySourceIsNoCredential() {
    String bill = "{\"amount\":\"" + key + "\"}";
    Message first = gateway.post("/keyed/pay", null, bill, "X-Call-Token: 1");

    assertReplay(gateway.post("/keyed/pay", null, bill, "X-Call-Token: 2"), first);
    assertLedger(1, 1);
  }

  @Test
  void anAccountInAnotherKeysTemplateStillCounts() {
    String bill = "{\"amount\":\"" + key + "\"}";
    gateway.post("/keyed/pay", null, bill, "X-Tenant-Id: 1");

    assertProblem(
        gateway.post("/keyed/pay", null, bill, "X-Tenant-Id: 2"), 403, "credential_mismatch");
    assertLedger(1, 1);
  }

  @Test
  void aCookieCountsBesideAnAccountThatAllItsUsersSend() {
    pay("bank", "X-Tenant-Id: 1", "Cookie: user=a");

    assertProblem(pay("bank", "X-Tenant-Id: 1", "Cookie: user=b"), 403, "credential_mismatch");
    assertLedger(1, 1);
  }

  @Test
  void theUsersListReplacesTheAutomaticHeadersAndAddsToThePresets() {
    Message first = pay("listed", "X-Who: me", "X-Auth-Token: 1");
    assertReplay(pay("listed", "X-Who: me", "X-Auth-Token: 2"), first);
    assertProblem(pay("listed", "X-Who: you", "X-Auth-Token: 1"), 403, "credential_mismatch");

    pay("wallet", "X-Who: me", "PayPal-Auth-Assertion: shop");
    assertProblem(
        pay("wallet", "X-Who: me", "PayPal-Auth-Assertion: rival"), 403, "credential_mismatch");
    assertProblem(
        pay("wallet", "X-Who: you", "PayPal-Auth-Assertion: shop"), 403, "credential_mismatch");
    assertLedger(2, 2);
  }

  @Test
  void aRecordKeepsTheNamesThatItWasBoundToWhenTheListChanges() {
    String yaml =
        "upstreams: {bank: {url: \"" + provider.url() + "\", credentials: {headers: [%s]}}}";
    TestGateway changing = gateway(yaml.formatted("X-Old"));
    Message first = changing.post("/bank/pay", key, BILL, "X-Old: me", "X-New: 1");
    assertThat(changing.reload(yaml.formatted("X-New"), false).status()).isEqualTo(200);

    assertReplay(changing.post("/bank/pay", key, BILL, "X-Old: me", "X-New: 1"), first);
    assertProblem(
        changing.post("/bank/pay", key, BILL, "X-Old: you", "X-New: 1"),
        403,
        "credential_mismatch");
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"mail", "wallet", "lax"})
  void aPresetDoesNotReplayToARequestWithNoCredential(String upstream) {
    pay(upstream, SIGV4.formatted("ASIAONE", "aa"));

    assertProblem(pay(upstream), 403, "credential_mismatch");
    assertProblem(pay(upstream, "Authorization:"), 403, "credential_mismatch");
    assertProblem(pay(upstream, "X-Tenant-Id: 1"), 403, "credential_mismatch");
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @CsvSource({
    "AKIAONE, AKIAONE, 201",
    "AKIAONE, AKIATWO, 403",
    "AKIAONE, ASIAONE, 403",
    "ASIAONE, ASIATWO, 201"
  })
  void aSignedRequestCountsByItsAccessKeyUnlessThatIsTemporary(
      String first, String retry, int status) {
    pay("mail", SIGV4.formatted(first, "aa"));

    assertThat(pay("mail", SIGV4.formatted(retry, "bb")).status()).isEqualTo(status);
    assertLedger(1, 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Amz-Target: %s",
        "SOAPAction: \"%s\"",
        "X-HTTP-Method-Override: %s",
        "Content-Type: application/soap+xml; charset=utf-8; action=\"%s\""
      })
  void aHeaderThatChoosesTheOperationMakesAnotherRequest(String header) {
    Message first = call("/bank/rpc", header.formatted("Create"));

    assertProblem(call("/bank/rpc", header.formatted("Cancel")), 422, "key_reused");
    assertReplay(call("/bank/rpc", header.formatted("Create")), first);
    assertLedger(1, 1);
  }

  @Test
  void whereTheRequestIsTheKeyEachOperationHasItsOwn() {
    String target = "/printed/" + key;
    Message plain = call(target, "X-Other: 1");
    Message create = call(target, "X-Amz-Target: Create");
    assertAnswer(call(target, "X-Amz-Target: Cancel"), 201, "stored");

    assertReplay(call(target, "X-Amz-Target: Create"), create);
    assertReplay(call(target, "X-Other: 1"), plain);
    assertLedger(3, 3);
  }

  /** In another account it would find nothing, and the parcel would be shipped twice. */
  @Test
  void aLookupAsksInTheCallersAccount() {
    provider.next(Script.actThenClose(), Script.respond(200, "{}"));

    assertAnswer(
        pay("courier", "X-Tenant-Id: 7", "X-Auth-Token: mine", "X-Signature: of-the-post"),
        200,
        "recovered");
    assertThat(provider.calls("GET").get(0).head())
        .contains("X-Tenant-Id: 7", "X-Auth-Token: mine")
        .doesNotContain("X-Signature");
  }

  private Message pay(String upstream, String... headers) {
    return gateway.post("/" + upstream + "/pay", key, BILL, headers);
  }

  private Message call(String target, String header) {
    return gateway.call("POST", target, "<pay/>", "Idempotency-Key: " + key, header);
  }
}
