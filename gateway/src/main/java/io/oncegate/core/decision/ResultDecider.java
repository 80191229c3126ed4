package io.oncegate.core.decision;

import io.oncegate.core.message.Answer;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.WriteContext;
import org.jspecify.annotations.Nullable;

/** The rules for what the result of an attempt or of a lookup does to the record. */
public sealed interface ResultDecider permits OutcomeDecider, LookupDecider {
  /**
   * Called again whenever its write loses to another one.
   *
   * @param current the record as it was last read, which others may have changed in the meantime
   */
  Conclusion conclude(@Nullable KeyRecord current, WriteContext at);

  /** What the caller is told if the store fails. The write is tried again until it is made. */
  Answer unrecorded();

  /** Whether the provider answered 401 or 403, and so judged nothing else. */
  boolean refusesCredentials();

  /** The pause that the provider asked for, or 0. */
  long retryAfterMillis(long now);
}
