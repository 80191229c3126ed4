package io.oncegate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import io.oncegate.admin.http.AdminProblem;
import io.oncegate.core.decision.Recovery;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.record.HistoryEntry;
import io.oncegate.core.record.State;
import io.oncegate.spi.TelemetryListener;
import io.oncegate.telemetry.Telemetry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The pages that describe the admin listener say what it does. */
class DocumentsTest extends RigTest {
  @Test
  void theOpenApiDocumentHasExactlyTheRoutersRoutes() {
    List<String> described = new ArrayList<>();
    OpenApi.DOCUMENT
        .get("paths")
        .forEachEntry(
            (path, item) ->
                item.propertyNames()
                    .forEach(
                        method -> described.add(method.toUpperCase(Locale.ROOT) + " " + path)));

    assertThat(described).containsExactlyInAnyOrderElementsOf(rig.server.routes());
  }

  @Test
  void theOpenApiDocumentHasEveryValueOfEachEnumeration() {
    assertEnumerates("Problem/properties/code", AdminProblem.values());
    assertEnumerates("Record/properties/state", State.Kind.values());
    assertEnumerates("Step/properties/event", HistoryEntry.Type.values());
    assertEnumerates(
        "Stats/properties/upstreams/items/properties/breaker",
        TelemetryListener.BreakerState.values());
  }

  @Test
  void theManualHasEveryRouteAndError() {
    String manual = page("admin.md");

    rig.server.routes().forEach(route -> assertThat(manual).contains("`" + route + "`"));
    for (AdminProblem problem : AdminProblem.values()) {
      assertThat(manual)
          .contains("| %d | `%s` |".formatted(problem.response("").status(), label(problem)));
    }
  }

  @Test
  void theMonitoringPageHasExactlyTheMetricsWithTheirTypesAndLabels() {
    Telemetry telemetry = rig.telemetry;
    telemetry.watch(() -> 0, () -> 0);
    telemetry.watchEvents(rig.backend).onServing("app");
    telemetry
        .listener()
        .onServed(
            new TelemetryListener.Served("bank", "r", "GET", "/", 200, "x", false, null, null, 1));
    telemetry.listener().onObserved("bank", "r", TelemetryListener.Finding.FIRST);
    telemetry.listener().onAttempt("bank", new Outcome.Lost("reset"), 1);
    await().until(() -> rig.metric("oncegate_unknown_records{upstream=\"bank\"}") != null);
    String scrape = rig.get("/metrics").text();

    List<String> rows =
        Pattern.compile("# TYPE (oncegate_\\w+) (\\w+)\n(.*)")
            .matcher(scrape)
            .results()
            .map(
                family ->
                    "| `%s` | %s | %s |"
                        .formatted(family.group(1), family.group(2), labels(family.group(3)))
                        .replace("  ", " "))
            .toList();

    assertThat(
            Pattern.compile("(?m)^\\| `oncegate_([^|]*\\|){3}")
                .matcher(page("monitoring.md"))
                .results()
                .map(row -> row.group()))
        .containsExactlyInAnyOrderElementsOf(rows);
    Stream.of(
            Recovery.values(),
            TelemetryListener.Finding.values(),
            TelemetryListener.BreakerState.values())
        .flatMap(Stream::of)
        .forEach(value -> assertThat(page("monitoring.md")).contains("`" + label(value) + "`"));
  }

  @Test
  void theRunbookNamesOnlyMetricsThatExist() {
    Pattern.compile("oncegate_\\w+")
        .matcher(page("runbook.md"))
        .results()
        .forEach(name -> assertThat(page("monitoring.md")).contains("| `" + name.group() + "` |"));
  }

  private static String labels(String sample) {
    return Pattern.compile("(\\w+)=\"")
        .matcher(sample)
        .results()
        .map(label -> "`" + label.group(1) + "`")
        .filter(label -> !label.equals("`le`"))
        .collect(Collectors.joining(", "));
  }

  private static void assertEnumerates(String schema, Enum<?>[] constants) {
    assertThat(OpenApi.DOCUMENT.at("/components/schemas/" + schema + "/enum"))
        .extracting(value -> value.asString())
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(constants).map(DocumentsTest::label).toList());
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static String page(String name) {
    return contentOf(Path.of("../docs", name).toFile(), UTF_8);
  }
}
