package io.oncegate.upstream;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Outcome;
import io.oncegate.core.message.Request;
import io.oncegate.core.message.Response;
import io.oncegate.spi.Loop;
import io.oncegate.spi.ReceiverClient;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One post to a receiver of events. The response's head is the whole answer; its body is read and
 * dropped, only so that the connection can be used again.
 */
final class StatusCall implements Pool.Taker, ResponseListener {
  private static final long CONNECT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int MAX_BODY_BYTES = 64 << 10;

  private final Loop loop;
  private final RequestHeads heads;
  private final Request request;
  private final Consumer<Outcome> then;
  private final long startNanos;
  private @Nullable UpstreamConnection connection;
  private Loop.@Nullable Timer timer;
  private @Nullable Response head;
  private long bodyBytes;

  StatusCall(Loop loop, RequestHeads heads, Request request, Consumer<Outcome> then) {
    this.loop = loop;
    this.heads = heads;
    this.request = request;
    this.then = then;
    this.startNanos = loop.nanoTime();
  }

  void start(Pool pool) {
    pool.acquire(this, startNanos, startNanos + CONNECT_NANOS);
  }

  @Override
  public IdleLimit idleLimit() {
    return IdleLimit.USUAL;
  }

  @Override
  public void onConnection(UpstreamConnection open) {
    connection = open;
    long spentMillis = TimeUnit.NANOSECONDS.toMillis(loop.nanoTime() - startNanos);
    timer =
        loop.schedule(
            ReceiverClient.TIMEOUT_MILLIS - spentMillis, () -> hangUp("no response came in time"));
    RequestUpload upload = open.begin(request, this);
    heads.write(open.writer(), request, request.body().size(), true);
    upload.content(Unpooled.wrappedBuffer(request.body().array()));
    upload.end();
  }

  @Override
  public void onNoConnection(String cause) {
    then.accept(new Outcome.NotSent(cause));
  }

  @Override
  public void onHead(int status, Headers headers, long length) {
    head = new Response(status, headers, Bytes.EMPTY);
  }

  @Override
  public void onContent(ByteBuf content) {
    bodyBytes += content.readableBytes();
    content.release();
    if (bodyBytes > MAX_BODY_BYTES) {
      hangUp("the response is too large");
    }
  }

  @Override
  public void onEnd(boolean certain) {
    report(new Outcome.Answered(requireNonNull(head), null));
  }

  @Override
  public void onLost(String cause) {
    report(head == null ? new Outcome.Lost(cause) : new Outcome.Answered(head, null));
  }

  @Override
  public void onRefused(String cause) {
    report(new Outcome.NotSent(cause));
  }

  private void hangUp(String cause) {
    requireNonNull(connection).close();
    onLost(cause);
  }

  /** Later, because a failed write is noticed while the post is still being started. */
  private void report(Outcome outcome) {
    requireNonNull(timer).cancel();
    loop.execute(() -> then.accept(outcome));
  }
}
