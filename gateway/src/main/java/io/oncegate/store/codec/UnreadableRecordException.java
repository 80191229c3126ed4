package io.oncegate.store.codec;

import io.oncegate.core.record.RecordId;

/** A record is there but cannot be read. It must never be taken for absent. */
public final class UnreadableRecordException extends Exception {
  private static final long serialVersionUID = 1;

  /** Why it cannot be read. */
  enum Defect {
    DAMAGED,
    NEWER,
    LOCKED
  }

  private final Defect fault;

  UnreadableRecordException(RecordId id, String reason, Defect fault) {
    super("Record " + id + " " + reason);
    this.fault = fault;
  }

  static UnreadableRecordException newer(RecordId id) {
    return new UnreadableRecordException(
        id,
        "is in a format that this version of Oncegate does not know. Upgrade this instance.",
        Defect.NEWER);
  }

  static UnreadableRecordException damaged(RecordId id) {
    return new UnreadableRecordException(
        id,
        "is damaged, or was not written by Oncegate for this key. An operator must ask the provider, and then resolve or release it.",
        Defect.DAMAGED);
  }

  Defect fault() {
    return fault;
  }

  /** Whether its checksum fails, so that no instance can be relying on it. */
  public boolean isDamaged() {
    return fault == Defect.DAMAGED;
  }
}
