package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.workload.AnswerLog;
import io.oncegate.loadtest.chaos.workload.JobQueue;
import io.oncegate.loadtest.chaos.workload.PlannedAction;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import io.oncegate.loadtest.chaos.workload.Round;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rounds of one trial: every answer that they drew, and how each action's last job ended. */
final class TrialJobs {
  final String account;
  final AnswerLog answers = new AnswerLog();
  final Map<String, QueuedJob.End> ends = new HashMap<>();
  private final JobQueue queue;
  private final ProgressLog progress;

  TrialJobs(JobQueue queue, String account, ProgressLog progress) {
    this.queue = queue;
    this.account = account;
    this.progress = progress;
  }

  /** A round that has not begun. Pass it to {@link #noteEnds} afterwards. */
  Round round(List<PlannedAction> actions, Predicate<PlannedAction> deliveredTwice) {
    return new Round(queue, account, actions, answers, deliveredTwice);
  }

  void deliver(String title, List<PlannedAction> actions) {
    finish(title, round(actions, action -> false));
  }

  void finish(String title, Round round) {
    progress.follow(title, round);
    noteEnds(round);
  }

  void noteEnds(Round round) {
    round.jobs().forEach(job -> ends.put(job.action.reference(), job.end));
  }

  boolean isHeld(PlannedAction action) {
    return ends.get(action.reference()) == QueuedJob.End.HELD;
  }

  boolean isStuck() {
    return ends.containsValue(QueuedJob.End.OPEN);
  }
}
