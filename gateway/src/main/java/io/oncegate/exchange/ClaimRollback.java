package io.oncegate.exchange;

import io.oncegate.core.decision.Claim;
import io.oncegate.core.record.ConditionalWrite;
import io.oncegate.core.record.KeyRecord;
import io.oncegate.core.record.WriteContext;
import io.oncegate.store.StoreReply;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The removal of a claim on which nothing was sent and which may be in the store, so that it does
 * not turn into an unknown outcome. It holds no request, and so may outlast its exchange.
 */
final class ClaimRollback {
  private final ExchangeContext context;
  private final Claim claim;
  private final long landsUntil;
  private final Runnable onDone;
  private @Nullable Consumer<Boolean> onFirstTry;

  /** Whether the caller is told that nothing was sent, and so needs no event. */
  private boolean attended = true;

  private int tries;

  /** {@code landsUntil} is the claim's deadline, or 0 if it is known to have landed. */
  ClaimRollback(ExchangeContext context, Claim claim, long landsUntil, Runnable onDone) {
    this.context = context;
    this.claim = claim.withoutSides();
    this.landsUntil = landsUntil;
    this.onDone = onDone;
  }

  void run() {
    WriteContext at = context.writeContext(claim.record().id());
    write(claim.rollBack(at), claim.record(), at);
  }

  /** For a caller that has left, or is told at once that the outcome is pending. */
  void runUnattended() {
    attended = false;
    run();
  }

  /** For a caller that waits to hear whether the first try has undone the claim. */
  void runFor(Consumer<Boolean> undone) {
    onFirstTry = undone;
    run();
  }

  private void write(ConditionalWrite undo, KeyRecord current, WriteContext at) {
    context.store.write(
        context.sides.concern(current) ? context.sides.addTo(undo, current, attended, at) : undo,
        this::onReply);
  }

  private void onReply(StoreReply reply) {
    Consumer<Boolean> waiting = onFirstTry;
    if (waiting != null) {
      onFirstTry = null;
      attended = reply instanceof StoreReply.Written;
      waiting.accept(attended);
    }
    if (reply instanceof StoreReply.Found found && found.stored() instanceof KeyRecord current) {
      WriteContext at = context.writeContext(current.id());
      ConditionalWrite again = claim.rollBack(current, at);
      if (again != null) {
        write(again, current, at);
        return;
      }
    }
    // Not finding the claim proves nothing until its deadline: it may still be on its way.
    if (reply instanceof StoreReply.Written
        || (reply instanceof StoreReply.Found found && found.now() > landsUntil)
        || (reply instanceof StoreReply.Unreadable unreadable && unreadable.now() > landsUntil)) {
      onDone.run();
    } else {
      context.loop.schedule(ExchangeContext.pauseMillis(tries++), this::run);
    }
  }
}
