package io.oncegate.store.cache;

import io.netty.channel.EventLoop;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.memory.Charge;
import io.oncegate.memory.MemoryBudget;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import io.oncegate.store.cache.LiveRecords.RecordVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * The fetches of large records, shared by the loops. All callers that saw one revision share one
 * fetch. It begins after that revision was seen, so it cannot bring an older one.
 */
final class SharedFetches {
  /** The client's buffer, the stored bytes and the decoded body. */
  private static final int COPIES = 3;

  /** Records up to this size have a queue of their own, and never wait for a huge one. */
  private static final int MODEST_BYTES = 128 << 10;

  /** One call that waits for a record, and the store that it would use to fetch it. */
  static final class FetchWaiter {
    private final Store store;
    private final EventLoop loop;
    private final Consumer<StoreReply> then;

    FetchWaiter(Store store, EventLoop loop, Consumer<StoreReply> then) {
      this.store = store;
      this.loop = loop;
      this.then = then;
    }
  }

  private final LiveRecords live;
  private final MemoryBudget budget;
  private final TransferQueue modest;
  private final TransferQueue huge;
  private final Map<RecordVersion, SharedFetch> fetches = new HashMap<>();

  SharedFetches(LiveRecords live, MemoryBudget budget) {
    this.live = live;
    this.budget = budget;
    this.modest = new TransferQueue(budget.cacheBytes() / 8);
    this.huge = new TransferQueue(budget.cacheBytes() - budget.cacheBytes() / 8);
  }

  /**
   * Tells the reader once, on its loop and perhaps within this call, unless it leaves first.
   *
   * @param upstream whose turn the fetch takes
   */
  void join(RecordVersion version, StoreReply.Large seen, String upstream, FetchWaiter reader) {
    StoreReply atOnce;
    // Under the lock, so that a fetch which ends just now is found in one place or the other.
    synchronized (this) {
      KeyRecord record = live.get(version);
      if (record != null) {
        atOnce = new StoreReply.Found(record, seen.now());
      } else {
        SharedFetch fetch = fetches.get(version);
        if (fetch == null) {
          fetch = new SharedFetch(version, seen.size(), upstream, reader);
          fetch = fetch.queue.offer(fetch.transfer) ? fetch : null;
        }
        if (fetch != null) {
          fetches.put(version, fetch);
          fetch.readers.add(reader);
          return;
        }
        atOnce = new StoreReply.Failed("Too many large records are waiting to be read", false);
      }
    }
    reader.then.accept(atOnce);
  }

  synchronized void leave(RecordVersion version, FetchWaiter reader) {
    SharedFetch fetch = fetches.get(version);
    if (fetch != null
        && fetch.readers.remove(reader)
        && fetch.readers.isEmpty()
        && fetch.queue.withdraw(fetch.transfer)) {
      fetches.remove(version);
    }
  }

  private final class SharedFetch {
    final Set<FetchWaiter> readers = new LinkedHashSet<>();
    final TransferQueue queue;
    final TransferQueue.Transfer transfer;
    private final RecordVersion version;
    private final Charge charge = budget.store().charge();

    SharedFetch(RecordVersion version, long size, String upstream, FetchWaiter first) {
      this.version = version;
      this.queue = size <= MODEST_BYTES ? modest : huge;
      this.transfer =
          new TransferQueue.Transfer(
              upstream, COPIES * size, () -> first.loop.execute(() -> start(first.store, size)));
    }

    private void start(Store store, long size) {
      charge.growTo(COPIES * size);
      store.fetch(version.id(), this::onFetched);
    }

    private void onFetched(StoreReply reply) {
      List<FetchWaiter> told;
      synchronized (SharedFetches.this) {
        if (reply instanceof StoreReply.Found found) {
          live.add(found.stored());
        }
        fetches.remove(version);
        told = new ArrayList<>(readers);
      }
      charge.shrinkTo(charge.bytes() / COPIES);
      AtomicInteger left = new AtomicInteger(told.size() + 1);
      for (FetchWaiter reader : told) {
        reader.loop.execute(
            () -> {
              try {
                reader.then.accept(reply);
              } finally {
                endIfLast(left);
              }
            });
      }
      endIfLast(left);
    }

    private void endIfLast(AtomicInteger left) {
      if (left.decrementAndGet() == 0) {
        charge.release();
        queue.finish(transfer);
      }
    }
  }
}
