package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.RecordId;
import io.oncegate.identity.RecordIds;
import io.oncegate.testing.Message;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  /**
   * The earlier release gives an event the id without the path, and answers 503 if a pointer is
   * there.
   */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theUnscopedIdGetsAPointerOnlyOnAStoreThatHeldRecordsBefore(boolean heldRecords) {
    RedisServer redis = own(RedisServer.start());
    if (heldRecords) {
      redis.cli("SET", "og:{00}:r:earlier", "record");
    }
    TestGateway upgraded =
        gateway(
            storeOn(redis.url())
                + "upstreams: {github: {preset: github-webhook, url: '$provider', verify: false}}");

    assertAnswer(
        upgraded.post("/github/billing", null, BILL, "X-GitHub-Delivery: " + key), 201, "stored");

    RecordId unscoped = RecordIds.of("github", List.of(), key);
    String redisKey =
        "og:{"
            + unscoped.toString().substring(0, 2)
            + "}:r:"
            + new String(unscoped.toBytes(), ISO_8859_1);
    assertThat(redis.cli("EXISTS", redisKey)).isEqualTo(heldRecords ? "1" : "0");
    assertLedger(1, 1);
  }

  private Message deliver(String path, String hook) {
    return gateway.post(
        "/github" + path, null, BILL, "X-GitHub-Delivery: " + key, "X-GitHub-Hook-ID: " + hook);
  }
}
