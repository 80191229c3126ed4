package io.oncegate.delivery;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.oncegate.core.record.Event;
import io.oncegate.simulation.Timeline;
import io.oncegate.store.queue.Outbox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** An outbox and its marks in memory and on virtual time, which a test can put out of reach. */
final class SimulatedOutbox implements Outbox, QueueMarks {
  private record Entry(long dueAt, String id, Event event) {}

  boolean reachable = true;
  boolean decrypts = true;
  int calls;

  private final Timeline time;
  private final Map<String, NavigableSet<Entry>> queues = new HashMap<>();
  private final Map<String, Entry> entries = new HashMap<>();
  private final Map<String, Long> markedUntil = new HashMap<>();

  SimulatedOutbox(Timeline time) {
    this.time = time;
  }

  void owe(Event event) {
    put(new Entry(event.at(), event.id(), event));
  }

  int size() {
    return entries.size();
  }

  @Override
  public CompletableFuture<List<OwedEvent>> take(String receiver, int limit, long leaseMillis) {
    return call(
        () -> {
          List<OwedEvent> taken = new ArrayList<>();
          NavigableSet<Entry> queue = queue(receiver);
          while (taken.size() < limit && !queue.isEmpty() && queue.first().dueAt() <= time.now()) {
            Entry due = queue.first();
            Event event = due.event();
            put(new Entry(time.now() + leaseMillis, due.id(), event));
            taken.add(
                new OwedEvent(
                    receiver,
                    due.id(),
                    event.record().id(),
                    event.at(),
                    time.now(),
                    decrypts ? event : null));
          }
          return taken;
        });
  }

  @Override
  public CompletableFuture<Void> postpone(OwedEvent taken, long dueAt) {
    return call(() -> drop(taken.receiver(), taken.id()))
        .thenAccept(entry -> put(new Entry(dueAt, entry.id(), entry.event())));
  }

  @Override
  public CompletableFuture<Void> remove(OwedEvent taken) {
    return call(() -> drop(taken.receiver(), taken.id())).thenAccept(entry -> {});
  }

  @Override
  public CompletableFuture<Map<String, OutboxCounts>> count() {
    Map<String, OutboxCounts> counts = new HashMap<>();
    queues.forEach(
        (name, queue) -> {
          long age =
              queue.stream().mapToLong(each -> time.now() - each.event().at()).max().orElse(0);
          counts.put(name, new OutboxCounts(queue.size(), age, 0));
        });
    return call(() -> counts);
  }

  @Override
  public void renew(String queue) {
    if (reachable) {
      markedUntil.put(queue, time.now() + LIFE_MILLIS);
    }
  }

  @Override
  public CompletableFuture<Boolean> mayBeMarked(String queue) {
    return completedFuture(!reachable || markedUntil.getOrDefault(queue, 0L) > time.now());
  }

  private <T> CompletableFuture<T> call(Supplier<T> work) {
    calls++;
    return reachable
        ? completedFuture(work.get())
        : CompletableFuture.failedFuture(new IllegalStateException("out of reach"));
  }

  private void put(Entry entry) {
    String receiver = entry.event().receiver();
    drop(receiver, entry.id());
    entries.put(receiver + entry.id(), entry);
    queue(receiver).add(entry);
  }

  private Entry drop(String receiver, String id) {
    Entry entry = entries.remove(receiver + id);
    if (entry != null) {
      queue(receiver).remove(entry);
    }
    return entry;
  }

  private NavigableSet<Entry> queue(String receiver) {
    return queues.computeIfAbsent(
        receiver,
        name -> new TreeSet<>(Comparator.comparingLong(Entry::dueAt).thenComparing(Entry::id)));
  }
}
