package io.oncegate.core.record;

import io.oncegate.core.message.Stall;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The worker's part of a record. A record that closes keeps only the two counts.
 *
 * @param kept set while the request is stored beside the record
 * @param next what the worker will do, if the record is unknown then
 * @param stall why it does nothing or, beside a {@code next}, why it does not resend
 * @param resent how many resends it has claimed
 * @param lookups how many lookups it has begun
 */
public record Background(
    @Nullable Kept kept,
    Resends resends,
    @Nullable Next next,
    @Nullable Stall stall,
    int resent,
    int lookups) {

  public static final Background NONE = new Background(null, Resends.NEVER, null, null, 0, 0);

  /** The actor of the history entries that the worker makes. */
  public static final String WORKER = "worker";

  /**
   * The request that is stored beside the record.
   *
   * @param token random, and the same in the {@link KeptRequest}
   * @param bytes its size, which is charged before it is read
   * @param at when its first attempt was claimed
   */
  public record Kept(long token, int bytes, long at) {}

  /** Whether the worker may resend. Records store the ordinal: add at the end. */
  public enum Resends {
    /** The route had no {@code resend_for} at the claim, so a caller may have heard anything. */
    NEVER,
    /** No caller has been told that nothing happened, nor will be while this stands. */
    ALLOWED,
    /** A caller was given the provider's 401 or 403. */
    BARRED
  }

  /** What the worker can do. Records store the ordinal: add at the end. */
  public enum Step {
    RESEND,
    LOOKUP;

    /** The name in the admin API and in metrics. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The worker's next step, and the earliest time for it. */
  public record Next(Step step, long at) {}

  public Background withKept(@Nullable Kept changed) {
    return new Background(changed, resends, next, stall, resent, lookups);
  }

  public Background withResends(Resends changed) {
    return new Background(kept, changed, next, stall, resent, lookups);
  }

  public Background withPlan(@Nullable Next step, @Nullable Stall why) {
    return new Background(kept, resends, step, why, resent, lookups);
  }

  /** Counts a step that the worker begins. */
  public Background after(Step step) {
    return step == Step.RESEND
        ? new Background(kept, resends, next, stall, resent + 1, lookups)
        : new Background(kept, resends, next, stall, resent, lookups + 1);
  }

  /** What is left of it in a record that has closed. */
  public Background closed() {
    return new Background(null, Resends.NEVER, null, null, resent, lookups);
  }
}
