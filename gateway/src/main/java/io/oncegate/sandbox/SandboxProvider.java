package io.oncegate.sandbox;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A sandbox provider. It acts at once; the demo can then hold its answer back, or lose it. */
abstract class SandboxProvider {
  private final String name;
  private final String collection;
  private final Ledger ledger;
  private @Nullable AnswerDelay watched;
  private boolean down;

  SandboxProvider(String name, String collection, String idPrefix) {
    this.name = name;
    this.collection = collection;
    this.ledger = new Ledger(idPrefix);
  }

  /** Answers a POST to the collection. A failed future is a cut connection. */
  abstract CompletableFuture<SandboxReply> take(Order order);

  /** Answers a GET of the collection. */
  SandboxReply search(String reference) {
    throw new SandboxException(405, "This provider cannot be searched.");
  }

  /** Answers a GET of the statement. */
  SandboxReply statement() {
    throw new SandboxException(404, "This provider has no statement.");
  }

  final String name() {
    return name;
  }

  final String collection() {
    return collection;
  }

  final Ledger ledger() {
    return ledger;
  }

  /** While it is down it takes no order and answers no search. */
  final void setDown(boolean down) {
    this.down = down;
  }

  final boolean isDown() {
    return down;
  }

  /** The next action with the line's reference is answered through that line. */
  final void watch(AnswerDelay line) {
    watched = line;
  }

  /** Answers for an entry that was just made. */
  final CompletableFuture<SandboxReply> confirm(ObjectNode entry) {
    SandboxReply reply = new SandboxReply(201, entry);
    return watched != null && watched.awaits(Ledger.referenceOf(entry))
        ? watched.hold(reply)
        : CompletableFuture.completedFuture(reply);
  }
}
