package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Certificates;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.FakeReceiver;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How events travel: over real sockets, through reloads, restarts and a gateway's death. */
class EventDeliveryTest extends Scenario {
  private static final String COMPLETIONS = "events: record.completed";

  private final FakeReceiver app = own(FakeReceiver.start());
  private final TestGateway gateway = gateway(file());

  @BeforeEach
  void emptyTheInbox() {
    app.server().clear();
  }

  @Test
  void onlyA2xxDeliversAndEveryTryIsTheSameEvent() {
    notifyOnly(app.entry("/a%20b?token=hidden", COMPLETIONS));
    app.server()
        .next(
            Script.respond(307, "{}", "Location: /elsewhere"),
            Script.drop(),
            Script.raw("220 mail ready\r\n\r\n"));
    double delivered = tries("delivered");
    IntStream.range(0, 3).forEach(n -> pay(gateway, key + n));

    await().until(() -> tries("delivered") == delivered + 3);

    List<Message> posts = app.server().calls();
    assertThat(posts).hasSize(6).extracting(Message::target).containsOnly("/a%20b?token=hidden");
    assertThat(posts.stream().map(post -> post.header("webhook-id") + post.text()).distinct())
        .hasSize(3);
    assertThat(posts).allMatch(post -> FakeReceiver.isSigned(post, FakeReceiver.SECRET));
    assertThat(List.of(tries("refused"), tries("unanswered"))).allMatch(count -> count > 0);
    assertThat(gateway.adminGet("/metrics").text()).doesNotContain("hidden");
  }

  @Test
  void a2xxWithAnEndlessBodyDeliversAndLosesItsConnection() {
    notifyOnly(app.entry("/endless", COMPLETIONS));
    app.server().next(Script.raw("HTTP/1.1 200 OK\r\n\r\n" + "x".repeat(70_000)));
    double delivered = tries("delivered");
    pay(gateway, key);

    await().atMost(Duration.ofSeconds(14)).until(() -> tries("delivered") == delivered + 1);

    assertThat(app.server().calls()).hasSize(1);
  }

