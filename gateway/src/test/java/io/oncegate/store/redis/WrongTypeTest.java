package io.oncegate.store.redis;

import static io.oncegate.store.Samples.claim;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.operator.OperatorService;
import io.oncegate.operator.RecordFilter;
import io.oncegate.operator.RecordSnapshot;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.store.AuditLog.AuditPage;
import io.oncegate.store.AuditLog.AuditQuery;
import io.oncegate.store.Samples;
import io.oncegate.store.StoreException;
import io.oncegate.store.StoreReply;
import io.oncegate.store.Verdicts;
import io.oncegate.store.redis.client.Keys;
import io.oncegate.testing.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Another program has put a value of its own type under one of the gateway's keys. */
class WrongTypeTest extends RedisFixture {
  private RedisServer redis;

  @BeforeEach
  void startRedis() throws StoreException {
    redis = own(RedisServer.start());
    connect(Settings.of(redis.url()));
  }

  @Test
  void anIndexRefusesNewKeysOfItsBucketAloneAndListsSaySo() {
    KeyRecord sent = newClaimIn(7);
    KeyRecord refused = newClaimIn(7);
    client.write(claim(sent));
    replaceWithList("og:{07}:open");

    List<StoreReply> replies =
        together(
            claim(newClaimIn(6)),
            claim(refused),
            claim(newClaimIn(8)),
            Samples.replace(sent, answerTo(sent)));

    assertFailed(replies.remove(1), "og:{07}:open", false);
    assertThat(replies).allMatch(StoreReply.Written.class::isInstance);
    assertThat(client.get(refused.id())).isNull();
    assertThat(client.index().count().join().get("bank").inFlight()).isEqualTo(2);
    assertThat(client.index().damage()).hasSize(1);
    assertThat(listed()).hasSize(3).last().asString().contains("og:{07}:open");

    redis.cli("DEL", "og:{07}:open");
    assertThat(client.write(claim(refused))).isInstanceOf(StoreReply.Written.class);
    assertThat(listed()).hasSize(3).allMatch(RecordSnapshot.Loaded.class::isInstance);
  }

  @Test
  void aRecordIsUnreadableAndItsBatchIsServed() {
    KeyRecord damaged = newClaim();
    replaceWithList(key(damaged.id()));

    List<StoreReply> replies = together(claim(damaged), claim(newClaim()));

    assertThat(replies.get(0)).isInstanceOf(StoreReply.Unreadable.class);
    assertThat(replies.get(1)).isInstanceOf(StoreReply.Written.class);
    assertThat(client.read(damaged.id())).isInstanceOf(StoreReply.Unreadable.class);
  }

  @Test
  void anAuditLogRefusesVerdictsOfItsBucketAloneAndPagesSaySo() {
    KeyRecord held = client.put(newClaimIn(7));
    KeyRecord sent = client.put(newClaimIn(7));
    ConditionalWrite refused = Verdicts.resolve(held, now);
    ConditionalWrite elsewhere = Verdicts.resolve(client.put(newClaimIn(8)), now + 1);
    replaceWithList("og:{07}:audit");

    List<StoreReply> replies = together(refused, Samples.replace(sent, answerTo(sent)), elsewhere);

    assertFailed(replies.remove(0), "og:{07}:audit", false);
    assertThat(replies).allMatch(StoreReply.Written.class::isInstance);
    assertThat(client.get(held.id())).isEqualTo(held);
    AuditPage page = backend.audit().read(AuditQuery.all(10)).join();
    assertThat(page.entries()).containsExactly(elsewhere.audit());
    assertThat(page.unreadable()).singleElement().asString().contains("og:{07}:audit");

    redis.cli("DEL", "og:{07}:audit");
    assertThat(client.write(refused)).isInstanceOf(StoreReply.Written.class);
  }

  @Test
  void marksAreReportedAndStopNothing() {
    claimed();
    replaceWithList("og:{00}:marks");

    assertThat(client.write(claim(newClaim()))).isInstanceOf(StoreReply.Written.class);
    assertThat(backend.acceptLoss().join()).as("a loss").isFalse();
    assertThat(client.index().count().join().get("bank").inFlight()).isEqualTo(2);
    assertThat(client.index().damage()).singleElement().asString().contains("og:{00}:marks");
  }

  @Test
  void theOnlyStampStopsNewKeysButNotAnswersOrReplays() {
    KeyRecord sent = claimed();
    replaceWithList("og:{00}:store");

    assertFailed(client.write(claim(newClaim())), "og:{00}:store", false);
    assertThat(retry(eventually(Samples.replace(sent, answerTo(sent))))).isNotEqualTo(sent);
    await().until(() -> !backend.status().canClaim());
  }

  private void replaceWithList(String key) {
    redis.cli("EVAL", "redis.call('DEL', KEYS[1]) redis.call('RPUSH', KEYS[1], 'x')", "1", key);
  }

  private KeyRecord newClaimIn(int bucket) {
    return Stream.generate(this::newClaim)
        .filter(record -> Keys.bucket(record.id()) == bucket)
        .findFirst()
        .orElseThrow();
  }

  private List<StoreReply> together(ConditionalWrite... writes) {
    List<CompletableFuture<StoreReply>> replies =
        CompletableFuture.supplyAsync(
                () -> Stream.of(writes).map(client::startWrite).toList(), client.loop())
            .join();
    return new ArrayList<>(replies.stream().map(CompletableFuture::join).toList());
  }

  private List<RecordSnapshot> listed() {
    List<RecordSnapshot> page = new ArrayList<>();
    new OperatorService(backend, client.loop(), TelemetryListener.NONE, List::of, name -> List.of())
        .reader()
        .list(RecordFilter.ofUpstream(null), null, 10, page::add);
    return page;
  }
}
