package io.oncegate.spi;

import io.oncegate.core.decision.Recovery;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.RecordKey;
import io.oncegate.core.record.VerdictType;
import org.jspecify.annotations.Nullable;

/**
 * A listener to what the gateway does, for the metrics and the access log. Called on event loops,
 * so nothing here may block.
 */
public interface TelemetryListener {
  TelemetryListener NONE = new TelemetryListener() {};

  /**
   * A request was answered.
   *
   * @param route the route's {@code match}, or "default"; with {@code upstream}, empty if none fit
   * @param path without the query, in which some providers take their credentials
   * @param outcome see {@link Answer#label}
   * @param duplicatePrevented whether the request found its key's record and was kept from the
   *     provider
   */
  record Served(
      String upstream,
      String route,
      String method,
      String path,
      int status,
      String outcome,
      boolean duplicatePrevented,
      @Nullable RecordKey recordKey,
      @Nullable String traceId,
      long nanos) {}

  /** The states of an upstream's breaker. */
  enum BreakerState {
    CLOSED,
    OPEN,
    PROBING
  }

  /** What {@code mode: enforce} would have done to a request that was only observed. */
  enum Finding {
    FIRST,
    DUPLICATE,
    KEY_MISSING,
    KEY_INVALID,
    KEY_REUSED,
    CREDENTIAL_MISMATCH,
    TOO_LARGE
  }

  /** One request, seen under {@code earlierKey} and then under {@code key}. */
  record ChangedKey(String upstream, String route, String key, String earlierKey, long atMillis) {}

  default void onObserved(String upstream, String route, Finding finding) {}

  /** A request came again under another key than {@code earlierKey}, which protects nothing. */
  default void onChangedKey(String route, RecordKey recordKey, String earlierKey) {}

  default void onServed(Served served) {}

  default void onAttempt(String upstream, Outcome outcome, long nanos) {}

  /** {@code operation} is one of a fixed few words. */
  default void onStoreCall(String operation, boolean failed, long nanos) {}

  /** A record could not be read; {@code cause} names it and the remedy. */
  default void onUnreadable(String cause) {}

  default void onRecovery(String upstream, Recovery method) {}

  /** The worker has taken a step, which closed the record or left it open. */
  default void onWorkerStep(String upstream, Background.Step step, boolean settled) {}

  /** The store confirmed an operator's verdict. */
  default void onVerdict(String upstream, VerdictType action) {}

  default void onBreaker(String upstream, BreakerState state) {}
}
