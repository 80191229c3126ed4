package io.oncegate.store.codec;

import io.oncegate.core.record.RecordId;

/** A record is there but cannot be read. It must never be taken for absent. */
public final class UnreadableRecordException extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean damaged;

  UnreadableRecordException(RecordId id, String reason) {
    this(id, reason, false);
  }

  private UnreadableRecordException(RecordId id, String reason, boolean damaged) {
    super("Record " + id + " " + reason);
    this.damaged = damaged;
  }

  static UnreadableRecordException damaged(RecordId id) {
    return new UnreadableRecordException(
        id,
        "is damaged, or was not written by Oncegate for this key. An operator must ask the provider, and then resolve or release it.",
        true);
  }

  /** Whether its checksum fails, so that no instance can be relying on it. */
  public boolean isDamaged() {
    return damaged;
  }
}
