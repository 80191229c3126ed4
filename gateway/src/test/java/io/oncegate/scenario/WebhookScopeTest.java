package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.testing.Message;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One event that its sender delivers to several endpoints under one id. */
class WebhookScopeTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
      upstreams:
        github: {preset: github-webhook, url: "$provider", verify: false, scope: ["header:X-Region"]}
      """);

  @Test
  void eachPathAndEachHookGetsTheEventOnce() {
    for (String expected : List.of("stored", "replayed")) {
      assertAnswer(deliver("", "1"), 201, expected);
      assertAnswer(deliver("/billing", "1"), 201, expected);
      assertAnswer(deliver("/shipping", "1"), 201, expected);
      assertAnswer(deliver("/billing", "2"), 201, expected);
    }
    assertAnswer(deliver("//%62illing/", "1"), 201, "replayed");
    assertLedger(4, 4);
  }

  @Test
  void aSecretInThePathSeparatesDeliveriesAndIsNotStored() {
    provider.next(Script.drop());
    deliver("/hooks/s3cr3t-one", "1");

    assertAnswer(deliver("/hooks/s3cr3t-two", "1"), 201, "stored");
    assertThat(gateway.record("github", key).get("scope").toString())
        .contains("/hooks/*")
        .doesNotContain("s3cr3t");
  }

  @Test
  void aCompletedEventIsFoundByItsIdAlone() {
    deliver("", "");

    assertThat(gateway.record("github", key).get("state").asString()).isEqualTo("completed");
  }

  private Message deliver(String path, String hook) {
    return gateway.post(
        "/github" + path, null, BILL, "X-GitHub-Delivery: " + key, "X-GitHub-Hook-ID: " + hook);
  }
}
