package io.oncegate.proxy;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Response;
import io.oncegate.http.MemoryBudget;
import io.oncegate.webhook.Webhook;

/**
 * The handler of a webhook delivery, which is read whole and verified. Only then is the handler
 * opened that would have served it, so a forgery reaches neither the store nor the upstream.
 */
record VerifyHandler(
    MemoryBudget budget,
    Webhook webhook,
    Request head,
    RequestBody body,
    Responder responder,
    Opener next)
    implements RequestHandler {
  private static final Answer PROBE_ANSWER =
      new Answer.Relay(
          new Response(200, Headers.NONE, Bytes.EMPTY), IdempotencyStatus.UNPROTECTED, false, null);

  /** Opens the handler for a body of this length. */
  interface Opener {
    RequestHandler open(long length) throws RefusedRequestException;
  }

  @Override
  public void onContent(ByteBuf content) {
    body.addOrFail(content, responder);
  }

  @Override
  public void onAbandoned() {
    body.release();
  }

  @Override
  public void onEnd() {
    Request request = body.complete(head);
    // The next handler reserves the body again, and must not find its room taken by this one.
    body.release();
    String refusal =
        requireNonNull(webhook.verifier()).refusal(request, System.currentTimeMillis());
    if (refusal == null) {
      handOn(request.body());
    } else if (webhook.isProbe(request)) {
      responder.answer(PROBE_ANSWER, false);
    } else {
      responder.fail(Answer.of(Problem.SIGNATURE_INVALID, refusal));
    }
  }

  private void handOn(Bytes content) {
    RequestHandler handler;
    try {
      handler = next.open(content.size());
    } catch (RefusedRequestException refusal) {
      responder.fail(refusal.failure());
      return;
    }
    handler.onContent(Unpooled.wrappedBuffer(content.array()));
    if (responder.isDone()) {
      handler.onAbandoned();
      return;
    }
    // A stream reserves nothing, but this one holds a whole body.
    if (responder.isStreaming()) {
      MemoryBudget.Share memory = budget.share();
      memory.growTo(content.size());
      responder.whenDone(memory::release);
    }
    handler.onEnd();
  }
}
