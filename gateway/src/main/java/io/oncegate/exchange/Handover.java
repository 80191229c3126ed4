package io.oncegate.exchange;

import io.oncegate.core.background.CallerWrites;
import io.oncegate.core.background.Denial;
import io.oncegate.core.decision.Claim;
import io.oncegate.core.decision.Conclusion;
import io.oncegate.core.decision.Decision;
import io.oncegate.core.decision.ResultDecider;
import io.oncegate.core.message.Answer;
import io.oncegate.core.policy.Policy;
import io.oncegate.core.record.Background;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeptRequest;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.Stored;
import io.oncegate.core.record.WriteContext;
import io.oncegate.store.KeptReply;
import io.oncegate.store.StoreReply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What one caller's exchange does for the time when no caller is left: it has its writes keep the
 * request and owe events, and checks with the store before its caller hears that nothing happened.
 */
final class Handover {
  private final ExchangeContext context;
  private final GuardedIo io;
  private final CallerTracker caller;
  private final ExchangeMemory memory;
  private final Policy policy;

  /** The revision of the claim with which this request opened its record, or 0. */
  private long openedWith;

  private boolean atRisk;

  Handover(
      ExchangeContext context,
      GuardedIo io,
      CallerTracker caller,
      ExchangeMemory memory,
      Policy policy) {
    this.context = context;
    this.io = io;
    this.caller = caller;
    this.memory = memory;
    this.policy = policy;
    this.atRisk = Denial.isAtRisk(policy, null);
  }

  void onRead(@Nullable KeyRecord record) {
    atRisk |= Denial.isAtRisk(policy, record);
  }

  Decision.Send beforeClaim(Decision.Send send, ProtectedRequest request, WriteContext at) {
    return concerns(send.claim().previous())
        ? new Decision.Send(writesOf(request).claim(send.claim(), at), send.lookupFirst())
        : send;
  }

  void onClaimed(Claim claim) {
    if (claim.reason().isNewKey()) {
      openedWith = claim.record().revision();
    }
  }

  /** Gives the rule by which a result is to be written, after reading what that needs. */
  void beforeConclusion(
      ResultDecider result,
      KeyRecord current,
      ProtectedRequest request,
      Consumer<OutcomeWriter.Rule> then) {
    Background.Kept kept = current.background().kept();
    if (kept == null
        || kept.token() == openedWith
        || !writesOf(request).renewsCredentials(current, result)) {
      then.accept(rule(request, result, null));
      return;
    }
    memory.beforeReading(kept);
    io.readKept(
        current,
        reply ->
            then.accept(
                rule(
                    request,
                    result,
                    reply instanceof KeptReply.Opened found ? found.request() : null)));
  }

  /** Whether the caller must not hear this answer without the store's word. */
  boolean needsConfirmation(Answer answer) {
    return atRisk && caller.isListening() && Denial.is(answer, policy);
  }

  /**
   * Undoes a claim on which nothing was sent, and passes on the answer or, if that needs the
   * store's word and does not get it, {@link #unconfirmed}.
   *
   * @param onUndone may come long after the answer
   */
  void rollBack(
      StepResult.Abandoned abandoned, Answer answer, Runnable onUndone, Consumer<Answer> then) {
    Claim claim = abandoned.claim();
    RecordId id = claim.record().id();
    ClaimRollback rollback = new ClaimRollback(context, claim, abandoned.landsUntil(), onUndone);
    if (!caller.isListening() || !Denial.isAfterClaim(answer)) {
      rollback.runUnattended();
      then.accept(answer);
    } else if (!atRisk) {
      rollback.run();
      then.accept(answer);
    } else if (abandoned.landsUntil() == 0 && claim.reason().isNewKey()) {
      rollback.runFor(
          undone -> io.run(() -> then.accept(undone ? answer : unconfirmed(answer, id))));
    } else {
      rollback.runUnattended();
      then.accept(unconfirmed(answer, id));
    }
  }

  /** Passes on the answer or, if the store does not confirm it, {@link #unconfirmed}. */
  void confirm(Answer answer, List<RecordId> ids, Consumer<Answer> then) {
    if (!Denial.restsOnReading(answer)) {
      then.accept(unconfirmed(answer, ids.get(0)));
      return;
    }
    io.readDurably(
        ids,
        replies -> {
          List<Stored> found = new ArrayList<>();
          for (StoreReply reply : replies.values()) {
            if (!(reply instanceof StoreReply.Found read)) {
              then.accept(unconfirmed(answer, ids.get(0)));
              return;
            }
            if (read.stored() != null) {
              found.add(read.stored());
            }
          }
          // A store that has lost records cannot vouch that the worker has not resent.
          boolean stands =
              context.store.intactSince(ids.get(0)) != Long.MAX_VALUE
                  && Denial.stands(answer, found, ids);
          then.accept(stands ? answer : unconfirmed(answer, ids.get(0)));
        });
  }

  Answer unconfirmed(Answer answer, RecordId id) {
    return Denial.instead(answer, context.store.now(id));
  }

  private OutcomeWriter.Rule rule(
      ProtectedRequest request, ResultDecider result, @Nullable KeptRequest kept) {
    OutcomeWriter.Rule plain =
        (current, at) -> {
          Conclusion conclusion = result.conclude(current, at);
          ConditionalWrite write = conclusion.write();
          onRead(current);
          return write == null || !concerns(current)
              ? conclusion
              : conclusion.withWrite(
                  writesOf(request)
                      .conclude(
                          write, current, result, kept, caller.isListening(), openedWith != 0, at));
        };
    return context.sides.concern(null) ? new LostReplyRule(plain, caller) : plain;
  }

  private boolean concerns(@Nullable KeyRecord record) {
    return policy.keepsRequests() || context.sides.concern(record);
  }

  private CallerWrites writesOf(ProtectedRequest request) {
    return new CallerWrites(request.request(), context.planFor(request), context.sides);
  }
}
