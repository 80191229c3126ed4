package io.oncegate.loadtest.chaos.settings;

/** The harness's durations. They are short so that faults outlast them in a quick run. */
public final class Timings {
  public static final int LEASE_MILLIS = 1500;
  public static final int SETTLE_MILLIS = 2000;
  public static final int WAIT_MILLIS = 500;
  public static final int RESPONSE_TIMEOUT_MILLIS = 1000;
  public static final int LATE_TIMEOUT_MILLIS = 10_000;

  /** Below {@code settle}, as the promise requires, and long enough to fool a hasty lookup. */
  public static final int SEARCH_LAG_MILLIS = 1000;

  public static final int CALLER_TIMEOUT_MILLIS = 2000;

  /** Within the providers' latency, so that the caller leaves while its attempt is under way. */
  public static final int HANG_UP_MILLIS = 10;

  /** How long a record is unknown before the receiver is told. */
  public static final int ANNOUNCE_MILLIS = 2000;

  /** How long a caller stays away from a gateway that gave no answer. */
  public static final int AVOID_MILLIS = 1000;

  /** Later than both the gateway and the caller wait for it. */
  public static final int LATE_ANSWER_MILLIS = 2500;

  /** The queue gives a job to another caller if it has heard nothing for this long. */
  public static final int REDELIVERY_MILLIS = 3000;

  /** How long Sentinel and Cluster take to give a primary up. */
  public static final int PRIMARY_DOWN_MILLIS = 1500;

  /** A run in which no job ends for this long is stuck. */
  public static final int STALL_SECONDS = 120;

  private Timings() {}
}
