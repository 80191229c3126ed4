package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.oncegate.content.JsonText;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Response;

/**
 * The handler of a caller's request for an OAuth token under {@code auth}. An SDK that insists on
 * drawing one gets the caller's own token back, so that none of the provider's leaves the gateway.
 */
final class OwnTokenHandler implements RequestHandler {
  private final String token;
  private final Responder responder;

  OwnTokenHandler(String token, Responder responder) {
    this.token = token;
    this.responder = responder;
  }

  @Override
  public void onContent(ByteBuf content) {
    content.release();
  }

  @Override
  public void onEnd() {
    Response grant =
        new Response(
            200,
            Headers.of("Content-Type", "application/json", "Cache-Control", "no-store"),
            Bytes.utf8(
                "{\"access_token\":%s,\"token_type\":\"Bearer\",\"expires_in\":3600}"
                    .formatted(JsonText.quote(token))));
    responder.answer(
        new Answer.Relay(grant, IdempotencyStatus.UNPROTECTED, false, null),
        /* duplicatePrevented= */ false);
  }
}
