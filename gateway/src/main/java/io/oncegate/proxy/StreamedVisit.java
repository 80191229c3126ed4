package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.oncegate.core.Policy;
import io.oncegate.core.Problem;
import io.oncegate.core.Request;
import io.oncegate.upstream.ProviderLink;
import io.oncegate.upstream.StreamedCall;

/** An unprotected request on its way through. */
record StreamedVisit(StreamedCall call) implements Visit {
  static StreamedVisit start(
      ProviderLink link, Request head, long length, Policy.Timeouts timeouts, Responder responder)
      throws Refusal {
    StreamedCall call = link.stream(head, length, timeouts, responder, responder::onRoomForBody);
    if (call == null) {
      throw new Refusal(Problem.OVERLOADED, "Too many requests are waiting for this provider.");
    }
    responder.onStreaming();
    return new StreamedVisit(call);
  }

  @Override
  public void onContent(ByteBuf content) {
    call.content(content);
  }

  @Override
  public void onReadComplete() {
    call.flush();
  }

  @Override
  public boolean hasRoom() {
    return call.isWritable();
  }

  @Override
  public void onEnd() {
    call.end();
  }

  @Override
  public void onAbandoned() {
    call.cancel();
  }
}
