package io.oncegate.admin;

import static io.oncegate.admin.AdminRig.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.SideWrite;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The agenda in the metrics and in /api/stats. The rig has no worker, so its entries stay. */
class BacklogTest extends RigTest {
  private static final String BACKLOG = "oncegate_worker_backlog_records{upstream=\"bank\"}";

  @Override
  protected String sections() {
    return """
    store: {path: data, encryption_keys: [%s]}
    upstreams:
      bank: {preset: stripe, url: "http://127.0.0.1:1", background: {resend_for: 1h}}
      shop: {url: "http://127.0.0.1:1"}"""
        .formatted("A".repeat(43));
  }

  @Test
  void theBacklogItsAgeAndTheDelayAreThoseOfTheUpstreamsThatAWorkerVisits() {
    schedule("bank", "old", rig.ago(Duration.ofHours(-1)), rig.ago(Duration.ofHours(2)));
    schedule("bank", "due", rig.ago(Duration.ofHours(1)), rig.ago(Duration.ofMinutes(61)));
    schedule("bank", "only to announce", rig.ago(MINUTE), 0);
    schedule("shop", "left over", rig.ago(MINUTE), rig.ago(MINUTE));

    await().until(() -> Double.valueOf(2).equals(rig.metric(BACKLOG)));

    assertThat(rig.metric("oncegate_worker_oldest_backlog_age_seconds{upstream=\"bank\"}"))
        .isBetween(7200.0, 7800.0);
    assertThat(rig.metric("oncegate_worker_overdue_seconds{upstream=\"bank\"}"))
        .isBetween(3600.0, 4200.0);
    assertThat(rig.metric("oncegate_worker_overdue_seconds{upstream=\"shop\"}")).isZero();
    JsonNode upstreams = rig.get("/api/stats").json().get("upstreams");
    assertThat(upstreams.at("/0/backlog/records").asLong()).isEqualTo(2);
    assertThat(upstreams.at("/0/backlog/oldest_age_seconds").asLong()).isBetween(7200L, 7800L);
    assertThat(upstreams.at("/1/backlog/records").asLong()).isZero();
  }

  @Test
  void aCountThatFailsIsAbsentAndNotZero() {
    rig.backend.onAgendaCount = real -> CompletableFuture.failedFuture(new IOException("down"));

    assertOnlyTheBacklogIsAbsent();
  }

  @Test
  void aCountThatNeverEndsHoldsUpNoScrape() {
    rig.backend.onAgendaCount = real -> new CompletableFuture<>();

    assertOnlyTheBacklogIsAbsent();
  }

  @Test
  void theStoreIsNotAskedWithoutBackgroundOrAReceiver() {
    AtomicInteger counts = new AtomicInteger();
    rig.backend.onAgendaCount =
        real -> {
          counts.incrementAndGet();
          return real.count();
        };
    reloadWith("");

    assertThat(rig.metric(BACKLOG)).isZero();
    assertThat(counts).hasValue(0);

    reloadWith(
        "notify: [{url: \"http://127.0.0.1:1\", secret: whsec_%s}]".formatted("A".repeat(32)));
    schedule("bank", "only to announce", rig.ago(MINUTE), 0);
    await().until(() -> rig.metric("oncegate_worker_overdue_seconds{upstream=\"bank\"}") >= 60);
  }

  private void assertOnlyTheBacklogIsAbsent() {
    await().until(() -> rig.metric("oncegate_unknown_records{upstream=\"bank\"}") != null);
    assertThat(rig.metric(BACKLOG)).isNull();
    assertThat(rig.get("/api/stats").json().at("/upstreams/0/backlog").isNull()).isTrue();
  }

  private void schedule(String upstream, String key, long dueAt, long backlogFrom) {
    KeyRecord record = rig.unknown(upstream, key, MINUTE);
    rig.write(
        new ConditionalWrite(
                record.id(),
                record.revision(),
                record.withRevision(record.revision() + 1),
                ConditionalWrite.ANY_TIME)
            .with(new SideWrite.Schedule(upstream, dueAt, backlogFrom)));
  }
}
