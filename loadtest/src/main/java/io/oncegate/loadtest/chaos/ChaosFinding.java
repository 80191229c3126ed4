package io.oncegate.loadtest.chaos;

/** A finding about one action. */
enum ChaosFinding {
  /** The provider did it more often than in the baseline. */
  DONE_TWICE(true),
  /** The provider did not do it, and it is not held. */
  MISSING(true),
  /** The provider did something that it did not do in the baseline. */
  DONE_DIFFERENTLY(true),
  /** Callers got two answers, or a recorded answer was later withdrawn. */
  ANSWERED_DIFFERENTLY(true),
  /**
   * A failover lost a true answer that callers had got only as a replay, before a replica had it.
   * The promise names this limit.
   */
  REPLAYED_THEN_LOST(false),
  /** A caller got a final answer that does not match the provider's ledger. */
  ANSWERED_FALSELY(true),
  /** Retries brought no end, or it is answered and yet listed as unknown. */
  UNSETTLED(true),
  HELD_BUT_UNLISTED(true),
  /** A record from before a rollout was not treated as its state demands. */
  OLD_RECORD_DISOBEYED(true),
  /** Mail that waits for an operator, and that the provider did send. */
  HELD_AND_SENT(false),
  /** Mail that waits for an operator, and that the provider did not send. */
  HELD_AND_NOT_SENT(false);

  private final boolean violation;

  ChaosFinding(boolean violation) {
    this.violation = violation;
  }

  boolean isViolation() {
    return violation;
  }
}
