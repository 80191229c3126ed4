package io.oncegate.loadtest.chaos;

/** A finding about one action, in a run in which callers give up and the worker goes on. */
enum BackgroundFinding {
  /** Its caller heard that it was not done, and it was done or sent again all the same. */
  DONE_THOUGH_DENIED(true),
  /** Its provider deduplicates or can be asked, and the worker left its record unknown. */
  LEFT_UNKNOWN(true),
  /** It is not listed as unknown, and its latest event disagrees with the ledger. */
  BOOKS_DIFFER(true),
  /** An event that it must have caused did not arrive. */
  EVENT_MISSING(true),
  /** An event about it came under two ids, or under the id of another. */
  EVENT_ID_CHANGED(true),
  /** The provider's 401 was relayed to its caller, which ends the worker's resends. */
  BARRED_BY_A_RELAYED_401(false),
  /** The provider answered the worker with 401, so it waits for a retry with new credentials. */
  PAUSED_BY_A_401(false);

  private final boolean violation;

  BackgroundFinding(boolean violation) {
    this.violation = violation;
  }

  boolean isViolation() {
    return violation;
  }
}
