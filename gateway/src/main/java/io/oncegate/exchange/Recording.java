package io.oncegate.exchange;

import io.oncegate.core.Answer;
import io.oncegate.core.Conclusion;
import io.oncegate.core.KeyRecord;
import io.oncegate.core.Moment;
import io.oncegate.core.Subject;
import io.oncegate.core.Write;
import io.oncegate.store.Reply;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a conclusion, deciding again after each conflict, and never gives up on a failing store.
 */
final class Recording {

  /** The pure decision, which is made again whenever the record turns out to have changed. */
  interface Rule {
    Conclusion conclude(@Nullable KeyRecord current, Moment moment);
  }

  private final Exchanges site;
  private final Exchange exchange;
  private final Rule rule;
  private final Supplier<Answer> unrecorded;
  private final Subject subject;
  private int failures;

  Recording(Exchanges site, Exchange exchange, Rule rule, Supplier<Answer> unrecorded) {
    this.site = site;
    this.exchange = exchange;
    this.rule = rule;
    this.unrecorded = unrecorded;
    this.subject = exchange.call().identity().subject();
  }

  void write(@Nullable KeyRecord current) {
    Conclusion conclusion = rule.conclude(current, site.moment(subject.id()));
    Write write = conclusion.write();
    if (write == null) {
      end(conclusion, current);
    } else {
      site.store.write(write, reply -> onReply(reply, conclusion, write, current));
    }
  }

  private void onReply(
      Reply reply, Conclusion conclusion, Write write, @Nullable KeyRecord current) {
    if (reply instanceof Reply.Found found) {
      write(found.record());
    } else if (reply instanceof Reply.Failed) {
      if (failures == 0) {
        exchange.tell(unrecorded.get());
      }
      site.loop.schedule(Exchanges.pauseMillis(failures++), () -> write(current));
    } else {
      site.waiters.wake(subject.id());
      if (conclusion.recovery() != null) {
        site.events.onRecovery(subject.upstream(), conclusion.recovery());
      }
      end(conclusion, write.next());
    }
  }

  private void end(Conclusion conclusion, @Nullable KeyRecord record) {
    site.admission.leave();
    if (conclusion.answer() != null) {
      exchange.finish(conclusion.answer());
    } else {
      exchange.meet(record);
    }
  }
}
