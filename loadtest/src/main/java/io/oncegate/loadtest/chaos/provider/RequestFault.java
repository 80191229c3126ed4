package io.oncegate.loadtest.chaos.provider;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fault of one request or its answer. */
public enum RequestFault {
  /** The provider closes the connection without acting. */
  REQUEST_LOST(false),
  /** The provider answers 429 without acting. */
  RATE_LIMITED(false),
  /** The provider acts and closes the connection. */
  ANSWER_LOST(true),
  /** The provider acts and answers after everyone has timed out. */
  ANSWER_LATE(true),
  /** The provider acts and closes the connection halfway through the body. */
  ANSWER_TRUNCATED(true),
  /** The provider acts and answers 500. */
  ERROR_AFTER_ACTING(true),
  /** The provider answers 401 without acting. It is not drawn: only chosen resends get it. */
  UNAUTHORIZED(false);

  private static final List<RequestFault> DRAWN =
      Stream.of(values()).filter(fault -> fault != UNAUTHORIZED).toList();

  private static final double FIRST_CALL_CHANCE = 0.03;

  /** Higher, so that resends and lookups meet faults of their own. */
  private static final double LATER_CALL_CHANCE = 0.2;

  private final boolean acts;

  RequestFault(boolean acts) {
    this.acts = acts;
  }

  boolean acts() {
    return acts;
  }

  boolean breaksConnection() {
    return this == REQUEST_LOST || this == ANSWER_LOST || this == ANSWER_TRUNCATED;
  }

  /** Depends on nothing but its arguments, so timing does not change which calls get a fault. */
  static @Nullable RequestFault draw(long seed, String reference, int earlierCalls) {
    long perAction = new SplittableRandom(seed + reference.hashCode()).nextLong();
    SplittableRandom random = new SplittableRandom(perAction + earlierCalls);
    double chance = earlierCalls == 0 ? FIRST_CALL_CHANCE : LATER_CALL_CHANCE;
    return random.nextDouble() < chance ? DRAWN.get(random.nextInt(DRAWN.size())) : null;
  }
}
