package io.oncegate.store.redis;

import io.oncegate.store.redis.loss.Clearance;

/**
 * What write.lua checks before it writes a call's claims or promises (see {@link
 * Operation#isPromise}).
 *
 * @param knownReplicas if more are online, Redis turns the call away
 * @param writer this gateway's name among the marks
 */
record CallTerms(int knownReplicas, Clearance clearance, String writer, int part) {
  static final int ANY_REPLICAS = -1;

  /** They need no clearance, since they send nothing. */
  static CallTerms forPromises(int knownReplicas, int part) {
    return new CallTerms(knownReplicas, Clearance.WAIVED, "", part);
  }

  /** For a call without claims or promises. */
  static CallTerms none(int part) {
    return new CallTerms(ANY_REPLICAS, Clearance.WAIVED, "", part);
  }
}
