package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.assertReplay;
import static io.oncegate.scenario.Answers.readAll;
import static io.oncegate.scenario.Answers.retryUntil;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.FaultyLink;
import io.oncegate.testing.Message;
import io.oncegate.testing.ProviderBehavior;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.RedisCluster;
import io.oncegate.testing.RedisPair;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.RunningGateway;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What callers and the provider see while Redis fails. */
class StoreFaultTest extends Scenario {
  private static final String UPSTREAMS =
      """
      upstreams:
        mail: {url: "$provider"}
        bank: {url: "$provider", on_unknown: resend, provider_window: 24h}
      """;

  private final RedisServer redis = own(RedisServer.start());
  private final FaultyLink link = own(FaultyLink.to(redis.port()));
  private final TestGateway gateway = gateway(store(link.url(), "") + UPSTREAMS);

  @BeforeEach
  void beReady() {
    provider.behaveAs(ProviderBehavior.bank());
    gateway.awaitReady();
  }

  @Test
  void aSilentRedisMeansRefusalsAndThenRecovery() {
    link.silence();
    try {
      List<RawClient> callers =
          IntStream.range(0, 50)
              .mapToObj(i -> gateway.begin("/mail/items", key + i, BILL))
              .toList();
      readAll(callers).forEach(answer -> assertProblem(answer, 503, "store_unavailable"));
      await().until(() -> gateway.metric("oncegate_store_up") == 0);
      assertThat(gateway.metric("oncegate_body_memory_bytes")).isZero();
      assertLedger(0, 0);
    } finally {
      link.restore();
    }

    assertAnswer(retryUntil(201, () -> send(gateway, "mail", key + 0)), 201, "stored");
    assertLedger(1, 1);
  }

  @Test
  void connectionsThatGoSilentAreReplacedWithoutHelp() {
    link.silenceOpenConnections();

    retryUntil(201, () -> send(gateway, "mail", key));

    assertLedger(1, 1);
  }

  @Test
  void aClaimWhoseReplyIsLostIsNotSentAndDoesNotBlockItsKey() {
    link.dropReplies();

    assertProblem(send(gateway, "mail", key), 503, "store_unavailable");
    assertLedger(0, 0);

    retryUntil(201, () -> send(gateway, "mail", key));
    assertLedger(1, 1);
  }

  @Test
  void nothingIsSentWhileRedisRefusesWrites() {
    refuseWrites(true);
    try {
      assertProblem(send(gateway, "mail", key), 503, "store_unavailable");
    } finally {
      refuseWrites(false);
    }
    assertLedger(0, 0);
  }

  @Test
  void anAnswerThatCannotBeWrittenReachesTheCallerAndIsRecordedLater() {
    provider.next(Script.actThenStall(gate));
    RawClient caller = gateway.begin("/mail/items", key, BILL);
    provider.awaitCalls(1);
    refuseWrites(true);
    gate.open();
    Message answer = readAll(List.of(caller)).get(0);
    refuseWrites(false);

    assertAnswer(answer, 201, "unrecorded");
    gateway.awaitIdle();
    assertReplay(retryUntil(201, () -> send(gateway, "mail", key)), answer);
    assertLedger(1, 1);
  }

  @Test
  void aRecordThatCannotBeReadIsNotTakenForAbsent() {
    String keys = ", encryption_keys: [\"" + "A".repeat(43) + "=\"]";
    Message first = send(gateway(store(redis.url(), keys) + UPSTREAMS), "mail", key);

    assertAnswer(first, 201, "stored");
    assertProblem(send(gateway, "mail", key), 503, "store_unavailable");
    assertLedger(1, 1);
  }

  @Test
  void aResendRouteSurvivesThePromotionOfAStaleReplica() {
    try (RedisPair pair = RedisPair.start();
        FaultyLink name = FaultyLink.to(pair.primary().port());
        TestGateway own = start(store(name.url(), ", allow_loss: true, acks: {replicas: 0}"))) {
      own.awaitReady();
      pair.replication().cut();
      Message first = send(own, "bank", key);
      pair.failOver();
      name.redirect(pair.replica().port());

      assertThat(retryUntil(201, () -> send(own, "bank", key)).text()).isEqualTo(first.text());
      assertLedger(2, 1);
    }
  }

