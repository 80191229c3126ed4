package io.oncegate.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.testing.Cli;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** What an operator sees of the store, and the acceptance of a loss. */
class StoreEndpointsTest extends RigTest {
  private static final String LOSS = "The store was emptied.";

  @Test
  void aGatewayIsUnreadyUntilItCouldClaimAndThenStaysReadyForReplays() {
    rig.backend.refusesNewKeys = true;
    rig.backend.neverClaimed = true;
    assertProblem(rig.get("/readyz"), 503, "store_unavailable");

    rig.backend.neverClaimed = false;

    assertThat(rig.get("/readyz").status()).isEqualTo(200);
    assertThat(rig.metric("oncegate_store_up")).isZero();
    assertThat(rig.metric("oncegate_store_lost")).isZero();
    assertThat(store("status").assertExit(0).prose()).contains("New keys are refused", "Loss none");
  }

  @Test
  void aGatewayThatStartsOnALostStoreIsUnreadyButLetsItsOperatorAccept() {
    rig.backend.neverClaimed = true;
    rig.backend.loss = LOSS;
    assertProblem(rig.get("/readyz"), 503, "store_unavailable", "oncegate store status");
    assertThat(rig.metric("oncegate_store_up")).isZero();
    assertThat(rig.metric("oncegate_store_lost")).isOne();
    assertThat(rig.get("/api/store").json()).isEqualTo(rig.get("/api/stats").json().get("store"));
    assertThat(store("status").assertExit(0, "oncegate store accept").out())
        .contains(rig.backend.status().identity().id(), rig.backend.description(), LOSS);

    assertThat(store("accept", "--actor", "ann", "--reason", "stopped").assertExit(0).out())
        .contains("is accepted");

    assertThat(rig.get("/readyz").status()).isEqualTo(200);
    assertThat(rig.metric("oncegate_store_up")).isOne();
    assertThat(rig.metric("oncegate_store_lost")).isZero();
    assertThat(auditLog())
        .containsExactly(
            "action=accept_loss result=accepted actor=ann from=127.0.0.1 reason=stopped loss=\""
                + LOSS
                + "\"");
  }

  @Test
  void withoutALossThereIsNothingToAccept() {
    assertThat(rig.post("/api/store/accept", "").json().get("accepted").asBoolean()).isFalse();
    assertThat(store("accept").assertExit(0).out()).contains("no loss");
    assertThat(auditLog()).hasSize(2).allMatch(line -> line.contains("result=no_loss"));
  }

  @Test
  void aCallThatIsMistakenOrFailsLeavesTheLoss() {
    rig.backend.loss = LOSS;
    assertProblem(rig.post("/api/store/accept", "{\"dry_run\":true}"), 400, "bad_request");
    assertProblem(rig.post("/api/store/accept?dry_run=true", ""), 400, "bad_request");
    rig.backend.down = true;

    store("accept").assertExit(1, "did not confirm", "no reply");

    assertProblem(rig.get("/readyz"), 503, "store_unavailable");
    assertThat(rig.metric("oncegate_store_lost")).isOne();
    assertThat(auditLog()).singleElement().asString().contains("result=unconfirmed");
  }

  @Test
  void everyUnreadableRecordIsCountedAndOnlyTheFirstOfManyIsLogged() {
    assertThat(rig.metric("oncegate_unreadable_records_total")).isZero();

    Stream.of("cause-1", "cause-2", "cause-3").forEach(rig.telemetry.listener()::onUnreadable);
    LoggerFactory.getLogger(getClass()).error("last in the queue");

    assertThat(rig.metric("oncegate_unreadable_records_total")).isEqualTo(3);
    await().until(() -> log().contains("last in the queue"));
    assertThat(log()).contains("cause-1").doesNotContain("cause-2", "cause-3");
  }

  private Cli store(String... words) {
    return Cli.inEnvironment(
        rig.environment(),
        Stream.of(Stream.of("store"), Stream.of(words), Stream.of("--admin", rig.url()))
            .flatMap(each -> each)
            .toArray());
  }
}
