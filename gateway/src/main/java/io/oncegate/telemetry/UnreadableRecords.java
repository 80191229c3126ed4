package io.oncegate.telemetry;

import io.prometheus.client.Counter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts each read of an unreadable record, and logs a few: a lost key makes thousands of them. */
final class UnreadableRecords {
  static final long LOG_INTERVAL_SECONDS = 10;

  private static final Logger LOG = LoggerFactory.getLogger(UnreadableRecords.class);

  private final Counter reads;
  private final LongSupplier nanoClock;
  private final AtomicLong quietUntilNanos;

  UnreadableRecords(MetricFactory factory, LongSupplier nanoClock) {
    this.reads = factory.counter("unreadable_records", "Reads that met an unreadable record.");
    this.nanoClock = nanoClock;
    this.quietUntilNanos = new AtomicLong(nanoClock.getAsLong());
  }

  void add(String cause) {
    reads.inc();
    long now = nanoClock.getAsLong();
    long quietUntil = quietUntilNanos.get();
    if (now - quietUntil >= 0
        && quietUntilNanos.compareAndSet(
            quietUntil, now + TimeUnit.SECONDS.toNanos(LOG_INTERVAL_SECONDS))) {
      LOG.error(
          "An unreadable record (others in the next {} s are only counted): {}",
          LOG_INTERVAL_SECONDS,
          cause);
    }
  }
}
