package io.oncegate.core.record;

import io.oncegate.core.message.EventType;
import java.util.Locale;

/**
 * Something that one receiver is to be told. It is stored by the write that causes it.
 *
 * @param receiver see {@code Subscription}
 * @param at its timestamp, which is later than that of the record's earlier events
 * @param record as that write left it, with every body empty
 */
public record Event(String receiver, EventType type, long at, KeyRecord record) {

  /** The {@code webhook-id}. Every write has a new revision, so no two events share one. */
  public String id() {
    return "evt_%s%012x_%s"
        .formatted(record.id(), record.revision(), type.name().toLowerCase(Locale.ROOT));
  }
}
