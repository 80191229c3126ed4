package io.oncegate.exchange;

import io.oncegate.core.Answer;
import io.oncegate.core.Claim;
import io.oncegate.core.Ending;
import io.oncegate.core.Follow;
import io.oncegate.core.Inquiry;
import io.oncegate.core.KeyRecord;
import io.oncegate.core.Lookup;
import io.oncegate.core.Loop;
import io.oncegate.core.Outcome;
import io.oncegate.core.Policy;
import io.oncegate.core.Problem;
import io.oncegate.core.Provider;
import io.oncegate.core.Request;
import io.oncegate.core.Write;
import io.oncegate.store.Reply;
import java.util.concurrent.TimeUnit;

/** One claim and the one send that it permits. It runs to its end whatever the caller does. */
final class Attempt {
  private final Exchanges site;
  private final Exchange exchange;
  private final Call call;
  private final Claim claim;
  private final Breaker.Pass pass;
  private boolean overdue;

  Attempt(Exchanges site, Exchange exchange, Claim claim, Breaker.Pass pass) {
    this.site = site;
    this.exchange = exchange;
    this.call = exchange.call();
    this.claim = claim;
    this.pass = pass;
  }

  void claim(long now) {
    long issuedAtNanos = site.loop.nanoTime();
    Write write = claim.write(now, site.store.timeoutMillis());
    site.store.write(
        write,
        reply -> {
          if (reply instanceof Reply.Written written) {
            onClaimed(claim.sendByNanos(issuedAtNanos, written.now()), written.now());
          } else {
            onUnconfirmed(write, reply);
          }
        });
  }

  private void onUnconfirmed(Write write, Reply reply) {
    site.admission.breaker().onNotSent(pass);
    if (reply instanceof Reply.Failed failed && failed.mayHaveLanded()) {
      new Retraction(site, claim, write.notAfter()).run();
    } else {
      site.admission.leave();
    }
    exchange.onNotWritten(reply, claim.previous());
  }

  private void onClaimed(long sendByNanos, long claimedAt) {
    Lookup lookup = call.policy().lookup();
    if (lookup == null || !lookup.beforeFirstSend() || !claim.reason().isNewKey()) {
      send(sendByNanos);
      return;
    }
    // Under the claim, so that duplicates wait instead of asking too; the send is still due by
    // sendBy.
    long leftMillis = TimeUnit.NANOSECONDS.toMillis(sendByNanos - site.loop.nanoTime());
    Asking.ask(
        site,
        call,
        lookup,
        claim.record(),
        leftMillis,
        result -> {
          if (result instanceof Lookup.Absent) {
            send(sendByNanos);
          } else {
            skipSend(
                new Inquiry(claim.record(), claimedAt, call.identity(), call.policy(), result));
          }
        });
  }

  private void skipSend(Inquiry inquiry) {
    site.admission.breaker().onNotSent(pass);
    if (inquiry.result() instanceof Lookup.Found) {
      new Recording(site, exchange, inquiry::conclude, inquiry::unrecorded).write(claim.record());
    } else {
      new Retraction(site, claim, 0).run();
      exchange.finish(Answer.pending(0));
    }
  }

  private void send(long sendByNanos) {
    Policy policy = call.policy();
    Policy.Timeouts timeouts = policy.timeouts();
    Request request = call.identity().outbound(claim.record().origin().providerKey());
    long startedAtNanos = site.loop.nanoTime();
    Lease lease = new Lease(site, policy, claim.record(), claim::renew);
    lease.keep();
    Loop.Timer patience = site.loop.schedule(timeouts.responseMillis(), this::onOverdue);
    exchange.onSend();
    long listenMillis = Math.max(timeouts.lateMillis(), timeouts.responseMillis());
    Follow follow = policy.follow();
    Provider provider =
        follow == null ? site.provider : new Following(site.loop, site.provider, follow);
    provider.attempt(
        request,
        policy,
        sendByNanos,
        listenMillis,
        outcome -> {
          patience.cancel();
          site.events.onAttempt(
              claim.record().subject().upstream(), outcome, site.loop.nanoTime() - startedAtNanos);
          onOutcome(outcome, lease.stop());
        });
  }

  /** The caller stops waiting, but the gateway listens on: a late answer is still the answer. */
  private void onOverdue() {
    overdue = true;
    site.admission.breaker().onUnknown(pass, site.loop.nanoTime());
    exchange.tell(Answer.of(Problem.OUTCOME_UNKNOWN));
  }

  private void onOutcome(Outcome outcome, KeyRecord current) {
    Ending ending = new Ending(claim, call.identity(), call.policy(), outcome);
    if (!overdue) {
      informBreaker(outcome, ending);
    }
    if (outcome instanceof Outcome.Answered answered && answered.overflow() != null) {
      exchange.onOverflow(answered.overflow());
    }
    new Recording(site, exchange, ending::conclude, ending::unrecorded).write(current);
  }

  private void informBreaker(Outcome outcome, Ending ending) {
    Breaker breaker = site.admission.breaker();
    if (ending.isUnknown()) {
      breaker.onUnknown(pass, site.loop.nanoTime());
    } else if (outcome instanceof Outcome.NotSent) {
      breaker.onNotSent(pass);
    } else {
      breaker.onAnswered(pass);
    }
  }
}