  @Test
  void withAcksNothingIsSentWhileReplicationIsCut() {
    try (RedisPair pair = RedisPair.start();
        TestGateway own = start(store(pair.primary().url(), ", acks: {replicas: 1}"))) {
      pair.replication().silence();
      assertProblem(send(own, "mail", key), 503, "store_unavailable");
      assertLedger(0, 0);

      pair.replication().restore();
      retryUntil(201, () -> send(own, "mail", key));
      assertLedger(1, 1);
    }
  }

  @Test
  void withAcksAnAnswerThatWasReplayedBeforeAReplicaHadItSurvivesAFailover() {
    try (RedisPair pair = RedisPair.start();
        RedisServer spare = RedisServer.start();
        FaultyLink name = FaultyLink.to(pair.primary().port());
        TestGateway owner = start(store(name.url(), ", acks: {replicas: 1}"))) {
      provider.next(Script.actThenStall(gate));
      RawClient caller = owner.begin("/mail/items", key, BILL);
      provider.awaitCalls(1);
      pair.replication().silence();
      gate.open();
      Message answer = readAll(List.of(caller)).get(0);
      assertAnswer(answer, 201, "unrecorded");
      assertReplay(retryUntil(201, () -> send(owner, "mail", key)), answer);
      long waitsAtTheReplay = waits(pair.primary());
      await().until(() -> waits(pair.primary()) >= waitsAtTheReplay + 2);

      pair.failOver();
      name.redirect(pair.replica().port());
      spare.follow(pair.replica().port());
      owner.awaitIdle();

      try (TestGateway other = start(store(name.url(), ""))) {
        assertReplay(send(other, "mail", key), answer);
      }
      assertLedger(1, 1);
    }
  }

  @Test
  void aClusterGoesOnAfterItsPrimaryIsKilled() {
    try (RedisCluster cluster = new RedisCluster()) {
      RedisServer doomed = cluster.primaries().get(0);
      RedisServer heir = cluster.addReplicaOf(doomed);
      try (TestGateway own = start(store(cluster.url(), ", cluster: true"))) {
        // The keys are fixed, so their places are: some of each kind fall to the doomed primary.
        List<Message> firsts =
            IntStream.range(0, 20).mapToObj(i -> send(own, "mail", "old-" + i)).toList();
        await().until(() -> offset(heir) >= offset(doomed));

        doomed.kill();

        assertThat(IntStream.range(0, 20).map(i -> send(own, "mail", "new-" + i).status()))
            .containsOnly(201, 503);
        for (int i = 0; i < 20; i++) {
          int n = i;
          assertReplay(retryUntil(201, () -> send(own, "mail", "old-" + n)), firsts.get(n));
          retryUntil(201, () -> send(own, "mail", "new-" + n));
        }
        assertLedger(40, 40);
      }
    }
  }

  private static long offset(RedisServer server) {
    return Long.parseLong(
        server.cli("INFO", "replication").replaceFirst("(?s).*master_repl_offset:(\\d+).*", "$1"));
  }

  private static long waits(RedisServer server) {
    return Long.parseLong(
        server.cli("INFO", "commandstats").replaceFirst("(?s).*cmdstat_wait:calls=(\\d+).*", "$1"));
  }

  private void refuseWrites(boolean refusing) {
    redis.cli("CONFIG", "SET", "min-replicas-to-write", refusing ? "1" : "0");
  }

  private TestGateway start(String store) {
    return TestGateway.start(store + UPSTREAMS.replace("$provider", provider.url()));
  }

  private static String store(String url, String more) {
    return "store: {redis: \"" + url + "\", timeout: 1s" + more + "}\n";
  }

  private static Message send(RunningGateway through, String upstream, String key) {
    return through.post("/" + upstream + "/items", key, BILL);
  }
}
