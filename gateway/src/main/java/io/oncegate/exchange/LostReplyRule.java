package io.oncegate.exchange;

import static java.util.Objects.requireNonNull;

import io.oncegate.core.background.SideWrites;
import io.oncegate.core.decision.Conclusion;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.WriteContext;
import org.jspecify.annotations.Nullable;

/**
 * A rule that makes up for a lost reply. A write that closes a record owes no {@code
 * record.settled} while its caller listens. If it lands but the store does not say so, the caller
 * is answered without it, and the next try, which finds nothing left to record, owes that event.
 */
final class LostReplyRule implements OutcomeWriter.Rule {
  private final OutcomeWriter.Rule rule;
  private final CallerTracker caller;
  private @Nullable Attended attended;

  /** The latest write that was made while the caller listened, and what it was made from. */
  private record Attended(ConditionalWrite write, @Nullable KeyRecord before, long at) {}

  LostReplyRule(OutcomeWriter.Rule rule, CallerTracker caller) {
    this.rule = rule;
    this.caller = caller;
  }

  @Override
  public Conclusion conclude(@Nullable KeyRecord current, WriteContext at) {
    Conclusion conclusion = rule.conclude(current, at);
    ConditionalWrite write = conclusion.write();
    if (caller.isListening()) {
      attended = write == null ? null : new Attended(write, current, at.now());
      return conclusion;
    }
    if (write != null
        || attended == null
        || ConditionalWrite.revisionOf(attended.write().next())
            != ConditionalWrite.revisionOf(current)) {
      return conclusion;
    }
    // At the first write's time, so that the event comes before those of any later claim.
    ConditionalWrite again =
        rule.conclude(attended.before(), new WriteContext(attended.at(), at.revision())).write();
    ConditionalWrite owing = SideWrites.settleAfterAll(attended.write(), requireNonNull(again));
    return owing == null ? conclusion : conclusion.withWrite(owing);
  }
}
