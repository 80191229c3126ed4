package io.oncegate.store.cache;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Limits the bytes that are on their way to or from the store. One transfer may always run,
 * whatever its size. Upstreams take turns. Any thread may call it.
 */
final class TransferQueue {
  /** For each upstream. */
  static final int MAX_WAITING = 4_096;

  /** {@code start} runs on the thread that made room, so it only posts a task. */
  static final class Transfer {
    private final String upstream;
    private final long bytes;
    private final Runnable start;

    Transfer(String upstream, long bytes, Runnable start) {
      this.upstream = upstream;
      this.bytes = bytes;
      this.start = start;
    }
  }

  private final long maxBytes;

  /** In the order of their turns. */
  private final Map<String, Set<Transfer>> waiting = new LinkedHashMap<>();

  private long runningBytes;

  TransferQueue(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** False if too many are waiting. */
  boolean offer(Transfer transfer) {
    synchronized (this) {
      Set<Transfer> queue =
          waiting.computeIfAbsent(transfer.upstream, unused -> new LinkedHashSet<>());
      if (queue.size() == MAX_WAITING) {
        return false;
      }
      queue.add(transfer);
    }
    startWhatFits();
    return true;
  }

  /** True if it had not been started, and so never will be. */
  boolean withdraw(Transfer transfer) {
    synchronized (this) {
      Set<Transfer> queue = waiting.get(transfer.upstream);
      if (queue == null || !queue.remove(transfer)) {
        return false;
      }
      if (queue.isEmpty()) {
        waiting.remove(transfer.upstream);
      }
    }
    startWhatFits();
    return true;
  }

  /** Must be called once for each transfer that was started. */
  void finish(Transfer transfer) {
    synchronized (this) {
      runningBytes -= transfer.bytes;
    }
    startWhatFits();
  }

  private void startWhatFits() {
    takeWhatFits().forEach(transfer -> transfer.start.run());
  }

  private synchronized List<Transfer> takeWhatFits() {
    List<Transfer> taken = new ArrayList<>();
    while (!waiting.isEmpty()) {
      Set<Transfer> queue = waiting.values().iterator().next();
      Transfer next = queue.iterator().next();
      if (runningBytes > 0 && runningBytes + next.bytes > maxBytes) {
        break;
      }
      queue.remove(next);
      waiting.remove(next.upstream);
      if (!queue.isEmpty()) {
        waiting.put(next.upstream, queue);
      }
      runningBytes += next.bytes;
      taken.add(next);
    }
    return taken;
  }
}
