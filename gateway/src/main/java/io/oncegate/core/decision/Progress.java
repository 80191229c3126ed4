package io.oncegate.core.decision;

import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Problem;

/**
 * What one request has done so far, which bounds what it may still do. It is not stored.
 *
 * @param sends its own attempts
 * @param lookedUp whether a lookup, its own or one that it waited for, has run since its last
 *     attempt
 * @param absentAsOf when its lookup that found the action absent began, or 0
 */
public record Progress(int sends, boolean lookedUp, long absentAsOf) {
  public static final Progress NONE = new Progress(0, false, 0);

  public Progress afterSend() {
    return new Progress(sends + 1, false, 0);
  }

  /** What a lookup showed about one record says nothing about another. */
  public Progress atAnotherRecord() {
    return new Progress(sends, false, 0);
  }

  public Progress afterLookup(long lookupAbsentAsOf) {
    return new Progress(sends, true, lookupAbsentAsOf);
  }

  /**
   * Every answer passes through here. Most problems say "this request was not sent", which is
   * untrue once it has made an attempt: the caller then hears that the outcome is unknown.
   */
  public Answer correctForSends(Answer answer) {
    if (sends == 0 || !(answer instanceof Answer.Failure failure)) {
      return answer;
    }
    return switch (failure.problem().delivery()) {
      case TURNED_AWAY, WAITING -> Answer.of(Problem.OUTCOME_UNKNOWN);
      case NOT_REACHED, ANSWERED, UNKNOWN -> answer;
    };
  }

  /**
   * For the metrics: whether a request that found a record and gets this answer was a duplicate.
   */
  public boolean preventedDuplicate(Answer answer) {
    if (sends > 0 || !(answer instanceof Answer.Failure failure)) {
      return sends == 0;
    }
    return switch (failure.problem().delivery()) {
      case WAITING, ANSWERED, UNKNOWN -> true;
      case TURNED_AWAY, NOT_REACHED -> false;
    };
  }
}
