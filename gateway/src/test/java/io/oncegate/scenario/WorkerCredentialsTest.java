package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.EmbeddedFile;
import io.oncegate.testing.FakeProvider;
import io.oncegate.testing.Message;
import io.oncegate.testing.ProviderBehavior;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The worker, on an upstream whose credentials the gateway holds. */
class WorkerCredentialsTest extends Scenario {
  private static final String OLD_KEY = "A".repeat(43) + "=";
  private static final String NEW_KEY = "B".repeat(42) + "A=";
  private static final String TOKEN = "billing-token-0123456789";
  private static final String AS_BILLING = "Authorization: Bearer " + TOKEN;

  private final FakeProvider issuer =
      own(FakeProvider.start())
          .behaveAs((request, effect) -> HeldTokenTest.grant("access-" + effect.getAsInt(), "1"));

  @BeforeEach
  void deduplicate() {
    issuer.clear();
    provider.behaveAs(ProviderBehavior.bank());
  }

  @Test
  void aRecordIsSettledAfterItsTokenHasExpiredAndTheEncryptionKeyHasBeenRotated()
      throws IOException {
    try (EmbeddedFile store = new EmbeddedFile()) {
      issuer.next(Script.answer()).always(Script.respond(503, "{}"));
      provider.always(Script.actThenRespond(503, "{}", "Retry-After: 1"));
      try (TestGateway first = TestGateway.start(bank(store, "/first", OLD_KEY))) {
        assertAnswer(pay(first), 503, "unknown");
        awaitReason(first, "no_token");
      }

      try (TestGateway both = TestGateway.start(bank(store, "/both", NEW_KEY, OLD_KEY))) {
        // The worker asks for a token only after it has read the request and written it again.
        await()
            .until(() -> issuer.calls().stream().anyMatch(call -> call.target().equals("/both")));
        awaitReason(both, "no_token");
      }

      issuer.always(Script.answer());
      provider.always(Script.answer());
      try (TestGateway last = TestGateway.start(bank(store, "/last", NEW_KEY))) {
        last.awaitState("bank", key, "completed");
        Message replay = pay(last);

        assertAnswer(replay, 201, "replayed");
        assertThat(replay.text()).isEqualTo(FIRST_RECEIPT);
      }
    }
    assertLedger(2, 1);
    assertThat(provider.calls())
        .map(call -> call.headers("Authorization"))
        .containsExactly(List.of("Bearer access-1"), List.of("Bearer access-2"));
    assertThat(provider.calls()).map(Message::text).containsOnly(BILL);
  }

  @Test
  void aRevokedCallersRequestIsLeftAloneAndARenamedOnesIsSettled() {
    String yaml =
        "store: {path: data, encryption_keys: [%s]}\n".formatted(NEW_KEY)
            + upstreams("{headers: {Authorization: Bearer sk_live}}");
    String revoked = yaml.replace("billing: ", "invoices: ");
    provider.always(Script.respond(503, "{}", "Retry-After: 1"));
    try (TestGateway gateway = TestGateway.start(yaml)) {
      assertAnswer(pay(gateway), 503, "unknown");

      assertThat(gateway.reload(revoked, false).status()).isEqualTo(200);
      awaitReason(gateway, "caller_removed");
      provider.always(Script.answer());
      assertThat(provider.effects()).isEmpty();

      String renamed = revoked + "    credentials: {equivalent: [[billing, invoices]]}";
      assertThat(gateway.reload(renamed, false).status()).isEqualTo(200);
      gateway.awaitState("bank", key, "completed");
      assertAnswer(pay(gateway), 201, "replayed");
    }
    assertThat(provider.effects()).hasSize(1);
    assertThat(provider.calls()).allSatisfy(call -> assertThat(call.head()).doesNotContain(TOKEN));
  }

  private String bank(EmbeddedFile store, String tokenPath, String... keys) {
    return store.section().replace("}", ", encryption_keys: " + List.of(keys) + "}")
        + upstreams(
            "{oauth2: {token_url: \"%s\", client_id: shop, client_secret: s3cret}}"
                .formatted(issuer.url() + tokenPath));
  }

  private String upstreams(String auth) {
    return """
        upstreams:
          bank:
            url: %s
            on_unknown: resend
            provider_window: 24h
            background: {resend_for: 1h}
            callers: {billing: %s}
            auth: %s
        """
        .formatted(provider.url(), TOKEN, auth);
  }

  private Message pay(TestGateway gateway) {
    return gateway.post("/bank/payments", key, BILL, AS_BILLING);
  }

  private void awaitReason(TestGateway gateway, String reason) {
    await()
        .until(
            () -> gateway.record("bank", key).at("/background/reason/code").asString(""),
            reason::equals);
  }
}
