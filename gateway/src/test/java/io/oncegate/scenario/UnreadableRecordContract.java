package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static io.oncegate.scenario.Answers.retryUntil;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.RecordKey;
import io.oncegate.identity.RecordIds;
import io.oncegate.store.Samples;
import io.oncegate.store.codec.RecordCodec;
import io.oncegate.testing.Cli;
import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * What callers and operators get when something stands at a record's id that is not that record.
 */
abstract class UnreadableRecordContract extends Scenario {
  private static final String UPSTREAMS =
      """
      defaults: {breaker: {after: 0}, wait: 0s}
      upstreams:
        mail: {url: "$provider", settle: 1h, retention: 30d}
        shop: {url: "$provider", scope: ["header:Tenant"]}
        renamed: {url: "$provider", formerly: [{name: post}], settle: 0s}
        bank:
          url: $provider
          on_unknown: resend
          provider_window: 1d
          lease: 500ms
          settle: 0s
          timeouts: {response: 500ms, late: 500ms}
      """;

  private static final String GARBAGE = "somebody else's value";

  private TestGateway gateway;

  /** The {@code store} section. */
  abstract String startStore() throws Exception;

  /** Replaces what is stored, with the revision that these bytes show. */
  abstract void overwrite(RecordId id, byte[] value) throws Exception;

  @BeforeAll
  void startGateway() throws Exception {
    gateway = gateway(startStore() + UPSTREAMS);
  }

  @ParameterizedTest
  @ValueSource(strings = {GARBAGE, "x"})
  void aDamagedRecordIsNamedToItsCallerAndCanBeResolved(String value) throws Exception {
    provider.next(Script.actThenClose());
    send("mail");
    RecordId id = id("mail");
    overwrite(id, value.getBytes(UTF_8));

    Message refused = send("mail");
    assertProblem(refused, 503, "store_unavailable");
    assertThat(refused.text()).contains(id.toString(), "is damaged");
    JsonNode shown = show(id);
    assertThat(shown.get("state").asString()).isEqualTo("unreadable");
    assertThat(shown.get("upstream").asString()).isEqualTo("mail");
    assertThat(gateway.adminGet("/api/records?upstream=mail").text()).contains(id.toString());

    assertConflict(resolve(id, shown.get("revision").asLong() - 1), "has changed");
    JsonNode resolved = resolve(id, shown.get("revision").asLong()).json();

    assertThat(Instant.parse(resolved.get("expires_at").asString()))
        .isAfter(Instant.now().plus(Duration.ofDays(29)));
    assertThat(resolved.get("first_claimed_at").isNull()).isTrue();
    assertAnswer(send("mail"), 202, "replayed");
    assertThat(gateway.adminGet("/api/records?upstream=mail").text()).doesNotContain(id.toString());
    assertLedger(1, 1);
  }

  @Test
  void anOwnerWhoseRecordIsDamagedRelaysTheAnswerAndNoReleaseOvertakesIt() throws Exception {
    provider.next(Script.actThenStall(gate));
    try (RawClient caller = gateway.begin("/mail/letters", key, BILL)) {
      provider.awaitEffects(1);
      overwrite(id("mail"), GARBAGE.getBytes(UTF_8));

      JsonNode shown = show(id("mail"));
      assertThat(Instant.parse(shown.get("release_after").asString()))
          .as("the lease, timeouts.late and settle")
          .isAfter(Instant.now().plus(Duration.ofMinutes(61)));
      assertConflict(release(id("mail"), shown.get("revision").asLong()), "may still act");
      gate.open();

      Message answer = caller.read();
      assertAnswer(answer, 201, "unrecorded");
      assertThat(answer.text()).isEqualTo(FIRST_RECEIPT);
    }
    gateway.awaitIdle();
    assertProblem(send("mail"), 503, "store_unavailable");
    assertLedger(1, 1);
  }

  @Test
  void aReleasedOneIsSentOnceAndNeverResentSinceItsWindowIsUnknown() throws Exception {
    retryUntil(201, () -> send("bank"));
    gateway.awaitIdle();
    overwrite(id("bank"), GARBAGE.getBytes(UTF_8));
    provider.clear();
    long revision = show(id("bank")).get("revision").asLong();
    // A closed record is in no list, so the longest settings of any upstream count.
    assertConflict(release(id("bank"), revision), "may still act");

    key += "-open";
    provider.always(Script.respond(503, "{}"));
    retryUntil(503, () -> send("bank"));
    overwrite(id("bank"), GARBAGE.getBytes(UTF_8));
    provider.clear();
    retryUntil(200, () -> release(id("bank"), revision));

    provider.next(Script.actThenClose());
    retryUntil(504, () -> send("bank"));
    assertProblem(send("bank"), 504, "outcome_unknown");
    assertThat(show(id("bank")).get("key").asString()).isEqualTo(key);
    assertLedger(1, 1);
  }

