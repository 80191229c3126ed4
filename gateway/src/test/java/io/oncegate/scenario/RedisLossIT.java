package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.readAll;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Message;
import io.oncegate.testing.ProviderBehavior;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With no store setting but the address, a Redis that forgets has nothing sent twice. */
class RedisLossIT extends Scenario {
  @BeforeEach
  void beABank() {
    provider.behaveAs(ProviderBehavior.bank());
  }

  @ParameterizedTest
  @ValueSource(strings = {"FLUSHALL", "a restart without data", "a restored backup"})
  void aRetryIsNotSentAgainAfter(String loss) {
    try (RedisServer redis = RedisServer.start();
        TestGateway gateway = start(redis.url())) {
      Runnable restore = redis.backUp();
      assertAnswer(gateway.post("/mail/items", key, BILL), 201, "stored");

      switch (loss) {
        case "FLUSHALL" -> redis.cli("FLUSHALL");
        case "a restart without data" -> redis.restartEmpty();
        default -> restore.run();
      }

      await()
          .until(
              () -> {
                assertProblem(gateway.post("/mail/items", key, BILL), 503, "store_unavailable");
                return redis.cli("GET", "og:{00}:store").matches("(emptied|behind) .*");
              });
      assertThat(gateway.metric("oncegate_store_up")).isZero();
      try (TestGateway later = start(redis.url())) {
        assertProblem(later.post("/mail/items", key, BILL), 503, "store_unavailable");
      }
      assertLedger(1, 1);
    }
  }

  @Test
  void anAnswerThatArrivesAfterTheLossIsRecordedAndReplayed() {
    try (RedisServer redis = RedisServer.start();
        TestGateway gateway = start(redis.url())) {
      provider.next(Script.actThenStall(gate));
      RawClient caller = gateway.begin("/mail/items", key, BILL);
      provider.awaitCalls(1);
      redis.cli("FLUSHALL");
      gate.open();
      Message answer = readAll(List.of(caller)).get(0);

      assertAnswer(answer, 201, "stored");
      assertReplay(gateway.post("/mail/items", key, BILL), answer);
      assertProblem(gateway.post("/mail/items", key + "-new", BILL), 503, "store_unavailable");
      assertLedger(1, 1);
    }
  }

  @Test
  void aResendGoesOnAfterALoss() {
    try (RedisServer redis = RedisServer.start();
        TestGateway gateway = start(redis.url())) {
      provider.next(Script.actThenStall(gate));
      RawClient caller = gateway.begin("/bank/items", key, BILL);
      provider.awaitCalls(1);
      Runnable restore = redis.backUp();
      gate.open();
      Message first = readAll(List.of(caller)).get(0);
      gateway.post("/mail/items", key + "-lost", BILL);

      restore.run();
      await().until(() -> redis.cli("GET", "og:{00}:store").startsWith("behind"));

      assertThat(retryUntil(201, () -> gateway.post("/bank/items", key, BILL)).text())
          .isEqualTo(first.text());
      assertLedger(3, 2);
    }
  }

  @Test
  void aLaggingReplicaThatSentinelPromotesLacksNothingThatWasSent() {
    try (RedisPair pair = RedisPair.start();
        RedisServer sentinel = RedisServer.sentinelOf(pair.primary());
        RedisServer spare = RedisServer.start();
        TestGateway gateway = start("redis-sentinel://127.0.0.1:" + sentinel.port() + "#books")) {
      Message first = gateway.post("/mail/items", key, BILL);
      await()
          .until(() -> sentinel.cli("SENTINEL", "REPLICAS", "books").contains("link-status\nok"));
      pair.replication().silence();
      assertProblem(gateway.post("/mail/items", key + "-late", BILL), 503, "store_unavailable");

      pair.primary().kill();

      assertReplay(retryUntil(201, () -> gateway.post("/mail/items", key, BILL)), first);
      assertProblem(gateway.post("/mail/items", key + "-late", BILL), 503, "store_unavailable");
      assertThat(gateway.metric("oncegate_store_up")).isZero();
      assertLedger(1, 1);
      spare.follow(pair.replica().port());
      retryUntil(201, () -> gateway.post("/mail/items", key + "-late", BILL));
      assertLedger(2, 2);
    }
  }

  private TestGateway start(String redisUrl) {
    return TestGateway.start(
        storeOn(redisUrl)
            + """
            upstreams:
              mail: {url: "%1$s"}
              bank: {url: "%1$s", on_unknown: resend, provider_window: 24h, lease: 1s}
            """
                .formatted(provider.url()));
  }
}
