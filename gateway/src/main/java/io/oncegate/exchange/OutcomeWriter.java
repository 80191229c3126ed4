package io.oncegate.exchange;

import io.oncegate.core.decision.Conclusion;
import io.oncegate.core.decision.ResultDecider;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.Pointer;
import io.oncegate.core.record.RecordId;
import io.oncegate.core.record.WriteContext;
import io.oncegate.store.StoreReply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The step that writes a conclusion, and has it decided again after each conflict. */
final class OutcomeWriter {

  /** {@link ResultDecider#conclude}, with all that its write takes along. */
  interface Rule {
    Conclusion conclude(@Nullable KeyRecord current, WriteContext at);
  }

  private final GuardedIo io;
  private final Rule rule;
  private final ResultDecider decider;
  private final Consumer<StepResult> then;
  private final RecordId id;
  private @Nullable KeyRecord current;
  private int failures;

  OutcomeWriter(
      GuardedIo io,
      ResultDecider decider,
      Rule rule,
      KeyRecord current,
      Consumer<StepResult> then) {
    this.io = io;
    this.decider = decider;
    this.rule = rule;
    this.id = current.id();
    this.current = current;
    this.then = then;
  }

  void run() {
    Conclusion conclusion = rule.conclude(current, io.writeContext(id));
    ConditionalWrite write = conclusion.write();
    if (write == null) {
      then.accept(new StepResult.Recorded(conclusion, current));
      return;
    }
    io.write(
        write,
        reply -> {
          if (reply instanceof StoreReply.Written) {
            then.accept(new StepResult.Recorded(conclusion, write.next()));
          } else if (reply instanceof StoreReply.Found found
              && !(found.stored() instanceof Pointer)) {
            current = found.record();
            run();
          } else if (reply instanceof StoreReply.Failed) {
            then.accept(new StepResult.Unrecorded(this, decider.unrecorded()));
          } else {
            // What stands there now cannot be judged, and waiting would not change it.
            then.accept(new StepResult.Unrecordable(decider.unrecorded()));
          }
        });
  }

  /** Runs the step again. An outcome is never given up, however long the store fails. */
  void retryLater() {
    io.schedule(ExchangeContext.pauseMillis(failures++), this::run);
  }
}
