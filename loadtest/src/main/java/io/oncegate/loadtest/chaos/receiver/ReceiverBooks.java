package io.oncegate.loadtest.chaos.receiver;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** What an application knows from the events about one account, and from nothing else. */
public final class ReceiverBooks {
  /**
   * The deliveries so far.
   *
   * @param repeats of an id that was already booked
   * @param outOfOrder events that came after a later one about the same record
   */
  public record DeliveryCounts(Map<String, Integer> events, int repeats, int outOfOrder) {}

  private final Map<String, BookedEvent> byId = new HashMap<>();
  private final Map<String, List<BookedEvent>> byReference = new HashMap<>();
  private final Map<String, Integer> types = new TreeMap<>();
  private final Set<String> inconsistent = new HashSet<>();
  private int repeats;
  private int outOfOrder;

  public synchronized void add(String id, String reference, BookedEvent event) {
    List<BookedEvent> earlier = byReference.computeIfAbsent(reference, any -> new ArrayList<>(1));
    boolean repeat = byId.putIfAbsent(id, event) != null;
    if (repeat != earlier.contains(event)) {
      inconsistent.add(reference);
    }
    if (repeat) {
      repeats++;
      return;
    }
    if (earlier.stream().anyMatch(other -> other.atMillis() > event.atMillis())) {
      outOfOrder++;
    }
    earlier.add(event);
    types.merge(event.type(), 1, Integer::sum);
  }

  /** In the order of their arrival. */
  public synchronized List<BookedEvent> of(String reference) {
    return List.copyOf(byReference.getOrDefault(reference, List.of()));
  }

  /** The event that counts: the one with the latest timestamp. */
  public Optional<BookedEvent> latest(String reference) {
    return of(reference).stream().max(Comparator.comparingLong(BookedEvent::atMillis));
  }

  public boolean has(String reference, String type) {
    return of(reference).stream().anyMatch(event -> event.type().equals(type));
  }

  /** Whether an event about it came under two ids, or under the id of another. */
  public synchronized boolean hasInconsistentIds(String reference) {
    return inconsistent.contains(reference);
  }

  public synchronized Set<String> references() {
    return new HashSet<>(byReference.keySet());
  }

  public synchronized DeliveryCounts counts() {
    return new DeliveryCounts(new TreeMap<>(types), repeats, outOfOrder);
  }
}
