package io.oncegate.exchange;

import static java.util.Objects.requireNonNull;

import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.Pointer;
import io.oncegate.store.StoreReply;
import java.util.function.Consumer;

/**
 * The step that writes a pointer before a claim. Nothing undoes one whose reply is lost: whoever
 * follows it finds the key free.
 */
record PointerAttempt(GuardedIo io, ConditionalWrite write) {

  void run(Consumer<StepResult> then) {
    io.write(
        write,
        reply ->
            then.accept(
                reply instanceof StoreReply.Written
                    ? new StepResult.Pointed((Pointer) requireNonNull(write.next()))
                    : new StepResult.NotWritten(write.id(), reply)));
  }
}
