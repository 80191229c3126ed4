package io.oncegate.core.decision;

import io.oncegate.core.message.Response;
import io.oncegate.core.record.HistoryEntry;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pause between the resends of one record, across all its callers and instances. */
public final class Backoff {
  /** The pause after the first attempt. It doubles with each resend. */
  private static final long FIRST_MILLIS = 100;

  public static final long MAX_MILLIS = 2_000;

  /** A longer Retry-After is cut to this, so that one odd header cannot use up the window. */
  private static final long MAX_RETRY_AFTER_MILLIS = 3_600_000;

  private Backoff() {}

  static long nextResendAt(List<HistoryEntry> history, @Nullable Response response, long now) {
    long resends =
        history.stream().filter(entry -> entry.type() == HistoryEntry.Type.RESENT).count();
    long pause = Math.min(MAX_MILLIS, FIRST_MILLIS << resends);
    return now + Math.max(pause, retryAfterMillis(response, now));
  }

  /** The pause that a response asks for, or 0. */
  public static long retryAfterMillis(@Nullable Response response, long now) {
    String retryAfter = response == null ? null : response.headers().first("Retry-After");
    return retryAfter == null
        ? 0
        : Math.max(0, Math.min(MAX_RETRY_AFTER_MILLIS, millis(retryAfter, now)));
  }

  private static long millis(String retryAfter, long now) {
    if (retryAfter.matches("\\d{1,15}")) {
      return Long.parseLong(retryAfter) * 1000;
    }
    try {
      return ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
              .toInstant()
              .toEpochMilli()
          - now;
    } catch (DateTimeParseException e) {
      return 0;
    }
  }
}