  @Test
  void oneThatMayBeALiveClaimCannotBeSettled() throws Exception {
    provider.next(Script.actThenClose());
    send("mail");
    RecordId id = id("mail");
    byte[] sealed =
        new RecordCodec(List.of(Samples.key(1)))
            .encode(Samples.unknown(new RecordKey(id, "mail", List.of(), key), 1));
    overwrite(id, sealed);

    assertThat(show(id).get("damaged").asBoolean()).isFalse();
    assertConflict(resolve(id, RecordCodec.revisionOf(sealed)), "store.encryption_keys");
    assertConflict(release(id, RecordCodec.revisionOf(sealed)), "store.encryption_keys");
    assertProblem(send("mail"), 503, "store_unavailable");
    assertLedger(1, 1);
  }

  @Test
  void aBulkReleaseLeavesADamagedRecordAlone() throws Exception {
    provider.next(Script.actThenClose());
    send("renamed");
    overwrite(id("renamed"), GARBAGE.getBytes(UTF_8));

    Message lines =
        gateway.adminPost("/api/records/release", Map.of("upstream", "renamed", "reason", "none"));

    assertThat(lines.text().lines())
        .anyMatch(line -> line.contains(id("renamed").toString()) && line.contains("refused"));
    assertProblem(send("renamed"), 503, "store_unavailable");
    assertLedger(1, 1);
  }

  @Test
  void theCommandsFindADamagedRecordByItsKeyAndTakeNoOtherForIt() throws Exception {
    provider.next(Script.actThenClose());
    gateway.post("/shop/orders", key, BILL, "Tenant: acme");
    RecordId id = RecordIds.of("shop", List.of("acme"), key);
    overwrite(id, GARBAGE.getBytes(UTF_8));

    Cli unscoped = records("show --upstream shop --key " + key);
    assertThat(unscoped.status()).isEqualTo(1);
    assertThat(unscoped.err()).contains("cannot be read", "--scope", id.toString());

    String named = " --upstream shop --scope acme --key " + key;
    String revision = show(id).get("revision").asString();
    assertThat(records("show" + named).out()).contains("unreadable", "is damaged", revision);
    assertThat(records("resolve --status 202 --reason seen --revision " + revision + named).out())
        .contains("completed");
    assertAnswer(gateway.post("/shop/orders", key, BILL, "Tenant: acme"), 202, "replayed");
    assertLedger(1, 1);
  }

  @Test
  void aPointerLeadsAnOperatorToItsRecord() {
    provider.next(Script.actThenClose());
    send("renamed");

    JsonNode shown = show(id("post"));

    assertThat(shown.get("id").asString()).isEqualTo(id("renamed").toString());
    assertThat(gateway.record("post", key).get("id")).isEqualTo(shown.get("id"));
    assertThat(resolve(id("post"), shown.get("revision").asLong()).status()).isEqualTo(200);
    assertAnswer(send("renamed"), 202, "replayed");
    assertLedger(1, 1);
  }

  private RecordId id(String upstream) {
    return RecordIds.of(upstream, List.of(), key);
  }

  private Message send(String upstream) {
    return gateway.post("/" + upstream + "/letters", key, BILL);
  }

  private JsonNode show(RecordId id) {
    Message shown = gateway.adminGet("/api/records/" + id);
    assertThat(shown.status()).as("%s", shown).isEqualTo(200);
    return shown.json();
  }

  private Message resolve(RecordId id, long revision) {
    return gateway.adminPost(
        "/api/records/" + id + "/resolve",
        Map.of("revision", revision, "reason", "on the statement", "status", 202));
  }

  private Message release(RecordId id, long revision) {
    return gateway.adminPost(
        "/api/records/" + id + "/release", Map.of("revision", revision, "reason", "not there"));
  }

  private Cli records(String words) {
    return Cli.inEnvironment(
        Map.of("ONCEGATE_ADMIN_TOKEN", gateway.adminToken()),
        Stream.of(("records " + words + " --admin " + gateway.adminUrl()).split(" ", -1))
            .toArray());
  }

  private static void assertConflict(Message answer, String detail) {
    assertProblem(answer, 409, "conflict");
    assertThat(answer.text()).contains(detail);
  }
}
