package io.oncegate.store.redis.loss;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/**
 * What one gateway has seen of one epoch, and so what the store must go on showing. A reply that
 * comes after the next epoch has begun still lands here, where it does no harm.
 */
final class Memory {
  /** An accept is dated before it is written, and perhaps by another server's clock. */
  private static final long SLACK_MICROS = TimeUnit.MINUTES.toMicros(1);

  final Stamp stamp;
  final String stampText;

  /** An accept that is no later than this is an old one, which a backup has brought back. */
  final long sinceMicros;

  private final AtomicLongArray marks;

  Memory(Stamp stamp, long seenMicros, int parts) {
    this.stamp = stamp;
    this.stampText = stamp.text();
    this.sinceMicros = Math.max(stamp.epoch(), seenMicros - SLACK_MICROS);
    this.marks = new AtomicLongArray(parts);
  }

  long mark(int part) {
    return marks.get(part);
  }

  long[] marks() {
    return IntStream.range(0, marks.length()).mapToLong(marks::get).toArray();
  }

  void confirm(int part, long mark) {
    marks.accumulateAndGet(part, mark, Math::max);
  }
}
