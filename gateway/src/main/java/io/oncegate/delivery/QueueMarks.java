package io.oncegate.delivery;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The marks by which instances that share a store show which queues they serve. A queue's age would
 * not tell: that of a dead receiver grows old while it is served. Futures complete on any thread.
 */
interface QueueMarks {
  long LIFE_MILLIS = Duration.ofMinutes(5).toMillis();

  /** Marks the queue for {@link #LIFE_MILLIS}, if the store can be reached. */
  void renew(String queue);

  /** True also if the store cannot say. */
  CompletableFuture<Boolean> mayBeMarked(String queue);
}
