package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Message;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import org.junit.jupiter.api.Test;

/** A Redis that refuses only new keys raises the alarm, and keeps its gateways in service. */
class ReadinessTest extends Scenario {
  @Test
  void aReplicaIsMissing() {
    RedisPair pair = own(RedisPair.start());

    assertOnlyNewKeysStop(pair.primary(), ", acks: {replicas: 1}", pair.replica()::kill);
  }

  @Test
  void redisIsFull() {
    RedisServer redis = own(RedisServer.start());

    assertOnlyNewKeysStop(redis, "", () -> redis.cli("CONFIG", "SET", "maxmemory", "1"));
  }

  @Test
  void redisCannotSave() {
    RedisServer redis = own(RedisServer.start("--save", "3600 1"));

    assertOnlyNewKeysStop(redis, "", redis::failToSave);
  }

  private void assertOnlyNewKeysStop(RedisServer redis, String settings, Runnable fault) {
    TestGateway gateway =
        gateway(
            "store: {redis: \"%s\"%s}\nupstreams: {bank: {url: $provider}}"
                .formatted(redis.url(), settings));
    gateway.awaitReady();
    Message first = gateway.post("/bank/payments", key, BILL);
    assertThat(gateway.metric("oncegate_store_up")).isOne();

    fault.run();
    await().until(() -> gateway.metric("oncegate_store_up") == 0);

    assertProblem(gateway.post("/bank/payments", key + "2", OTHER_BILL), 503, "store_unavailable");
    assertThat(gateway.adminGet("/readyz").status()).isEqualTo(200);
    assertReplay(gateway.post("/bank/payments", key, BILL), first);
    assertThat(gateway.record("bank", key).path("state").asString("")).isEqualTo("completed");
    assertLedger(1, 1);
  }
}
