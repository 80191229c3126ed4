package io.oncegate.core.policy;

import org.jspecify.annotations.Nullable;

/**
 * The settings of a route that decisions depend on.
 *
 * @param retentionMillis how long a completed or released record is kept
 * @param leaseMillis how long a claim or a lookup counts as alive without being renewed
 * @param waitMillis how long a request may wait for another one with its key
 * @param settleMillis how long after an attempt has ended the provider may still act on it
 * @param providerWindowMillis how long the provider deduplicates; 0 if it does not
 * @param lookup set if the provider can be asked what it has
 */
public record Policy(
    OnUnknown onUnknown,
    long retentionMillis,
    long leaseMillis,
    long waitMillis,
    long settleMillis,
    long providerWindowMillis,
    Timeouts timeouts,
    Limits limits,
    ResponseRules responses,
    @Nullable Lookup lookup,
    @Nullable Follow follow,
    Redirects redirects,
    @Nullable BackgroundRules background) {

  public Policy(
      OnUnknown onUnknown,
      long retentionMillis,
      long leaseMillis,
      long waitMillis,
      long settleMillis,
      long providerWindowMillis,
      Timeouts timeouts,
      Limits limits,
      ResponseRules responses,
      @Nullable Lookup lookup,
      @Nullable Follow follow,
      Redirects redirects) {
    this(
        onUnknown,
        retentionMillis,
        leaseMillis,
        waitMillis,
        settleMillis,
        providerWindowMillis,
        timeouts,
        limits,
        responses,
        lookup,
        follow,
        redirects,
        null);
  }

  public Policy withBackground(@Nullable BackgroundRules rules) {
    return new Policy(
        onUnknown,
        retentionMillis,
        leaseMillis,
        waitMillis,
        settleMillis,
        providerWindowMillis,
        timeouts,
        limits,
        responses,
        lookup,
        follow,
        redirects,
        rules);
  }

  public Policy withOnUnknown(OnUnknown next) {
    return new Policy(
        next,
        retentionMillis,
        leaseMillis,
        waitMillis,
        settleMillis,
        providerWindowMillis,
        timeouts,
        limits,
        responses,
        lookup,
        follow,
        redirects,
        background);
  }

  public boolean workerResends() {
    return background != null && background.resendForMillis() > 0 && onUnknown == OnUnknown.RESEND;
  }

  public boolean workerLooksUp() {
    return background != null
        && lookup != null
        && (onUnknown == OnUnknown.RESEND || onUnknown == OnUnknown.LOOKUP);
  }

  /** A route on which the worker could do nothing keeps nothing. */
  public boolean keepsRequests() {
    return workerResends() || workerLooksUp();
  }

  /**
   * The caller waits for {@code response}, and the gateway listens until {@code late}. Both run
   * from the start of an attempt.
   */
  public record Timeouts(long connectMillis, long responseMillis, long lateMillis) {}

  /** The largest request that is accepted, and the largest response that is kept. */
  public record Limits(int requestBodyBytes, int responseBodyBytes) {}
}
