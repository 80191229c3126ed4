package io.oncegate.delivery;

import static java.util.stream.Collectors.toSet;

import io.oncegate.core.policy.Subscription;
import io.oncegate.core.record.Event;
import io.oncegate.core.record.State;
import io.oncegate.notify.Receiver;
import io.oncegate.store.queue.Outbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a sender for each queue that this instance serves: those of its receivers, and orphans. An
 * orphan has events and no instance that lists its receiver, as after a change of {@code url}. Its
 * events go to every present receiver that wants them. One loop owns it.
 */
final class Queues {
  private static final Logger LOG = LoggerFactory.getLogger(Queues.class);

  static final int MAX_ORPHANS = 8;
  static final long ROUND_MILLIS = Duration.ofMinutes(1).toMillis();

  /** Marks also expire while the store or every instance is down, and must get time to return. */
  private static final long UNMARKED_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final QueueSender.Context context;
  private final @Nullable QueueMarks marks;
  private final Map<String, QueueSender> senders = new HashMap<>();
  private final Map<String, Long> unmarkedSinceNanos = new HashMap<>();

  /** Stopped, and perhaps still posting. */
  private final List<QueueSender> retired = new ArrayList<>();

  private Map<String, ReceiverLink> links = Map.of();
  private Map<String, String> upstreams = Map.of();
  private boolean stopped;

  /** {@code marks} is null for a store that is not shared, where nobody else can serve a queue. */
  Queues(QueueSender.Context context, @Nullable QueueMarks marks) {
    this.context = context;
    this.marks = marks;
    context.loop().schedule(ROUND_MILLIS, this::eachRound);
  }

  /**
   * {@code nextLinks} are by their receivers' names. {@code nextUpstreams} has each upstream's
   * name, by that name and by its former ones.
   */
  void apply(Map<String, ReceiverLink> nextLinks, Map<String, String> nextUpstreams) {
    Set<String> before = links.keySet();
    links = nextLinks;
    upstreams = nextUpstreams;
    before.stream().filter(queue -> !links.containsKey(queue)).forEach(this::leave);
    links.keySet().forEach(this::serve);
    survey();
  }

  void stop() {
    stopped = true;
    List.copyOf(senders.keySet()).forEach(this::leave);
  }

  /** After {@link #stop}. */
  void abandonPosts() {
    retired.forEach(QueueSender::abandonPosts);
  }

  /** After {@link #stop}. */
  boolean isIdle() {
    return retired.stream().allMatch(QueueSender::isIdle);
  }

  private void eachRound() {
    retired.removeIf(QueueSender::isIdle);
    survey();
    context.loop().schedule(ROUND_MILLIS, this::eachRound);
  }

  private void survey() {
    if (stopped || !context.mayUseStore().getAsBoolean()) {
      return;
    }
    if (marks != null) {
      links.keySet().forEach(marks::renew);
    }
    CompletableFuture<?> unused =
        context
            .outbox()
            .count()
            .whenCompleteAsync(
                (counts, failure) -> {
                  if (failure == null) {
                    onCounted(counts);
                  } else {
                    unmarkedSinceNanos.clear();
                  }
                },
                context.loop()::execute);
  }

  private void onCounted(Map<String, Outbox.OutboxCounts> counts) {
    Set<String> foreign =
        counts.entrySet().stream()
            .filter(count -> count.getValue().owed() > 0 && !links.containsKey(count.getKey()))
            .map(Map.Entry::getKey)
            .collect(toSet());
    unmarkedSinceNanos.keySet().retainAll(foreign);
    orphans().stream().filter(queue -> !foreign.contains(queue)).forEach(this::leave);
    for (String queue : foreign) {
      if (marks == null) {
        adopt(queue);
      } else {
        CompletableFuture<?> unused =
            marks
                .mayBeMarked(queue)
                .thenAcceptAsync(marked -> onMarkRead(queue, marked), context.loop()::execute);
      }
    }
  }

  private void onMarkRead(String queue, boolean marked) {
    if (links.containsKey(queue)) {
      return;
    }
    long now = context.loop().nanoTime();
    if (marked) {
      unmarkedSinceNanos.remove(queue);
      leave(queue);
    } else if (now - unmarkedSinceNanos.computeIfAbsent(queue, first -> now) >= UNMARKED_NANOS) {
      adopt(queue);
    }
  }

  private void adopt(String queue) {
    if (!stopped && !senders.containsKey(queue) && orphans().size() < MAX_ORPHANS) {
      LOG.warn(
          "No instance lists receiver {} any more; its events go to the receivers that want them",
          queue);
      serve(queue);
    }
  }

  private List<String> orphans() {
    return senders.keySet().stream().filter(queue -> !links.containsKey(queue)).toList();
  }

  private void serve(String queue) {
    senders.computeIfAbsent(
        queue, name -> new QueueSender(name, context, event -> addressees(name, event)));
  }

  private void leave(String queue) {
    QueueSender sender = senders.remove(queue);
    if (sender != null) {
      sender.stop();
      retired.add(sender);
    }
  }

  private List<ReceiverLink> addressees(String queue, Event event) {
    String upstream = upstreams.get(event.record().recordKey().upstream());
    ReceiverLink own = links.get(queue);
    if (upstream == null) {
      // It may be another file's, where the same URL on loopback leads to another application.
      return own != null && marks == null ? List.of(own) : List.of();
    }
    if (own != null) {
      return List.of(own);
    }
    return links.values().stream().filter(link -> wants(link.receiver(), upstream, event)).toList();
  }

  private static boolean wants(Receiver receiver, String upstream, Event event) {
    Subscription subscription = receiver.subscription();
    boolean isEarly =
        event.record().state() instanceof State.Unknown unknown
            && event.at() < unknown.unknownFrom() + subscription.afterMillis();
    return receiver.hearsOf(upstream) && subscription.types().contains(event.type()) && !isEarly;
  }
}
