package io.oncegate.loadtest.chaos.receiver;

import java.time.Instant;
import tools.jackson.databind.JsonNode;

/**
 * What the receiver keeps of an event.
 *
 * @param status that of a completed record's answer, and otherwise 0
 * @param workerSteps the worker's resends and lookups until then
 */
public record BookedEvent(String type, long atMillis, String state, int status, int workerSteps) {
  public static final String UNKNOWN = "record.unknown";
  public static final String SETTLED = "record.settled";
  public static final String COMPLETED = "record.completed";

  static BookedEvent read(JsonNode event) {
    JsonNode record = event.path("data");
    return new BookedEvent(
        event.path("type").asString(""),
        Instant.parse(event.path("timestamp").asString("")).toEpochMilli(),
        record.path("state").asString(""),
        record.path("status").asInt(0),
        record.at("/background/resends").asInt(0) + record.at("/background/lookups").asInt(0));
  }
}
