package io.oncegate.delivery;

import io.oncegate.core.record.Event;
import io.oncegate.spi.DeliveryListener;
import io.oncegate.spi.DeliveryListener.PostResult;
import io.oncegate.spi.Loop;
import io.oncegate.spi.ReceiverClient;
import io.oncegate.store.queue.Outbox;
import io.oncegate.store.queue.Outbox.OwedEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes one queue's due events and posts them. It takes only as many as it can post at once, so
 * none waits here while its lease runs. A failed call to the store needs no handling: the lease
 * ends, and the event is taken again. One loop owns it.
 */
final class QueueSender {
  static final long LEASE_MILLIS = 2 * ReceiverClient.TIMEOUT_MILLIS;

  /** After days without a gateway, a receiver that starts a little later still gets its events. */
  static final long NO_GIVING_UP_MILLIS = Duration.ofMinutes(10).toMillis();

  private static final long IDLE_POLL_MILLIS = 250;

  /** Lets events gather, so that a steady stream is not taken one by one. */
  private static final long BUSY_POLL_MILLIS = 10;

  private static final int MAX_STORE_WRITES = 4 * Throttle.MAX_POSTS;

  /**
   * What the senders of one gateway share.
   *
   * @param mayUseStore false until the store is known to be the right one
   */
  record Context(
      Loop loop, Outbox outbox, BooleanSupplier mayUseStore, DeliveryListener listener) {}

  private final String queue;
  private final Context context;
  private final Function<Event, List<ReceiverLink>> addressees;
  private final DeliveryReports reports;
  private final Throttle throttle = new Throttle();
  private final Set<Post> posts = new HashSet<>();
  private final long startNanos;
  private int storeWrites;
  private boolean taking;
  private boolean resting;
  private boolean stopped;

  /** Set while the queue is paused and events that are too old are being cleared from its head. */
  private @Nullable PostFailure sweepingAfter;

  QueueSender(String queue, Context context, Function<Event, List<ReceiverLink>> addressees) {
    this.queue = queue;
    this.context = context;
    this.addressees = addressees;
    this.reports = new DeliveryReports(queue, context.loop(), context.listener());
    this.startNanos = context.loop().nanoTime();
    context.loop().execute(this::takeMore);
  }

  /** Takes nothing more. Posts that are under way end as usual. */
  void stop() {
    stopped = true;
  }

  /** Makes the events whose posts are under way due at once, for another instance. */
  void abandonPosts() {
    posts.forEach(post -> putBack(post.owed));
    posts.clear();
  }

  boolean isIdle() {
    return !taking && posts.isEmpty() && storeWrites == 0;
  }

  private void takeMore() {
    if (stopped || taking || resting || storeWrites >= MAX_STORE_WRITES) {
      return;
    }
    int limit = sweepingAfter != null ? Throttle.MAX_POSTS : throttle.room(posts.size(), now());
    if (limit <= 0 || !context.mayUseStore().getAsBoolean()) {
      // Otherwise the end of a post calls again.
      if (posts.isEmpty() || throttle.isPaused()) {
        rest(idleMillis());
      }
      return;
    }
    taking = true;
    PostFailure sweep = sweepingAfter;
    CompletableFuture<?> unused =
        context
            .outbox()
            .take(queue, limit, LEASE_MILLIS)
            .exceptionally(failure -> List.of())
            .thenAcceptAsync(taken -> onTaken(taken, limit, sweep), context.loop()::execute);
  }

  private void onTaken(List<OwedEvent> taken, int limit, @Nullable PostFailure sweep) {
    taking = false;
    if (stopped) {
      taken.forEach(this::putBack);
      return;
    }
    if (sweep != null) {
      sweep(taken, sweep);
      takeMore();
      return;
    }
    boolean progress = false;
    for (OwedEvent owed : taken) {
      progress |= send(owed);
    }
    if (progress && taken.size() >= limit) {
      takeMore();
    } else {
      rest(progress ? BUSY_POLL_MILLIS : idleMillis());
    }
  }

  /** Probes are too rare to reach each event of a dead receiver, whose queue would only grow. */
  private void sweep(List<OwedEvent> taken, PostFailure failure) {
    boolean goesOn = !taken.isEmpty();
    for (OwedEvent owed : taken) {
      if (throttle.isPaused() && isTooOld(owed)) {
        giveUp(owed, failure.cause());
      } else {
        putBack(owed);
        goesOn = false;
      }
    }
    sweepingAfter = goesOn ? failure : null;
  }

