package io.oncegate.core.record;

/** What a store can hold under an id. */
public sealed interface Stored permits KeyRecord, Pointer, Note {
  RecordId id();

  /** New with each write; from 1 to {@link KeyRecord#MAX_REVISION}. */
  long revision();

  default State.Index index() {
    return State.Index.EXPIRY;
  }

  /** The time under which a store files it in its {@link #index}. */
  long dueAt();

  /** Whether every write of it must be durable: see {@link ConditionalWrite#mustBeDurable}. */
  default boolean mustBeDurable() {
    return true;
  }
}
