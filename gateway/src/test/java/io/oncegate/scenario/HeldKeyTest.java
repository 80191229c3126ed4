package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;

/** Unknown outcomes at a provider that can neither deduplicate nor be asked. */
class HeldKeyTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          defaults:
            breaker: {after: 0}
          upstreams:
            mail:
              url: $provider
              routes:
                - {match: POST /letters, settle: 1h}
                - {match: POST /notes, settle: 200ms}
                - {match: POST /alerts, on_unknown: retry}
          """);

  @Test
  void anOperatorsAnswerIsReplayed() {
    provider.next(Script.actThenClose());
    send("/mail/letters");

    assertThat(gateway.resolve("mail", key, 202, "queued").status()).isEqualTo(200);

    Message retry = send("/mail/letters");
    assertAnswer(retry, 202, "replayed");
    assertThat(retry.text()).isEqualTo("queued");
    assertThat(gateway.unknownKeys("mail")).doesNotContain(key);
    assertLedger(1, 1);
  }

  @Test
  void anOperatorsReleaseLetsTheNextRetrySend() {
    provider.next(Script.drop());
    send("/mail/notes");

    retryUntil(200, () -> gateway.release("mail", key));

    assertAnswer(send("/mail/notes"), 201, "stored");
    assertLedger(2, 1);
  }

  @Test
  void aReleaseIsRefusedWhileTheProviderMayStillAct() {
    provider.next(Script.actThenClose());
    send("/mail/letters");

    assertThat(gateway.release("mail", key).status()).isEqualTo(409);

    assertProblem(send("/mail/letters"), 504, "outcome_unknown");
    assertLedger(1, 1);
  }

  @Test
  void anAtLeastOnceRouteSendsAgainOnlyWhenTheCallerRetries() {
    provider.next(Script.actThenClose());

    assertProblem(send("/mail/alerts"), 504, "outcome_unknown");
    gateway.awaitIdle();
    assertLedger(1, 1);
    Message second = send("/mail/alerts");

    assertThat(second.text()).isEqualTo("{\"id\":2}");
    assertReplay(send("/mail/alerts"), second);
    assertLedger(2, 2);
  }

  private Message send(String path) {
    return gateway.post(path, key, "{\"to\":\"someone@mail.example\"}");
  }
}
