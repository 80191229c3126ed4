package io.oncegate.exchange;

import io.oncegate.capacity.ConcurrencyLimiter;
import io.oncegate.core.record.RecordId;
import io.oncegate.spi.Loop;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The duplicates that wait for a record to change. One read serves all of a record's waiters.
 * Polling, unlike a notification, cannot be lost, notices a dead owner, and works on every store.
 */
final class Waiters {

  private static final long POLL_MILLIS = 25;

  /** Each reading has every waiter decide again, so with very many, polls slow down. */
  private static final int MAX_WAITERS_PER_MILLI = 10;

  private final Loop loop;
  private final Store store;
  private Map<RecordId, List<Consumer<StoreReply>>> watched = new LinkedHashMap<>();
  private final ConcurrencyLimiter limiter;
  private int lastPolled;
  private boolean pollScheduled;

  Waiters(Loop loop, Store store, ConcurrencyLimiter limiter) {
    this.limiter = limiter;
    this.loop = loop;
    this.store = store;
  }

  /** Passes on the record's next reading; false if too many are waiting already. */
  boolean tryAwait(RecordId id, Consumer<StoreReply> waiter) {
    if (!limiter.tryWait()) {
      return false;
    }

    watched.computeIfAbsent(id, unused -> new ArrayList<>()).add(waiter);
    if (!pollScheduled) {
      pollScheduled = true;
      loop.schedule(Math.max(POLL_MILLIS, lastPolled / MAX_WAITERS_PER_MILLI), this::poll);
    }
    return true;
  }

  /** This loop has changed the record, so its waiters need not wait for the next poll. */
  void wake(RecordId id) {
    List<Consumer<StoreReply>> waiting = watched.remove(id);
    if (waiting != null) {
      read(id, waiting);
    }
  }

  private void poll() {
    pollScheduled = false;
    Map<RecordId, List<Consumer<StoreReply>>> due = watched;
    watched = new LinkedHashMap<>();
    lastPolled = due.values().stream().mapToInt(List::size).sum();
    due.forEach(this::read);
  }

  private void read(RecordId id, List<Consumer<StoreReply>> waiting) {
    store.read(
        id,
        reply -> {
          limiter.stopWaiting(waiting.size());
          waiting.forEach(waiter -> waiter.accept(reply));
        });
  }
}
