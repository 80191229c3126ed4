package io.oncegate.loadtest.chaos.workload;

/** The state of one action in one round. Its round's lock guards it. */
public final class QueuedJob {
  /** How a job ended. */
  public enum End {
    OPEN,
    ANSWERED,
    /** The gateway kept saying that the outcome is unknown, and the caller set the job aside. */
    HELD,
    /** Its only try brought no final answer. */
    GIVEN_UP
  }

  final Round round;
  public final PlannedAction action;
  final int index;
  public volatile End end = End.OPEN;
  public int failures;
  CallerHabit habit = CallerHabit.RETRIES;
  int unknowns;
  public long admittedAtMillis;
  public long endedAtMillis;

  QueuedJob(Round round, PlannedAction action, int index) {
    this.round = round;
    this.action = action;
    this.index = index;
  }

  public boolean isDeliveredTwice() {
    return round.isDeliveredTwice(this);
  }
}
