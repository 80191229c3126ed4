package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.CallersTest.basic;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.oncegate.testing.Certificates;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.FakeResponse;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;

/** Upstreams whose OAuth tokens the gateway draws itself. Each test has an upstream of its own. */
class HeldTokenTest extends Scenario {
  private static final String TOKEN = "billing-token-0123456789";
  private static final String AS_BILLING = "Authorization: Bearer " + TOKEN;
  private static final String SECRET = "s3cret+/:x";
  private static final String CLIENT = "client_id: shop, client_secret: \"" + SECRET + "\"";
  private static final String FORM = "Content-Type: application/x-www-form-urlencoded";

  private final FakeProvider issuer =
      own(FakeProvider.start())
          .behaveAs((request, effect) -> grant("access-" + effect.getAsInt(), "3600"));
  private final TestGateway gateway =
      gateway("server: {threads: 2}\nupstreams: {first: {url: $provider}}");
  private int upstreams;
  private String bank;

  @BeforeEach
  void takeANewName() {
    issuer.clear();
    bank = "bank" + upstreams++;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          scope: [pay, read]                             | shop:s3cret%2B%2F%3Ax | &scope=pay%20read
          client_auth: basic_unencoded                   | shop:s3cret+/:x       | ''
          client_auth: body, params: {audience: "a://b"} |                       | &audience=a%3A%2F%2Fb&client_id=shop&client_secret=s3cret%2B%2F%3Ax
          """)
  void theTokenRequestIsAsTheSettingsSay(String settings, String login, String fields) {
    serve(CLIENT + ", " + settings, "");

    assertAnswer(pay(key), 201, "stored");

    Message request = issuer.calls().get(0);
    assertThat(request.method() + " " + request.target()).isEqualTo("POST /oauth/token/?p=1");
    assertThat(request.head()).contains(FORM).doesNotContain(TOKEN);
    assertThat(request.text()).isEqualTo("grant_type=client_credentials" + fields);
    assertThat(request.headers("Authorization"))
        .map(value -> "Authorization: " + value)
        .isEqualTo(login == null ? List.of() : List.of(basic(login)));
    assertThat(tokensSent()).containsExactly("access-1");
  }

  @Test
  void oneFetchServesEveryWaitingRequestAndComesBeforeAnyClaim() {
    serve(CLIENT, "routes: [{match: POST /watched, mode: observe}]");
    issuer.next(Script.stallThen(gate, Script.answer()));

    List<RawClient> callers =
        IntStream.range(0, 12)
            .mapToObj(
                i ->
                    gateway.begin(
                        "/" + bank + (i % 3 == 0 ? "/watched" : "/payments"),
                        i % 3 == 1 ? null : key + i,
                        BILL,
                        AS_BILLING))
            .toList();
    issuer.awaitCalls(1);
    assertThat(gateway.record(bank, key + 2).isMissingNode()).isTrue();
    gate.open();

    assertThat(Answers.readAll(callers)).map(Message::status).containsOnly(201);
    assertThat(issuer.calls()).hasSize(1);
    assertThat(tokensSent()).hasSize(12).containsOnly("access-1");
    assertThat(provider.calls()).map(Message::text).containsOnly(BILL);
  }

  static Stream<Arguments> failedFetches() {
    return Stream.of(
        Arguments.of(
            Script.respond(401, "{\"error\":\"invalid_client\",\"error_description\":\"s3cret\"}"),
            "answered 401 invalid_client."),
        Arguments.of(Script.respond(200, "{\"error\":\"s3cret\"}"), "answered 200."),
        Arguments.of(Script.respond(307, "{}", "Location: /other"), "answered 307"),
        Arguments.of(Script.respond(200, "<html>"), "no usable access_token"),
        Arguments.of(Script.respond(200, "\"" + "x".repeat(70_000) + "\""), "over 64 KiB"),
        Arguments.of(Script.drop(), "gave no answer"));
  }

  @ParameterizedTest
  @MethodSource("failedFetches")
  void aFailedFetchIsNotSent(Script fetch, String cause) {
    serve(CLIENT, "");
    issuer.always(fetch);

    for (Message answer : List.of(pay(key), balance())) {
      assertProblem(answer, 502, "upstream_unreachable");
      assertThat(answer.text()).contains(cause).doesNotContain("s3cret");
    }
    assertLedger(0, 0);
    assertThat(gateway.unknownKeys(bank)).isEmpty();
  }

  @Test
  void aSilentEndpointIsGivenUpAndTheSameKeyIsSentOnceItAnswers() {
    serve(CLIENT, "timeouts: {response: 300ms}");
    issuer.next(Script.stallThen(gate, Script.drop()));

    assertProblem(pay(key), 502, "upstream_unreachable");
    Answers.retryUntil(201, () -> pay(key));

    assertLedger(1, 1);
  }

  @Test
  void a401DropsItsOwnTokenAndNoLaterOne() {
    serve(CLIENT, "");
    Script refusal = Script.respond(401, "{}");
    provider.next(Script.stallThen(gate, refusal), refusal);

    try (RawClient slow = gateway.begin("/" + bank + "/payments", key + 1, BILL, AS_BILLING)) {
      provider.awaitCalls(1);
      assertAnswer(pay(key), 401, "released");
      assertAnswer(pay(key), 201, "stored");
      gate.open();
      assertAnswer(slow.read(), 401, "released");
    }
    provider.next(refusal);
    assertAnswer(balance(), 401, "unprotected");
    balance();

    assertThat(tokensSent())
        .containsExactly("access-1", "access-1", "access-2", "access-2", "access-3");
  }

  @Test
  void aTokenOutlivesAReloadButNotItsClient() {
    serve(CLIENT, "");
    Message first = pay(key);

    serve(CLIENT, "retention: 9d");
    balance();
    serve("client_id: shop, client_secret: rotated", "");
    balance();
    assertReplay(pay(key), first);

    serve("client_id: other, client_secret: rotated", "");
    assertProblem(pay(key), 422, "key_reused");
    serve("client_id: other, client_secret: rotated", "credentials: {equivalent: [[shop, other]]}");
    assertReplay(pay(key), first);
    assertThat(tokensSent()).containsExactly("access-1", "access-1", "access-2");
  }

  @Test
  void aReplayNeedsNoToken() {
    serve(CLIENT, "");
    Message first = pay(key);
    issuer.always(Script.respond(503, "{}"));
    provider.next(Script.respond(401, "{}"));
    balance();

    assertReplay(pay(key), first);
  }

  @Test
  void anSdkThatDrawsItsOwnTokenGetsTheCallersAndKeepsItsEarlierRecords() {
    String paypal = "preset: paypal, url: \"" + provider.url() + "\"";
    String draw = "/" + bank + "/v1/oauth2/token";
    String orders = "/" + bank + "/v2/checkout/orders";
    String id = "PayPal-Request-Id: " + key;
    load(paypal);
    provider.next(turn -> turn.write(grant("drawn", "3600").withLength()));
    gateway.call("POST", draw, "grant_type=client_credentials", FORM, basic("shop:old"));
    Message first = gateway.post(orders, null, BILL, id, "Authorization: Bearer drawn");

    load(paypal + ", " + held(provider.url() + "/v1/oauth2/token", CLIENT));
    provider.next(turn -> turn.write(grant("held", "3600").withLength()));
    Message drawn =
        gateway.call("POST", draw, "grant_type=client_credentials", FORM, basic("any:" + TOKEN));

    assertThat(drawn.json().get("access_token").asString()).isEqualTo(TOKEN);
    assertThat(provider.calls()).hasSize(2);
    assertAnswer(gateway.post(orders, null, BILL, id + "2", AS_BILLING), 201, "stored");
    assertReplay(gateway.post(orders, null, BILL, id, AS_BILLING), first);
    assertThat(provider.effects())
        .map(call -> call.header("Authorization"))
        .containsExactly("Bearer drawn", "Bearer held");
  }

  /** There the upstream's client certificate alone could draw a token for the caller. */
  @ParameterizedTest
  @ValueSource(strings = {"/OAuth/Token", "/oauth/token;v=1", "/oauth/token/;v", "/oauth%2Ftoken"})
  void noSpellingOfTheTokenUrlTakesACallerToIt(String path) {
    load("url: \"%s\", %s".formatted(issuer.url(), held(issuer.url() + "/oauth/token", CLIENT)));

    Message drawn =
        gateway.call("POST", "/" + bank + path, "grant_type=client_credentials", FORM, AS_BILLING);

    assertThat(drawn.json().get("access_token").asString()).isEqualTo(TOKEN);
    assertThat(issuer.calls()).isEmpty();
  }

  @Test
  void aPaymentAtThePathOfTheTokenUrlIsSentIfTheQueryTellsThemApart() {
    load("url: \"%s\", %s".formatted(issuer.url(), held(issuer.url() + "/api?do=token", CLIENT)));

    Message drawn = gateway.post("/" + bank + "/api?v=2&do=token", null, "{}", AS_BILLING);
    Message paid = gateway.post("/" + bank + "/api?do=pay", key, BILL, AS_BILLING);

    assertThat(drawn.text()).contains(TOKEN);
    assertAnswer(paid, 200, "stored");
    assertThat(issuer.calls()).map(Message::target).containsExactly("/api?do=token", "/api?do=pay");
  }

  @Test
  void theEndpointIsReachedWithTheUpstreamsCertificateWhichMayReplaceTheSecret(
      @TempDir Path folder) {
    Certificates authority = new Certificates(folder);
    Certificates.Issued shop = authority.client("shop");
    FakeProvider secure = own(FakeProvider.startMutualTls(authority.server("localhost").context()));
    secure.behaveAs((request, effect) -> grant("bound", "60"));
    load(
        "url: \"%s\", tls: {ca: \"%s\", cert: \"%s\", key: \"%s\"}, %s"
            .formatted(
                provider.url(),
                authority.ca(),
                shop.cert(),
                shop.key(),
                held(secure.url() + "/token", "client_id: shop")));

    Answers.retryUntil(201, () -> pay(key));

    assertThat(secure.handshakes())
        .containsOnly(new FakeProvider.Handshake("localhost", "CN=shop"));
    assertThat(secure.calls().get(0).text()).endsWith("&client_id=shop");
    assertThat(tokensSent()).containsExactly("bound");
  }

  @Test
  void theEndpointIsReachedThroughTheUpstreamsProxy() {
    Script tunnel = Script.raw("HTTP/1.1 200 Connection established\r\n\r\n");
    load(
        "url: \"http://bank.invalid\", proxy: \"%s\", %s"
            .formatted(provider.url(), held("http://login.invalid/token", CLIENT)));
    provider.next(tunnel, turn -> turn.write(grant("far", "60").withLength()), tunnel);

    assertAnswer(pay(key), 201, "stored");

    assertThat(provider.calls("CONNECT"))
        .map(Message::target)
        .containsExactly("login.invalid:80", "bank.invalid:80");
  }

  @Test
  void noSecretIsLoggedCountedShownOrStored(@TempDir Path data) throws IOException {
    Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    ListAppender<ILoggingEvent> log = new ListAppender<>();
    log.list = new CopyOnWriteArrayList<>();
    log.start();
    root.addAppender(log);
    StringBuilder seen = new StringBuilder();
    String yaml =
        """
        store: {path: "%s"}
        upstreams:
          bank: {url: "%s", %s}
          mail: {url: "%2$s/mail", callers: {billing: %s}, auth: {headers: {X-Api-Key: sk_live_s3cret}}}
        """
            .formatted(data, provider.url(), held(issuer.url() + "/token", CLIENT), TOKEN);
    try (TestGateway own = TestGateway.start(yaml)) {
      issuer.next(Script.respond(400, "{\"error\":\"s3cret\"}"));
      Answers.retryUntil(201, () -> own.post("/bank/payments", key, BILL, AS_BILLING));
      provider.next(Script.drop());
      own.post("/mail/messages", key, BILL, AS_BILLING);
      own.post("/mail/messages", key, BILL, AS_BILLING + "0");
      for (String upstream : List.of("bank", "mail")) {
        String id = own.record(upstream, key).get("id").asString();
        seen.append(own.adminGet("/api/records/" + id).text());
      }
      Stream.of("/metrics", "/api/store", "/api/stats")
          .forEach(page -> seen.append(own.adminGet(page).text()));
      seen.append(own.reload(yaml.replace("sk_live", "sk_next"), false).text());
    } finally {
      root.detachAppender(log);
    }
    log.list.forEach(event -> seen.append(event.getFormattedMessage()));
    try (Stream<Path> files = Files.list(data)) {
      for (Path file : files.toList()) {
        seen.append(Files.readString(file, ISO_8859_1));
      }
    }

    assertThat(seen.toString())
        .contains("got no access token", "caller_unauthorized", "url_hash", key)
        .doesNotContain(TOKEN, "s3cret", "access-1", basic("shop:s3cret").substring(21, 33));
  }

  private void serve(String client, String more) {
    load(
        "url: \"%s\", %s, %s"
            .formatted(provider.url(), held(issuer.url() + "/oauth/token/?p=1", client), more));
  }

  private static String held(String tokenUrl, String client) {
    return "callers: {billing: %s}, auth: {oauth2: {token_url: \"%s\", %s}}"
        .formatted(TOKEN, tokenUrl, client);
  }

  private void load(String settings) {
    Message reply =
        gateway.reload(
            "server: {threads: 2}\nupstreams: {%s: {%s}}".formatted(bank, settings), true);
    assertThat(reply.status()).as("%s", reply).isEqualTo(200);
  }

  static FakeResponse grant(String token, String seconds) {
    return FakeResponse.json(
        200,
        "{\"access_token\":\"%s\",\"token_type\":\"bearer\",\"expires_in\":%s}"
            .formatted(token, seconds));
  }

  private Message pay(String ownKey) {
    return gateway.post("/" + bank + "/payments", ownKey, BILL, AS_BILLING);
  }

  private Message balance() {
    return gateway.call("GET", "/" + bank + "/balance", "", AS_BILLING);
  }

  private List<String> tokensSent() {
    return provider.calls().stream()
        .map(call -> String.join(",", call.headers("Authorization")).replace("Bearer ", ""))
        .toList();
  }
}