  @Test
  void aBacklogBeyondThePostsAllowedAtOnceArrivesOnceEach() {
    notifyOnly(app.entry("/many", COMPLETIONS));
    app.server().always(Script.stallThen(gate, Script.answer()));
    double delivered = tries("delivered");
    List<String> keys = IntStream.range(0, 80).mapToObj(n -> key + n).toList();
    Answers.readAll(keys.stream().map(each -> gateway.begin("/bank/a", each, each)).toList());
    app.server().awaitCalls(64);
    assertThat(app.server().calls()).hasSize(64);

    gate.open();

    await().until(() -> tries("delivered") == delivered + keys.size());
    assertThat(app.server().calls())
        .map(post -> post.json().at("/data/key").asString())
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void eachSecretOfAListSignsAndAConnectionIsUsedAgain() {
    String next = "whsec_" + "bmV4dG9u".repeat(8);
    String entry = app.entry("/rotating", COMPLETIONS);
    notifyOnly(entry.replace(FakeReceiver.SECRET, "[" + next + ", " + FakeReceiver.SECRET + "]"));
    int connections = app.server().acceptedConnections();
    for (int n = 1; n <= 2; n++) {
      pay(gateway, key + n);
      app.server().awaitEffects(n);
    }
    assertThat(app.server().acceptedConnections()).isEqualTo(connections + 1);
    notifyOnly(entry.replace(FakeReceiver.SECRET, next));
    pay(gateway, key);
    app.server().awaitEffects(3);

    assertThat(app.server().effects()).allMatch(post -> FakeReceiver.isSigned(post, next));
    assertThat(app.server().effects())
        .map(post -> FakeReceiver.isSigned(post, FakeReceiver.SECRET))
        .containsExactly(true, true, false);
  }

  @Test
  void aReceiverWithAPrivateAuthorityGetsItsEventsOnceThatIsTrusted(@TempDir Path folder)
      throws IOException {
    var certificates = new Certificates(folder);
    Path junk = Files.writeString(folder.resolve("junk.pem"), "junk");
    try (var secure =
        new FakeReceiver(FakeProvider.startTls(certificates.server("localhost").context()))) {
      notifyOnly(secure.entry("/", COMPLETIONS));
      double unanswered = tries("unanswered");
      pay(gateway, key);
      await().until(() -> tries("unanswered") > unanswered);
      assertThat(secure.server().calls()).isEmpty();

      Message refused = gateway.reload(file(secure.entry("/", "tls: {ca: " + junk + "}")), false);
      assertThat(refused.text()).contains("notify.tls of https://localhost");
      double delivered = tries("delivered");
      notifyOnly(secure.entry("/", COMPLETIONS + ", tls: {ca: " + certificates.ca() + "}"));

      await().until(() -> tries("delivered") > delivered);
      assertThat(secure.events("/", key)).hasSize(1);
    }
  }

  @Test
  void anEgressProxyIsAskedForATunnelAndAloneGetsItsPassword() {
    // The fake plays the proxy, and then the far end.
    app.server().next(Script.raw("HTTP/1.1 200 Connection established\r\n\r\n"));
    notifyOnly(
        "{url: \"http://app.invalid/in\", secret: %s, proxy: \"http://gate:p%%40ss@127.0.0.1:%d\", %s}"
            .formatted(FakeReceiver.SECRET, app.server().port(), COMPLETIONS));
    double delivered = tries("delivered");
    pay(gateway, key);

    await().until(() -> tries("delivered") > delivered);

    assertThat(app.server().calls())
        .map(call -> call.target() + " " + call.header("Proxy-Authorization"))
        .containsExactly("app.invalid:80 Basic Z2F0ZTpwQHNz", "/in null");
    assertThat(app.server().effects().get(0).header("Host")).isEqualTo("app.invalid");
  }

  @Test
  void owedEventsFollowAChangedUrlAndARenamedUpstream() {
    String file = "upstreams: {%s url: \"%s\"}}\nnotify: [%s]";
    try (var mistyped = FakeReceiver.start();
        TestGateway renamed =
            TestGateway.start(
                file.formatted("bank: {", provider.url(), mistyped.entry("/", COMPLETIONS)))) {
      mistyped.server().always(Script.respond(404, "{}"));
      pay(renamed, key);
      mistyped.server().awaitCalls(1);

      String next =
          file.formatted(
              "money: {formerly: [{name: bank}],",
              provider.url(),
              app.entry("/corrected", COMPLETIONS + ", upstreams: money"));
      assertThat(renamed.reload(next, true).status()).isEqualTo(200);

      await().atMost(Duration.ofSeconds(14)).until(() -> !app.server().effects().isEmpty());
      assertThat(app.server().effects())
          .map(post -> post.target() + post.header("webhook-id"))
          .containsExactly("/corrected" + mistyped.server().calls().get(0).header("webhook-id"));
    }
  }

  @Test
  void aStalledReceiverDelaysNoRequestNorTheStopAndGetsItsEventAfterARestart(@TempDir Path folder) {
    String yaml = "store: {path: \"" + folder + "\"}\n" + file(app.entry("/", COMPLETIONS));
    app.server().always(Script.stallThen(gate, Script.drop()));
    try (TestGateway first = TestGateway.start(yaml)) {
      pay(first, key);
      app.server().awaitCalls(1);
      pay(first, key + "-next");
      assertThat(first.metric("oncegate_owed_events")).isEqualTo(2);
    }
    assertThat(app.server().effects()).isEmpty();
    app.server().always(Script.answer());

    try (TestGateway unused = TestGateway.start(yaml)) {
      // Sooner than a lease, since the first gateway gave the event back.
      await().atMost(Duration.ofSeconds(25)).until(() -> app.server().effects().size() == 2);
    }

    assertThat(app.server().effects())
        .map(Message::text)
        .contains(app.server().calls().get(0).text());
  }

  @Test
  void anotherInstanceAnnouncesADeadOwnersRecord() {
    try (RedisServer redis = RedisServer.start()) {
      String yaml =
          storeOn(redis.url()) + "defaults: {lease: 1s}\n" + file(app.entry("/", "after: 0s"));
      provider.next(Script.actThenStall(gate));
      try (TestGateway owner = TestGateway.start(yaml);
          RawClient unused = owner.begin("/bank/payments", key, BILL)) {
        provider.awaitEffects(1);
        owner.stopWithoutDraining();
      }

      try (TestGateway survivor = TestGateway.start(yaml)) {
        assertThat(app.awaitEvents("/", key, 1).get(0).get("type").asString())
            .isEqualTo("record.unknown");
        assertThat(survivor.unknownKeys("bank")).containsExactly(key);
      }
      assertLedger(1, 1);
    }
  }

  private String file(String... receivers) {
    return "upstreams: {bank: {url: \"%s\"}}\nnotify: [%s]\n"
        .formatted(provider.url(), String.join(", ", receivers));
  }

  private void notifyOnly(String receiver) {
    Message answer = gateway.reload(file(receiver), false);
    assertThat(answer.status()).as("%s", answer).isEqualTo(200);
  }

  private double tries(String result) {
    return gateway.metric("oncegate_event_deliveries_total", "result=\"" + result);
  }

  private static void pay(TestGateway through, String key) {
    assertThat(through.post("/bank/payments", key, BILL).status()).isEqualTo(201);
  }
}
