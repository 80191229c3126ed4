package io.oncegate.cli.records;

import static io.oncegate.admin.AdminRig.MINUTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.core.message.Stall;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Notice;
import io.oncegate.core.record.RequestSummary;
import io.oncegate.core.record.State;
import io.oncegate.store.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What the API and the command say of the worker. The rig has none, so the records stay put. */
class WorkersPartTest extends CommandTest {
  private static final String RESENDS =
      "on_unknown: resend, provider_window: 1d, background: {resend_for: 1h}";
  private static final long AT = Instant.parse("2026-03-02T10:35:00.250Z").toEpochMilli();
  private static final Background PLANNED =
      new Background(
          new Background.Kept(7, 100, AT),
          Background.Resends.ALLOWED,
          new Background.Next(Background.Step.RESEND, AT),
          null,
          2,
          1);

  @Override
  protected String sections() {
    return upstream("bank", RESENDS);
  }

  @Test
  void anUnknownRecordShowsTheNextStepBesideTheReasonAloneAndInAList() {
    Background looking =
        PLANNED.withPlan(new Background.Next(Background.Step.LOOKUP, AT), Stall.RESEND_OVER);
    HistoryEntry resent = new HistoryEntry(HistoryEntry.Type.RESENT, AT, 0, Background.WORKER, "");
    KeyRecord record =
        rig.put(
            "k",
            rig.doubt(MINUTE, null),
            plain ->
                plain.withBackground(looking).withNotice(new Notice(AT, AT)).withEntry(resent));

    JsonNode expected =
        JsonMapper.shared()
            .readTree(
                """
                {"kept": true, "resends": 2, "lookups": 1,
                 "next": {"step": "lookup", "at": "2026-03-02T10:35:00.250Z"},
                 "reason": {"code": "resend_over", "text": "%s"}}"""
                    .formatted(Stall.RESEND_OVER.sentence()));
    assertThat(List.of(shown(record), rig.get("/api/records").json().at("/records/0")))
        .allSatisfy(
            json -> {
              assertThat(json.get("background")).isEqualTo(expected);
              assertThat(json.get("announced_at").asString()).isEqualTo("2026-03-02T10:35:00.250Z");
            });
    assertThat(records("show " + record.id()).assertExit(0).out())
        .containsIgnoringWhitespaces(
            "announced_at 2026-03-02T10:35:00.250Z",
            """
            background
              request  kept
              resends  2
              lookups  1
              next     lookup due (2026-03-02T10:35:00.250Z)
              reason   resend_over: The time for resends is over""",
            "resent - worker");
  }

  @Test
  void onlyARecordThatIsUnknownNowHasANextStep() {
    State alive = new State.InFlight(7, rig.ago(Duration.ofHours(-1)), null);
    State dead = new State.InFlight(7, rig.ago(MINUTE), null);
    State done = new State.Completed(Samples.CREATED, false, rig.ago(Duration.ofDays(-1)));

    assertThat(part(put("alive", alive, PLANNED))).isEqualTo("kept - -");
    assertThat(part(put("dead", dead, PLANNED))).isEqualTo("kept resend -");
    KeyRecord settled = put("done", done, PLANNED.closed());
    assertThat(part(settled)).isEqualTo("gone - -");
    assertThat(shown(settled).at("/background/resends").asInt()).isEqualTo(2);
  }

  @Test
  void aRequestThatWasNotKeptIsMentionedOnlyWhereOneWouldExpectTheWorker() {
    KeyRecord earlier = rig.unknown("bank", "earlier", MINUTE);
    KeyRecord reopened = unknown("reopened", PLANNED.closed());
    KeyRecord large = unknown("large", Background.NONE.withPlan(null, Stall.TOO_LARGE));

    assertThat(List.of(earlier, reopened, large))
        .map(this::part)
        .containsExactly("gone - not_kept", "gone - not_kept", "gone - too_large");
    assertThat(List.of(rig.inFlight("live"), rig.completed("bank", "done")))
        .allMatch(record -> shown(record).get("background").isNull());

    reloadWith(upstream("bank", "on_unknown: hold"));
    assertThat(shown(earlier).get("background").isNull()).isTrue();
    assertThat(shown(earlier).get("announced_at").isNull()).isTrue();
    assertThat(part(large)).isEqualTo("gone - too_large");
  }

  @Test
  void aPlanThatNoWorkerWillCarryOutIsReplacedByTheReason() {
    RequestSummary request = new RequestSummary("POST", "POST /pay", "/pay", List.of());
    KeyRecord record =
        rig.put(
            "k",
            rig.doubt(MINUTE, null),
            plain ->
                plain
                    .withBackground(PLANNED)
                    .withGeneration(plain.generation().withSummary(request)));

    Map.of(
            upstream("other", RESENDS), "kept - route_gone",
            upstream("bank", RESENDS + ", mode: observe"), "kept - not_enforced",
            upstream("bank", "routes: [{match: POST /pay, mode: off}]"), "kept - not_enforced",
            upstream("bank", "on_unknown: hold"), "kept - background_off",
            upstream("bank", "background: true"), "kept - no_means",
            upstream("bank", RESENDS), "kept resend -")
        .forEach(
            (file, expected) -> {
              reloadWith(file);
              assertThat(part(record)).as(file).isEqualTo(expected);
            });
  }

  @Test
  void aListHasAColumnWithTheNextStepOrTheReason() {
    long later = rig.ago(Duration.ofMinutes(-155));
    unknown("soon", PLANNED.withPlan(new Background.Next(Background.Step.RESEND, later), null));
    for (Stall stall : Stall.values()) {
      unknown("k-" + stall.label(), PLANNED.withPlan(null, stall));
    }

    // The rig holds this answer to docs/openapi.yaml, which must know every reason.
    assertThat(rig.get("/api/records").json().get("records")).hasSize(Stall.values().length + 1);
    assertThat(records("list").assertExit(0).out())
        .containsPattern("KEPT +WORKER +SCOPE")
        .containsPattern("resend in 2h3\\dm +- +soon")
        .containsPattern(" credentials_refused +- +k-credentials_refused");
  }

  private static String upstream(String name, String settings) {
    return """
    store: {path: data, encryption_keys: [%s]}
    upstreams: {%s: {url: "http://127.0.0.1:1", %s}}"""
        .formatted("A".repeat(43), name, settings);
  }

  private KeyRecord put(String key, State state, Background background) {
    return rig.put(key, state, plain -> plain.withBackground(background));
  }

  private KeyRecord unknown(String key, Background background) {
    return put(key, rig.doubt(MINUTE, null), background);
  }

  private JsonNode shown(KeyRecord record) {
    return rig.get("/api/records/" + record.id()).json();
  }

  /** Whether the request is kept, the next step, and the reason. */
  private String part(KeyRecord record) {
    JsonNode background = shown(record).get("background");
    return String.join(
        " ",
        background.get("kept").asBoolean() ? "kept" : "gone",
        background.at("/next/step").asString("-"),
        background.at("/reason/code").asString("-"));
  }
}
