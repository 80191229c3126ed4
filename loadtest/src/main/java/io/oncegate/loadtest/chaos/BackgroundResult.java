package io.oncegate.loadtest.chaos;

import io.oncegate.loadtest.chaos.receiver.ReceiverBooks;
import io.oncegate.loadtest.support.EnumNames;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What became of the callers that gave up, and of the events.
 *
 * @param denied how many of those callers heard that their action was not done
 * @param settledAfter how long the worker took to settle their records
 * @param invalidDeliveries those without a valid signature, or that were no event
 * @param outage null unless the receiver had a long one
 */
record BackgroundResult(
    int oneTryCallers,
    int denied,
    Map<String, Integer> findings,
    Map<String, RecoveryTimes> settledAfter,
    ReceiverBooks.DeliveryCounts deliveries,
    int invalidDeliveries,
    @Nullable LongOutage outage) {

  /**
   * The receiver's long outage.
   *
   * @param catchUpMillis from its end until no event was missing, or the wait was given up
   */
  record LongOutage(long millis, long catchUpMillis) {}

  boolean hasViolation() {
    return invalidDeliveries > 0
        || Stream.of(BackgroundFinding.values())
            .filter(BackgroundFinding::isViolation)
            .anyMatch(finding -> findings.getOrDefault(EnumNames.snakeCase(finding), 0) > 0);
  }

  /** A run proves nothing unless some callers were denied and the worker settled some records. */
  boolean wasTooMild() {
    return denied == 0 || settledAfter.values().stream().anyMatch(times -> times.count() == 0);
  }
}
