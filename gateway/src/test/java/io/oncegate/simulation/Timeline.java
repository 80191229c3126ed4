package io.oncegate.simulation;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;

/** Virtual time and the one source of chance, so that a seed fixes a whole run. */
public final class Timeline {
  private static final long START = 1_700_000_000_000L;

  private record Event(long at, long order, Runnable task) {}

  final Random random;
  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
  private long now = START;
  private long order;

  public Timeline(long seed) {
    random = new Random(seed);
  }

  public long now() {
    return now;
  }

  public void after(long millis, Runnable task) {
    events.add(new Event(now + Math.max(0, millis), order++, task));
  }

  public void run(long millis) {
    long end = now + millis;
    while (!events.isEmpty() && events.peek().at() <= end) {
      Event event = events.poll();
      now = event.at();
      event.task().run();
    }
    now = end;
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  long upTo(long millis) {
    return random.nextLong(millis + 1);
  }
}
