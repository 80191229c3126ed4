package io.oncegate.core.record;

/** A change beside a record, which a store makes if and only if it makes the record's write. */
public sealed interface SideWrite {

  /** Stores the record's request, in place of any earlier one. It never expires. */
  record Keep(KeptRequest request) implements SideWrite {}

  /** Removes the record's kept request, if it has one. */
  record Discard() implements SideWrite {}

  /**
   * Puts the record on the agenda, in place of any earlier entry.
   *
   * @param dueAt when a worker is to look at it
   * @param backlogFrom since when it has been the worker's to settle, or 0 if it is not
   */
  record Schedule(String upstream, long dueAt, long backlogFrom) implements SideWrite {}

  /** Takes the record off the agenda, if it is there. */
  record Unschedule(String upstream) implements SideWrite {}

  /** Puts an event in its receiver's outbox, due at once. */
  record Owe(Event event) implements SideWrite {}
}
