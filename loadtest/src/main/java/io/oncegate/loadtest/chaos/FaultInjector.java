package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import io.oncegate.loadtest.chaos.workload.Round;
import io.oncegate.loadtest.support.EnumNames;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** The driver of a round under a schedule of faults. Each fault gets an equal batch of jobs. */
final class FaultInjector {
  /**
   * A fault that was carried out, and its batch.
   *
   * @param endMillis when what it broke was running again
   */
  record Injection(
      SystemFault fault, long atMillis, CompletableFuture<Long> endMillis, List<QueuedJob> batch) {}

  /** A fault waits for this part of its batch to end, so that it finds traffic in full flow. */
  private static final int LEAD_IN_DIVISOR = 4;

  private FaultInjector() {}

  /** Returns when every job has ended or the round is stuck, with everything running again. */
  static List<Injection> run(
      SystemUnderTest system,
      Round round,
      List<SystemFault.Planned> schedule,
      ProgressLog progress) {
    List<Injection> injections = new ArrayList<>();
    Map<SystemFault.Component, CompletableFuture<Long>> underWay =
        new EnumMap<>(SystemFault.Component.class);
    long jobs = round.jobs().size();
    boolean moving = true;
    for (int i = 0; moving && i < schedule.size(); i++) {
      SystemFault.Planned planned = schedule.get(i);
      Optional<SystemFault> adapted = system.adapt(planned.fault());
      if (adapted.isEmpty()) {
        continue;
      }
      SystemFault fault = adapted.get();
      underWay.getOrDefault(fault.component(), CompletableFuture.completedFuture(0L)).join();
      int from = (int) (jobs * i / schedule.size());
      int to = (int) (jobs * (i + 1) / schedule.size());
      round.release(to);
      moving = round.awaitEnded(from, to, (to - from) / LEAD_IN_DIVISOR);
      if (moving) {
        long atMillis = System.currentTimeMillis();
        CompletableFuture<Long> end =
            CompletableFuture.runAsync(
                    () -> system.inject(fault, planned.target()), task -> new Thread(task).start())
                .thenApply(done -> System.currentTimeMillis());
        injections.add(new Injection(fault, atMillis, end, round.jobs().subList(from, to)));
        underWay.put(fault.component(), end);
        progress.say(
            "fault %d of %d: %s; %s"
                .formatted(i + 1, schedule.size(), EnumNames.words(fault), round.progress()));
      }
    }
    underWay.values().forEach(CompletableFuture::join);
    if (!moving || !round.finish()) {
      progress.say("stuck: no job has ended for " + Timings.STALL_SECONDS + " s");
    }
    return injections;
  }
}
