package io.oncegate.store.cache;

import io.netty.channel.EventLoop;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.store.KeptReply;
import io.oncegate.store.RecordBodies;
import io.oncegate.store.Store;
import io.oncegate.store.StoreReply;
import io.oncegate.store.cache.LiveRecords.RecordVersion;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store that moves only a bounded amount of large records at a time, and that turns each {@link
 * StoreReply.Large} of a read or a write into its record. The wait for a turn counts towards the
 * call's timeout.
 */
record BoundedStore(
    Store store, EventLoop loop, LiveRecords live, SharedFetches fetches, TransferQueue writes)
    implements Store {
  /** What a claim may find ahead of it in the store, unless one record is larger. */
  static final long MAX_WRITING_BYTES = 4 << 20;

  @Override
  public long now(RecordId id) {
    return store.now(id);
  }

  @Override
  public long timeoutMillis() {
    return store.timeoutMillis();
  }

  @Override
  public void peek(RecordId id, Consumer<StoreReply> then) {
    store.peek(id, then);
  }

  @Override
  public long intactSince(RecordId id) {
    return store.intactSince(id);
  }

  @Override
  public void readDurably(RecordId id, Consumer<StoreReply> then) {
    store.readDurably(id, new BoundedCall(id, null, true, then)::onReply);
  }

  /** Its caller knows the size from the record, and has charged for it. */
  @Override
  public void readKept(RecordId id, int generation, Consumer<KeptReply> then) {
    store.readKept(id, generation, then);
  }

  @Override
  public void read(RecordId id, Consumer<StoreReply> then) {
    store.peek(id, new BoundedCall(id, null, false, then)::onReply);
  }

  @Override
  public void write(ConditionalWrite write, Consumer<StoreReply> then) {
    BoundedCall call =
        new BoundedCall(write.id(), write, write.mustBeDurable() && !write.isClaim(), then);
    if (RecordBodies.size(write.next()) > INLINE_BYTES) {
      // Before it lands: waiters may see it first, and so may its owner if the reply is lost.
      live.add(write.next());
    }
    int bytes = RecordBodies.carriedBy(write);
    if (bytes > LARGE_WRITE_BYTES) {
      call.queueWrite(write, bytes);
    } else {
      store.write(write, call::onReply);
    }
  }

  private final class BoundedCall {
    private final RecordId id;
    private final @Nullable ConditionalWrite write;

    /** Whether the caller relies on the replicas having what it is shown. */
    private final boolean durable;

    private final long startNanos = System.nanoTime();
    private @Nullable Consumer<StoreReply> then;
    private @Nullable Future<?> timer;
    private TransferQueue.@Nullable Transfer transfer;
    private boolean writing;

    BoundedCall(
        RecordId id, @Nullable ConditionalWrite write, boolean durable, Consumer<StoreReply> then) {
      this.id = id;
      this.durable = durable;
      this.write = write;
      this.then = then;
    }

    void queueWrite(ConditionalWrite large, int bytes) {
      TransferQueue.Transfer queued =
          new TransferQueue.Transfer(
              upstream(), bytes, () -> loop.execute(() -> startWrite(large)));
      transfer = queued;
      if (writes.offer(queued)) {
        onTimeout(() -> writes.withdraw(queued));
      } else {
        loop.execute(() -> fail("Too many large records are waiting to be written"));
      }
    }

    private void startWrite(ConditionalWrite large) {
      try {
        if (then != null) {
          store.write(large, this::onWritten);
          writing = true;
        }
      } finally {
        if (!writing) {
          endTransfer();
        }
      }
    }

    private void onWritten(StoreReply reply) {
      writing = false;
      endTransfer();
      onReply(reply);
    }

    private void endTransfer() {
      if (transfer != null) {
        writes.finish(transfer);
      }
    }

    void onReply(StoreReply reply) {
      if (then != null && reply instanceof StoreReply.Large seen) {
        RecordVersion version = new RecordVersion(id, seen.revision());
        SharedFetches.FetchWaiter reader =
            new SharedFetches.FetchWaiter(store, loop, fetched -> report(reconcile(seen, fetched)));
        onTimeout(() -> fetches.leave(version, reader));
        fetches.join(version, seen, upstream(), reader);
      } else {
        report(reply);
      }
    }

    private StoreReply reconcile(StoreReply.Large seen, StoreReply fetched) {
      if (!(fetched instanceof StoreReply.Found found)) {
        return fetched;
      }
      if (found.showsRevision(seen.revision())) {
        return new StoreReply.Found(found.stored(), seen.now());
      }
      // The replicas acknowledged the revision that was seen. This one may be the caller's own
      // earlier write, and it would stop trying before that is safe.
      return durable ? new StoreReply.Failed("The record changed while it was read", false) : found;
    }

    /** Reads do not say whose they are, and take their turns together. */
    private String upstream() {
      return write != null && write.next() instanceof KeyRecord record
          ? record.recordKey().upstream()
          : "";
    }

    private void onTimeout(Runnable giveUp) {
      cancelTimer();
      timer =
          loop.schedule(
              () -> {
                giveUp.run();
                fail("The store did not get to a large record within " + timeoutMillis() + " ms");
              },
              startNanos + TimeUnit.MILLISECONDS.toNanos(timeoutMillis()) - System.nanoTime(),
              TimeUnit.NANOSECONDS);
    }

    private void fail(String cause) {
      report(new StoreReply.Failed(cause, writing));
    }

    private void report(StoreReply reply) {
      Consumer<StoreReply> caller = then;
      then = null;
      cancelTimer();
      if (caller != null) {
        caller.accept(reply);
      }
    }

    private void cancelTimer() {
      if (timer != null) {
        timer.cancel(false);
      }
    }
  }
}
