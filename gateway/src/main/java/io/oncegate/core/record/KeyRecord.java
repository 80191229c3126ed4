package io.oncegate.core.record;

import io.oncegate.core.message.Bytes;
import java.util.ArrayList;
import java.util.List;

/**
 * Everything that is stored for one key. A change is made with the {@code with} methods on the
 * record as it was last read, so that it cannot erase what somebody else has added.
 *
 * @param unknownFields what a later release wrote, which every write keeps
 */
public record KeyRecord(
    RecordKey recordKey,
    long revision,
    Generation generation,
    State state,
    List<HistoryEntry> history,
    Bytes unknownFields)
    implements Stored {
  /** Revisions fit 48 bits, so a JSON number holds them exactly. */
  public static final long MAX_REVISION = (1L << 48) - 1;

  /** A longer history loses entries from its middle. */
  public static final int MAX_HISTORY = 32;

  public KeyRecord(
      RecordKey recordKey,
      long revision,
      Generation generation,
      State state,
      List<HistoryEntry> history) {
    this(recordKey, revision, generation, state, history, Bytes.EMPTY);
  }

  @Override
  public RecordId id() {
    return recordKey.id();
  }

  @Override
  public State.Index index() {
    return state.kind().index();
  }

  @Override
  public long dueAt() {
    return state.dueAt();
  }

  @Override
  public boolean mustBeDurable() {
    return state.kind().mustBeDurable();
  }

  /**
   * The record as everyone but its owner must see it: a claim whose lease has run out is an unknown
   * outcome. Nobody has to write that, so it also holds for an owner that has died.
   */
  public KeyRecord asOf(long now) {
    return state instanceof State.InFlight claim && claim.leaseUntil() <= now
        ? withState(claim.afterLease())
            .withEntry(HistoryEntry.of(HistoryEntry.Type.LEASE_EXPIRED, claim.leaseUntil()))
        : this;
  }

  public State stateAt(long now) {
    return asOf(now).state();
  }

  public KeyRecord withState(State next) {
    return new KeyRecord(recordKey, revision, generation, next, history, unknownFields);
  }

  public KeyRecord withGeneration(Generation next) {
    return new KeyRecord(recordKey, revision, next, state, history, unknownFields);
  }

  public KeyRecord withRevision(long next) {
    return new KeyRecord(recordKey, next, generation, state, history, unknownFields);
  }

  public KeyRecord withRecordKey(RecordKey next) {
    return new KeyRecord(next, revision, generation, state, history, unknownFields);
  }

  /** Adds to the history. */
  public KeyRecord withEntry(HistoryEntry entry) {
    List<HistoryEntry> longer = new ArrayList<>(history);
    if (longer.size() >= MAX_HISTORY) {
      longer.remove(MAX_HISTORY / 4);
    }
    longer.add(entry);
    return new KeyRecord(
        recordKey, revision, generation, state, List.copyOf(longer), unknownFields);
  }
}
