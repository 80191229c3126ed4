package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.provider.ProviderKind;
import io.oncegate.loadtest.chaos.provider.ProviderLedger;
import io.oncegate.loadtest.chaos.provider.RequestFault;
import io.oncegate.loadtest.chaos.receiver.ReceiverBooks;
import io.oncegate.loadtest.chaos.workload.OnlyTry;
import io.oncegate.loadtest.chaos.workload.QueuedJob;
import io.oncegate.loadtest.support.EnumNames;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A set of recovery times. */
record RecoveryTimes(int count, long medianMillis, long p99Millis, long maxMillis) {
  static RecoveryTimes of(LongStream millis) {
    long[] sorted = millis.sorted().toArray();
    return sorted.length == 0
        ? new RecoveryTimes(0, 0, 0, 0)
        : new RecoveryTimes(
            sorted.length,
            sorted[sorted.length / 2],
            sorted[sorted.length * 99 / 100],
            sorted[sorted.length - 1]);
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

  /**
   * Until the worker had settled the record of a caller that gave up, by the timestamp of the event
   * that says so: from the end of the caller's try, and from the end of the faults that met the
   * try. Later faults count against both, and a record that was settled before its fault ended has
   * 0.
   */
  static Map<String, RecoveryTimes> untilSettled(
      Map<String, OnlyTry> tries, List<FaultInjector.Injection> injections, ReceiverBooks books) {
    LongStream.Builder fromFault = LongStream.builder();
    LongStream.Builder fromTry = LongStream.builder();
    tries.forEach(
        (reference, only) ->
            books
                .latest(reference)
                .filter(event -> event.workerSteps() > 0 && !event.state().equals("unknown"))
                .ifPresent(
                    event -> {
                      fromFault.add(Math.max(0, event.atMillis() - faultEnd(only, injections)));
                      fromTry.add(Math.max(0, event.atMillis() - only.endedAtMillis()));
                    }));
    return new TreeMap<>(
        Map.of("the_fault_ended", of(fromFault.build()), "the_caller_left", of(fromTry.build())));
  }

  /** A fault of a single request ends with the try. */
  private static long faultEnd(OnlyTry only, List<FaultInjector.Injection> injections) {
    return injections.stream()
        .filter(each -> each.fault().hindersSettling() && each.atMillis() <= only.endedAtMillis())
        .mapToLong(each -> each.endMillis().join())
        .reduce(only.endedAtMillis(), Math::max);
  }

  private static long after(FaultInjector.Injection injection, ProviderLedger ledger) {
    // A provider's throttling is made of request faults.
    RequestFault expected =
        injection.fault() == SystemFault.PROVIDER_THROTTLING ? RequestFault.RATE_LIMITED : null;
    return retried(injection.batch())
        .filter(
            job ->
                ledger.calls(job.action.reference()).stream()
                    .allMatch(c -> c.fault() == null || c.fault() == expected))
        .mapToLong(job -> job.endedAtMillis - injection.atMillis())
        .reduce(0, Math::max);
  }

  private static Stream<QueuedJob> retried(List<QueuedJob> jobs) {
    return jobs.stream().filter(job -> job.failures > 0 && job.end != QueuedJob.End.OPEN);
  }
}