  /** False if the event could only be put off. */
  private boolean send(OwedEvent owed) {
    Event event = owed.event();
    if (event == null) {
      return setAside(
          owed,
          PostResult.UNREADABLE,
          "it cannot be decrypted or read; if a key has left store.encryption_keys, put it back");
    }
    List<ReceiverLink> links = addressees.apply(event);
    if (links.isEmpty()) {
      return setAside(
          owed,
          PostResult.UNWANTED,
          "no receiver in this file wants %s of the upstream %s"
              .formatted(event.type().label(), event.record().recordKey().upstream()));
    }
    EventMessage message;
    try {
      message = EventMessage.of(owed.id(), event);
    } catch (RuntimeException e) {
      // One odd record must not stop the queue.
      String cause = "its record cannot be shown (" + e.getClass().getSimpleName() + ")";
      return setAside(owed, PostResult.UNREADABLE, cause);
    }
    new Post(owed).start(message, links);
    return true;
  }

  /** For no longer than after a failure, since another instance may be able to send it. */
  private boolean setAside(OwedEvent owed, PostResult why, String cause) {
    reports.onUnsendable(owed, why, cause);
    return giveUpOrPostpone(owed, cause, Retries.pauseMillis(ageOf(owed)));
  }

  /** True if it was given up. {@code pauseMillis} runs from when it was taken. */
  private boolean giveUpOrPostpone(OwedEvent owed, String cause, long pauseMillis) {
    if (isTooOld(owed)) {
      giveUp(owed, cause);
      return true;
    }
    track(context.outbox().postpone(owed, owed.takenAt() + pauseMillis));
    return false;
  }

  /** Reports first, since a removal whose reply is lost may have landed. */
  private void giveUp(OwedEvent owed, String cause) {
    reports.onGivenUp(owed, cause);
    track(context.outbox().remove(owed));
  }

  private void putBack(OwedEvent owed) {
    track(context.outbox().postpone(owed, owed.at()));
  }

  private boolean isTooOld(OwedEvent owed) {
    return ageOf(owed) >= Retries.GIVE_UP_MILLIS && now() >= NO_GIVING_UP_MILLIS;
  }

  private static long ageOf(OwedEvent owed) {
    return owed.takenAt() - owed.at();
  }

  private void track(CompletableFuture<Void> write) {
    storeWrites++;
    CompletableFuture<?> unused =
        write.whenCompleteAsync(
            (done, failure) -> {
              storeWrites--;
              takeMore();
            },
            context.loop()::execute);
  }

  /** In step with others, an instance that cannot send an event could be first to it every time. */
  private static long idleMillis() {
    return ThreadLocalRandom.current().nextLong(IDLE_POLL_MILLIS / 2, IDLE_POLL_MILLIS);
  }

  private void rest(long millis) {
    resting = true;
    context
        .loop()
        .schedule(
            millis,
            () -> {
              resting = false;
              takeMore();
            });
  }

  /** Milliseconds since this sender began. */
  private long now() {
    return TimeUnit.NANOSECONDS.toMillis(context.loop().nanoTime() - startNanos);
  }

  /** One try of one event. An orphaned queue's event may have several receivers, and needs all. */
  private final class Post {
    private final OwedEvent owed;
    private final long begunAt = now();
    private int unanswered;
    private @Nullable PostFailure failure;

    Post(OwedEvent owed) {
      this.owed = owed;
    }

    void start(EventMessage message, List<ReceiverLink> links) {
      posts.add(this);
      throttle.onPost(begunAt);
      unanswered = links.size();
      for (ReceiverLink link : links) {
        link.client()
            .post(
                message.signedFor(link.receiver(), Instant.now()),
                outcome ->
                    onOutcome(link, PostFailure.of(outcome, owed.takenAt() + now() - begunAt)));
      }
    }

    private void onOutcome(ReceiverLink link, @Nullable PostFailure latest) {
      if (!posts.contains(this)) {
        return;
      }
      reports.onPosted(owed, link.receiver(), latest);
      if (failure == null
          || (latest != null && latest.retryAfterMillis() > failure.retryAfterMillis())) {
        failure = latest;
      }
      if (--unanswered == 0) {
        posts.remove(this);
        finish();
        takeMore();
      }
    }

    private void finish() {
      PostFailure failed = failure;
      if (failed == null) {
        throttle.onAnswer();
        track(context.outbox().remove(owed));
        return;
      }
      long pause = Math.max(Retries.pauseMillis(ageOf(owed)), failed.retryAfterMillis());
      if (failed.kind() == PostFailure.FailureKind.REFUSED) {
        // No longer than its age, so that a short outage is soon made up for.
        pause = Math.max(pause, Math.min(ageOf(owed), throttle.onRefusal(now())));
      } else {
        throttle.onFailure(owed.id(), failed, now());
      }
      if (giveUpOrPostpone(owed, failed.cause(), now() - begunAt + pause) && throttle.isPaused()) {
        sweepingAfter = failed;
      }
    }
  }
}
