package io.oncegate.upstream;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.core.policy.Policy;
import io.oncegate.http.ResponseSink;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** An unprotected request, streamed to the provider no faster than the provider reads it. */
public final class StreamedCall extends ProviderCall implements ResponseSink.Flow {
  private static final int MAX_EARLY_BYTES = 32 << 10;

  private final Request head;
  private final long length;
  private final Policy.Timeouts timeouts;
  private final ResponseSink sink;
  private final Runnable onWritable;

  /** What came before there was a connection. */
  private final Queue<ByteBuf> early = new ArrayDeque<>(2);

  private long earlyBytes;
  private @Nullable RequestUpload upload;
  private @Nullable ResponseRelay relay;
  private boolean ended;
  private boolean cancelled;

  StreamedCall(
      NettyUpstreamClient client,
      Request head,
      long length,
      Policy.Timeouts timeouts,
      ResponseSink sink,
      Runnable onWritable) {
    super(client);
    this.head = head;
    this.length = length;
    this.timeouts = timeouts;
    this.sink = sink;
    this.onWritable = onWritable;
  }

  /** Takes the buffer over. */
  public void content(ByteBuf content) {
    RequestUpload open = open();
    if (open != null) {
      open.content(content);
    } else if (relay == null && !cancelled) {
      earlyBytes += content.readableBytes();
      early.add(content);
    } else {
      content.release();
    }
  }

  public void flush() {
    RequestUpload open = open();
    if (open != null) {
      requireNonNull(relay).onActivity();
      open.flush();
    }
  }

  public void end() {
    ended = true;
    RequestUpload open = open();
    if (open != null) {
      open.end();
    }
  }

  public boolean isWritable() {
    RequestUpload open = open();
    return open != null ? open.isWritable() : earlyBytes < MAX_EARLY_BYTES;
  }

  /** Nothing settles a request that has no key. */
  @Override
  public IdleLimit idleLimit() {
    return IdleLimit.CAUTIOUS;
  }

  @Override
  public void onConnection(UpstreamConnection fresh) {
    if (cancelled) {
      fresh.close();
      return;
    }
    relay =
        new ResponseRelay(
            client.loop, fresh, sink, timeouts.responseMillis(), timeouts.lateMillis()) {
          @Override
          public void onHead(int status, Headers headers, long declared) {
            onStatus(status);
            super.onHead(status, headers, declared);
          }

          @Override
          public void onWritable() {
            onActivity();
            onWritable.run();
          }
        };
    upload = fresh.begin(head, relay);
    client.heads.write(fresh.writer(), authenticated(head), length, false);
    boolean waited = !early.isEmpty();
    while (!early.isEmpty()) {
      content(early.remove());
    }
    earlyBytes = 0;
    if (ended) {
      end();
    } else if (waited) {
      flush();
      onWritable.run();
    }
  }

  @Override
  public void onNoConnection(String cause) {
    cancel();
    sink.fail(ResponseRelay.unreachable(cause));
  }

  @Override
  public void resume() {
    if (relay != null) {
      relay.resume();
    }
  }

  @Override
  public void cancel() {
    cancelled = true;
    early.forEach(ByteBuf::release);
    early.clear();
    if (relay != null) {
      relay.cancel();
    }
  }

  private @Nullable RequestUpload open() {
    return relay == null || relay.isDone() ? null : upload;
  }
}
