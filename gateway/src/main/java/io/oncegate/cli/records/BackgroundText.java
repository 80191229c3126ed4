package io.oncegate.cli.records;

import io.oncegate.telemetry.LogBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Lays out the worker's part of a record for a person. */
final class BackgroundText {
  private BackgroundText() {}

  /** For a column: the next step, or else the code of the reason why there is none. */
  static String inShort(JsonNode record) {
    JsonNode background = record.path("background");
    if (background.hasNonNull("next")) {
      return nextStep(record);
    }
    return LogBuffer.printable(background.at("/reason/code").asString("-"));
  }

  /** Labels with their values. */
  static List<List<String>> rows(JsonNode record) {
    JsonNode background = record.path("background");
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("request", background.path("kept").asBoolean(false) ? "kept" : "not kept"));
    rows.add(List.of("resends", text(background, "/resends")));
    rows.add(List.of("lookups", text(background, "/lookups")));
    if (background.hasNonNull("next")) {
      rows.add(List.of("next", nextStep(record) + " (" + text(background, "/next/at") + ")"));
    }
    if (background.hasNonNull("reason")) {
      rows.add(
          List.of(
              "reason",
              text(background, "/reason/code") + ": " + text(background, "/reason/text")));
    }
    return rows;
  }

  /** Counts from the store's time, which this machine's clock need not match. */
  private static String nextStep(JsonNode record) {
    Instant now =
        Instant.parse(text(record, "/unknown_since"))
            .plusSeconds(record.path("age_seconds").asLong(0));
    long seconds =
        Duration.between(now, Instant.parse(text(record, "/background/next/at"))).toSeconds();
    return text(record, "/background/next/step")
        + (seconds > 0 ? " in " + RecordText.age(seconds) : " due");
  }

  private static String text(JsonNode owner, String pointer) {
    return LogBuffer.printable(owner.at(pointer).asString(""));
  }
}
