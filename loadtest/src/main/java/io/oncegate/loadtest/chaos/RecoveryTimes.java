package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import io.oncegate.loadtest.support.EnumNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A set of recovery times. */
record RecoveryTimes(int count, long medianMillis, long maxMillis) {
  static RecoveryTimes of(LongStream millis) {
    long[] sorted = millis.sorted().toArray();
    return sorted.length == 0
        ? new RecoveryTimes(0, 0, 0)
        : new RecoveryTimes(sorted.length, sorted[sorted.length / 2], sorted[sorted.length - 1]);
  }

  /**
   * From each injection until the last job of its batch that had to be retried has ended. Jobs with
   * a request fault of their own are left out.
   */
  static Map<String, RecoveryTimes> byFault(
      List<FaultInjector.Injection> injections, ProviderLedger ledger) {
    Map<String, RecoveryTimes> times = new LinkedHashMap<>();
    for (SystemFault fault : SystemFault.values()) {
      RecoveryTimes recovery =
          of(
              injections.stream()
                  .filter(injection -> injection.fault() == fault)
                  .mapToLong(injection -> after(injection, ledger)));
      if (recovery.count() > 0) {
        times.put(EnumNames.snakeCase(fault), recovery);
      }
    }
    return times;
  }

  /** From entering the queue to the end, for the jobs that were retried. */
  static Map<String, RecoveryTimes> byProvider(List<QueuedJob> jobs) {
    Map<String, RecoveryTimes> times = new LinkedHashMap<>();
    for (ProviderKind provider :
        jobs.stream().map(job -> job.action.provider()).distinct().sorted().toList()) {
      times.put(
          EnumNames.snakeCase(provider),
          of(
              retried(jobs)
                  .filter(job -> job.action.provider() == provider)
                  .mapToLong(job -> job.endedAtMillis - job.admittedAtMillis)));
    }
    return times;
  }

  private static long after(FaultInjector.Injection injection, ProviderLedger ledger) {
    return retried(injection.batch())
        .filter(
            job -> ledger.calls(job.action.reference()).stream().allMatch(c -> c.fault() == null))
        .mapToLong(job -> job.endedAtMillis - injection.atMillis())
        .reduce(0, Math::max);
  }

  private static Stream<QueuedJob> retried(List<QueuedJob> jobs) {
    return jobs.stream().filter(job -> job.failures > 0 && job.end != QueuedJob.End.OPEN);
  }
}
