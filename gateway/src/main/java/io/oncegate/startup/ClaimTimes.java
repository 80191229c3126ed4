package io.oncegate.startup;

import io.oncegate.config.diff.RuleSettings;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * When keys were last claimed under one version's own rules, or under one entry of its {@code
 * formerly}. The times are the store's. They are written ahead, so a crash cannot leave them early.
 */
record ClaimTimes(ObjectNode json) {
  /** Null for the own rules. */
  @Nullable RuleSettings entry() {
    return json.has("entry") ? SettingsJson.rules(json.get("entry")) : null;
  }

  /** No claim was made after this. */
  long claimsUntil() {
    return json.path("claims_until").asLong(0);
  }

  /** No record was closed after this, which is when its retention starts. */
  long writesUntil() {
    return json.path("writes_until").asLong(0);
  }

  /** Whether a record may still be open. */
  boolean isOpen() {
    return json.path("open").asBoolean(true);
  }

  boolean hasRecords(long retentionMillis, long now) {
    return isOpen() || now < writesUntil() + retentionMillis;
  }

  void extend(long claimsUntil, long writesUntil) {
    json.put("claims_until", Math.max(claimsUntil(), claimsUntil))
        .put("writes_until", Math.max(writesUntil(), writesUntil))
        .put("open", true);
  }

  /** Every record was closed by this time. */
  void close(long closedBy) {
    json.put("writes_until", Math.max(writesUntil(), closedBy)).put("open", false);
  }
}
