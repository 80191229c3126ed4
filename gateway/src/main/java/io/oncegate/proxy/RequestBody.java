package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.oncegate.config.Route;
import io.oncegate.content.Source;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Request;
import io.oncegate.http.BodyBuffer;
import io.oncegate.http.MemoryBudget;

/** A request's body as it is collected, within its route's limit and the memory budget. */
final class RequestBody {
  /** Stands for the head and the exchange, so that bodiless requests are bounded too. */
  private static final int OVERHEAD_BYTES = 1 << 10;

  private final BodyBuffer buffer = new BodyBuffer();
  private final MemoryBudget budget;
  private final MemoryBudget.Share memory;
  private final long declared;
  private final int limit;
  private final int copies;

  /** Refuses at once if the declared length cannot be had. */
  RequestBody(MemoryBudget budget, Route route, long declared) throws RefusedRequestException {
    Source keyPlace = route.identity().key().send();
    this.budget = budget;
    this.memory = budget.share();
    this.declared = declared;
    this.limit = route.policy().limits().requestBodyBytes();
    this.copies = keyPlace != null && keyPlace.isInBody() ? 2 : 1;
    reserve(Math.max(0, declared));
  }

  /** Copies the content, which stays the caller's to release. */
  void add(ByteBuf content) throws RefusedRequestException {
    int capacity =
        buffer.capacityFor(
            content.readableBytes(),
            declared,
            (int) Math.min(limit, (budget.largest() - OVERHEAD_BYTES) / copies));
    reserve(capacity);
    buffer.add(content, capacity);
  }

  /** Takes the content over, and answers the request if there is no room for it. */
  void addOrFail(ByteBuf content, Responder responder) {
    try {
      add(content);
    } catch (RefusedRequestException refusal) {
      responder.fail(refusal.failure());
    } finally {
      content.release();
    }
  }

  Request complete(Request head) {
    return new Request(head.method(), head.path(), head.query(), head.headers(), buffer.take());
  }

  void release() {
    buffer.clear();
    memory.release();
  }

  private void reserve(long bytes) throws RefusedRequestException {
    if (bytes > limit) {
      throw new RefusedRequestException(
          Problem.BODY_TOO_LARGE, "The limit is " + limit + " bytes.");
    }
    long needed = bytes * copies + OVERHEAD_BYTES;
    if (needed > budget.largest()) {
      throw new RefusedRequestException(
          Problem.BODY_TOO_LARGE, "It can never fit in server.body_memory.");
    }
    if (!memory.tryGrowTo(needed)) {
      throw new RefusedRequestException(Problem.OVERLOADED, "Its memory for bodies is in use.");
    }
  }
}
