package io.oncegate.http;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One limit for all the bodies that the gateway holds, shared by the loops. */
public final class MemoryBudget {
  private static final long SMALL_BYTES = 256 << 10;

  private final long limit;
  private final @Nullable MemoryBudget whole;
  private final AtomicLong used = new AtomicLong();

  /** A limit of 0 stands for a quarter of the heap. */
  public MemoryBudget(long limit) {
    this(limit > 0 ? limit : Runtime.getRuntime().maxMemory() / 4, null);
  }

  private MemoryBudget(long limit, @Nullable MemoryBudget whole) {
    this.limit = limit;
    this.whole = whole;
  }

  /** A budget within this one, whose users together can take only half of it. */
  public MemoryBudget half() {
    return new MemoryBudget(limit / 2, this);
  }

  public long used() {
    return used.get();
  }

  /**
   * The most that one body can ever get. The rest is kept, so that uploads cannot starve payments.
   */
  public long largest() {
    return limit - limit / 8;
  }

  public Share share() {
    return new Share();
  }

  /** What one request or response holds. It belongs to one loop. */
  public final class Share {
    private final @Nullable Share ofWhole = whole == null ? null : whole.share();
    private long held;

    private Share() {}

    /** Makes the share this large, unless the budget is spent. */
    public boolean tryGrowTo(long bytes) {
      long more = bytes - held;
      if (more <= 0) {
        return true;
      }
      if (used.addAndGet(more) > (bytes <= SMALL_BYTES ? limit : largest())
          || (ofWhole != null && !ofWhole.tryGrowTo(bytes))) {
        used.addAndGet(-more);
        return false;
      }
      held = bytes;
      return true;
    }

    /** For an answer, which must not be refused: the excess turns new requests away instead. */
    public void growTo(long bytes) {
      if (ofWhole != null) {
        ofWhole.growTo(bytes);
      }
      if (bytes > held) {
        used.addAndGet(bytes - held);
        held = bytes;
      }
    }

    public void release() {
      if (ofWhole != null) {
        ofWhole.release();
      }
      if (held > 0) {
        used.addAndGet(-held);
        held = 0;
      }
    }
  }
}
