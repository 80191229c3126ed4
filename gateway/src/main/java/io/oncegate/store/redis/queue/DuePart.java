package io.oncegate.store.redis.queue;

import io.oncegate.store.redis.client.ScriptQuery;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * What due.lua says of one part of a queue.
 *
 * @param count how many entries are due
 * @param times when the earliest {@link #TIMES} became so
 */
record DuePart(int part, long count, List<Long> times) {
  static final int TIMES = 4;

  /** A part's next entry. Those beyond its known times pass for as early as the last of them. */
  private record NextEntry(DuePart from, int rank) {
    long dueAt() {
      return from.times.get(Math.min(rank, TIMES - 1));
    }
  }

  static List<DuePart> parse(ScriptQuery.QueryReply answer) {
    List<DuePart> parts = new ArrayList<>();
    for (int at = 0; at < answer.values().size(); at += 2 + TIMES) {
      List<Long> times = IntStream.range(at + 2, at + 2 + TIMES).mapToObj(answer::number).toList();
      parts.add(new DuePart((int) answer.number(at), answer.number(at + 1), times));
    }
    return parts;
  }

  /**
   * How many entries to take from each part, earliest part first. The earliest entry of all is
   * always among them, so no part starves.
   */
  static Map<Integer, Integer> share(List<DuePart> parts, int limit) {
    PriorityQueue<NextEntry> earliest =
        new PriorityQueue<>(
            Comparator.comparingLong(NextEntry::dueAt).thenComparingInt(NextEntry::rank));
    parts.forEach(part -> earliest.add(new NextEntry(part, 0)));
    Map<Integer, Integer> shares = new LinkedHashMap<>();
    for (int taken = 0; taken < limit && !earliest.isEmpty(); taken++) {
      NextEntry next = earliest.remove();
      shares.put(next.from.part, next.rank + 1);
      if (next.rank + 1 < next.from.count) {
        earliest.add(new NextEntry(next.from, next.rank + 1));
      }
    }
    return shares;
  }
}
