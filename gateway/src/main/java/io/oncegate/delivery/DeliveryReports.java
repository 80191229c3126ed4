package io.oncegate.delivery;

import io.oncegate.notify.Receiver;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.spi.DeliveryListener.PostResult;
import io.oncegate.spi.Loop;
import io.oncegate.store.queue.Outbox.OwedEvent;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Counts and logs what becomes of one queue's events. Each kind of failure is logged once a minute
 * at most, and every event that is given up is.
 */
final class DeliveryReports {
  private static final Logger LOG = LoggerFactory.getLogger(DeliveryReports.class);
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final String queue;
  private final Loop loop;
  private final DeliveryListener listener;
  private final Map<PostResult, Long> loggedAtNanos = new EnumMap<>(PostResult.class);
  private boolean saidToFail;

  DeliveryReports(String queue, Loop loop, DeliveryListener listener) {
    this.queue = queue;
    this.loop = loop;
    this.listener = listener;
    listener.onServing(queue);
  }

  void onPosted(OwedEvent owed, Receiver receiver, @Nullable PostFailure failure) {
    if (failure == null) {
      listener.onTry(receiver.name(), PostResult.DELIVERED);
      if (saidToFail) {
        saidToFail = false;
        LOG.info("Receiver {} has accepted an event again", receiver);
      }
      return;
    }
    PostResult result = failure.wasAnswered() ? PostResult.REFUSED : PostResult.UNANSWERED;
    listener.onTry(receiver.name(), result);
    if (mayLog(result)) {
      saidToFail = true;
      LOG.warn("Receiver {} did not accept event {}: {}", receiver, owed.id(), failure.cause());
    }
  }

  void onUnsendable(OwedEvent owed, PostResult why, String cause) {
    listener.onTry(queue, why);
    if (mayLog(why)) {
      LOG.warn("Event {} for receiver {} cannot be sent: {}", owed.id(), queue, cause);
    }
  }

  void onGivenUp(OwedEvent owed, String cause) {
    listener.onGivenUp(queue);
    LOG.error(
        "Gave up event {} of record {} for receiver {} after three days: {}",
        owed.id(),
        owed.recordId(),
        queue,
        cause);
  }

  private boolean mayLog(PostResult result) {
    long now = loop.nanoTime();
    Long last = loggedAtNanos.get(result);
    if (last != null && now - last < QUIET_NANOS) {
      return false;
    }
    loggedAtNanos.put(result, now);
    return true;
  }
}
