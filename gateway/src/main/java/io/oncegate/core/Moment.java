package io.oncegate.core;

import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The two things that a decision may not make up for itself.
 *
 * @param now the store's time
 * @param revision for the write that the decision may lead to. It is random rather than counted, so
 *     a record that was deleted and made again never repeats a revision.
 */
public record Moment(long now, long revision) {
  public static Moment at(long now, RandomGenerator random) {
    return new Moment(now, random.nextLong(1, KeyRecord.MAX_REVISION + 1));
  }

  /** Replaces what was read, unless somebody else has written since. */
  Write replace(
      @Nullable KeyRecord read, Subject subject, Origin origin, State state, List<Step> history) {
    KeyRecord next = new KeyRecord(subject, revision, origin, state, history);
    return new Write(
        subject.id(), read == null ? Write.ABSENT : read.revision(), next, Write.ANY_TIME);
  }

  /** Moves a record to a new state, with one more step in its history. */
  Write advance(KeyRecord read, State state, Step step) {
    return replace(
        read, read.subject(), read.origin(), state, KeyRecord.append(read.historyAt(now), step));
  }
}
