package io.oncegate.loadtest.chaos.workload;

import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.support.Sleep;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * One pass of the queue over a list of actions, each retried until it is answered or held, unless
 * its caller gives up.
 */
public final class Round {
  /** Bounds the retries during an outage. */
  private static final int MAX_OPEN_JOBS = 200;

  private static final int UNKNOWNS_BEFORE_HOLDING = 3;
  private static final long BACKOFF_STEP_MILLIS = 150;
  private static final long MAX_BACKOFF_MILLIS = 750;
  private static final long POLL_MILLIS = 5;

  private final JobQueue queue;
  private final String account;
  private final AnswerLog answers;
  private final Predicate<PlannedAction> deliveredTwice;
  private final List<QueuedJob> jobs;
  private final Map<String, OnlyTry> onlyTries = new HashMap<>();
  private Set<PlannedAction> givenUpOnUnknown = Set.of();
  private int released;
  private int admitted;
  private int ended;
  private int held;
  private long lastEndNanos = System.nanoTime();

  public Round(
      JobQueue queue,
      String account,
      List<PlannedAction> actions,
      AnswerLog answers,
      Predicate<PlannedAction> deliveredTwice) {
    this.queue = queue;
    this.account = account;
    this.answers = answers;
    this.deliveredTwice = deliveredTwice;
    this.jobs =
        IntStream.range(0, actions.size())
            .mapToObj(i -> new QueuedJob(this, actions.get(i), i))
            .toList();
  }

  String account() {
    return account;
  }

  public List<QueuedJob> jobs() {
    return jobs;
  }

  /** Sets these jobs aside at their first unknown outcome, though a retry might settle it. */
  public synchronized void giveUpOnUnknown(Set<PlannedAction> actions) {
    givenUpOnUnknown = Set.copyOf(actions);
  }

  /** Makes about so many callers in a hundred try only once. Call it before the first release. */
  public synchronized void giveUpAfterOneTry(int percent) {
    jobs.forEach(job -> job.habit = CallerHabit.draw(job.action, percent));
  }

  /** By reference. */
  public synchronized Map<String, OnlyTry> onlyTries() {
    return Map.copyOf(onlyTries);
  }

  boolean isDeliveredTwice(QueuedJob job) {
    return job.habit == CallerHabit.RETRIES && deliveredTwice.test(job.action);
  }

  /** Lets the first {@code count} jobs into the queue. */
  public synchronized void release(int count) {
    released = count;
    lastEndNanos = System.nanoTime();
    admit();
  }

  /** Runs all the jobs. False if the round got stuck. */
  public boolean finish() {
    release(jobs.size());
    return awaitEnded(0, jobs.size(), jobs.size());
  }

  /** Waits for {@code count} jobs in a range to end. False if the round got stuck first. */
  public boolean awaitEnded(int from, int to, int count) {
    while (endedIn(from, to) < count) {
      if (isStuck()) {
        return false;
      }
      Sleep.millis(POLL_MILLIS);
    }
    return true;
  }

  /** Notes a reply, and says whether the job needs another try. */
  synchronized boolean onReply(QueuedJob job, CallerReply reply) {
    answers.add(job.action.reference(), reply);
    if (job.end != QueuedJob.End.OPEN) {
      return false;
    }
    if (reply.isFinal()) {
      end(job, QueuedJob.End.ANSWERED);
    } else if (reply.isUnknown() ? givesUp(job) : outlastsItsCaller(job, reply)) {
      held++;
      end(job, QueuedJob.End.HELD);
    }
    return job.end == QueuedJob.End.OPEN;
  }

  synchronized void onOnlyTry(QueuedJob job, OnlyTry only) {
    answers.add(job.action.reference(), only.reply());
    onlyTries.put(job.action.reference(), only);
    end(job, only.reply().isFinal() ? QueuedJob.End.ANSWERED : QueuedJob.End.GIVEN_UP);
  }

  private boolean givesUp(QueuedJob job) {
    return givenUpOnUnknown.contains(job.action)
        || (job.action.provider().holds() && ++job.unknowns == UNKNOWNS_BEFORE_HOLDING);
  }

  /** The gateway's back-off between resends grows, until no caller waits long enough to be told. */
  private boolean outlastsItsCaller(QueuedJob job, CallerReply reply) {
    return reply.status() == 0
        && givenUpOnUnknown.contains(job.action)
        && job.failures >= UNKNOWNS_BEFORE_HOLDING;
  }

  synchronized void retry(QueuedJob job) {
    queue.addLater(job, Math.min(MAX_BACKOFF_MILLIS, BACKOFF_STEP_MILLIS * ++job.failures));
  }

  public synchronized String progress() {
    return "%,d of %,d jobs ended, %,d held".formatted(ended, jobs.size(), held);
  }

  private synchronized long endedIn(int from, int to) {
    return to - from == jobs.size()
        ? ended
        : jobs.subList(from, to).stream().filter(job -> job.end != QueuedJob.End.OPEN).count();
  }

  private synchronized boolean isStuck() {
    return System.nanoTime() - lastEndNanos > TimeUnit.SECONDS.toNanos(Timings.STALL_SECONDS);
  }

  private void end(QueuedJob job, QueuedJob.End end) {
    job.endedAtMillis = System.currentTimeMillis();
    job.end = end;
    ended++;
    lastEndNanos = System.nanoTime();
    admit();
  }

  private void admit() {
    while (admitted < released && admitted - ended < MAX_OPEN_JOBS) {
      QueuedJob job = jobs.get(admitted++);
      job.admittedAtMillis = System.currentTimeMillis();
      queue.add(job);
      if (isDeliveredTwice(job)) {
        queue.add(job);
      }
    }
  }
}
