package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.oncegate.config.Route;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Request;
import io.oncegate.core.policy.Policy;
import io.oncegate.identity.IssuedToken;
import java.util.concurrent.TimeUnit;

/**
 * The handler of a request for an OAuth token. It is never recorded, and the token is noted before
 * its caller can use it.
 */
final class TokenHandler implements RequestHandler {
  private static final Answer.Failure LOST =
      new Answer.Failure(
          Problem.OUTCOME_UNKNOWN,
          "The provider's answer to this token request is missing. Ask again.",
          IdempotencyStatus.UNPROTECTED,
          0);

  private final Destination.LoopClients clients;
  private final Route route;
  private final long retentionMillis;
  private final Request head;
  private final RequestBody body;
  private final Responder responder;

  /**
   * {@code retentionMillis} is the longest among the routes whose requests will carry the token.
   */
  TokenHandler(
      Destination.LoopClients clients,
      Route route,
      long retentionMillis,
      Request head,
      RequestBody body,
      Responder responder) {
    this.clients = clients;
    this.route = route;
    this.retentionMillis = retentionMillis;
    this.head = head;
    this.body = body;
    this.responder = responder;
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
    Policy.Timeouts timeouts = route.policy().timeouts();
    long sendByNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeouts.connectMillis());
    clients
        .client()
        .attempt(
            request,
            route.policy(),
            sendByNanos,
            timeouts.responseMillis(),
            outcome -> onOutcome(request, outcome));
  }

  private void onOutcome(Request request, Outcome outcome) {
    if (outcome instanceof Outcome.Answered answered) {
      Answer relay =
          new Answer.Relay(
              answered.response(), IdempotencyStatus.UNPROTECTED, false, answered.overflow());
      IssuedToken token = IssuedToken.of(request, answered.response(), route.identity());
      if (token == null) {
        finish(relay);
      } else {
        clients
            .exchanges()
            .tokens()
            .note(token, route.identity().url().hash(), retentionMillis, () -> finish(relay));
      }
    } else if (outcome instanceof Outcome.NotSent notSent) {
      finish(
          new Answer.Failure(
              Problem.UPSTREAM_UNREACHABLE,
              "Cause: " + notSent.cause() + ".",
              IdempotencyStatus.UNPROTECTED,
              0));
    } else {
      finish(LOST);
    }
  }

  private void finish(Answer answer) {
    body.release();
    responder.answer(answer, /* duplicatePrevented= */ false);
  }
}
