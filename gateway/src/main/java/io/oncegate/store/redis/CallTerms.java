package io.oncegate.store.redis;

import io.oncegate.store.redis.loss.Clearance;

/**
 * What write.lua checks before it writes a call's claims.
 *
 * @param knownReplicas if more are online, Redis turns the call away
 * @param writer this gateway's name among the marks
 */
record CallTerms(int knownReplicas, Clearance clearance, String writer, int part) {
  static final int ANY_REPLICAS = -1;

  /** For a call without claims. */
  static CallTerms none(int part) {
    return new CallTerms(ANY_REPLICAS, Clearance.WAIVED, "", part);
  }
}
