package io.oncegate.proxy;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Problem;
import io.oncegate.http.MemoryBudget;
import io.oncegate.http.MessageWriter;
import io.oncegate.identity.CallerProof;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One caller's connection. Its requests are served one at a time, so answers keep their order. */
final class CallerConnection extends ChannelInboundHandlerAdapter {
  /** The event that tells a connection to close as soon as it has no request. */
  static final Object DRAIN = new Object();

  private static final Logger LOG = LoggerFactory.getLogger(CallerConnection.class);

  /** Up to this much of a refused body is read and dropped to keep the connection. */
  private static final long MAX_SKIPPED_BYTES = 256 << 10;

  /** A head takes this many times its size once it is parsed. */
  private static final int HEAD_EXPANSION = 4;

  private final ProxyContext context;
  private final Channel channel;
  private final @Nullable String ownPortOf;
  private final boolean surplus;
  private final RequestDecoder decoder = new RequestDecoder();
  private final MessageWriter writer;
  private final ConnectionTimeouts timeouts;
  private final MemoryBudget.Share headMemory;
  private final Future<?> ticker;

  /** Pipelined requests. Reading stops while there are any, so they fit in one read. */
  private final Queue<HttpObject> ahead = new ArrayDeque<>(2);

  private @Nullable CallerProof proof;
  private @Nullable Responder responder;
  private RequestHandler handler = RequestHandler.ANSWERED;
  private boolean receiving;
  private boolean skippable;
  private boolean closing;
  private boolean advancing;

  private CallerConnection(
      ProxyContext context, Channel channel, @Nullable String ownPortOf, boolean surplus) {
    this.context = context;
    this.channel = channel;
    this.ownPortOf = ownPortOf;
    this.surplus = surplus;
    this.writer = new MessageWriter(channel);
    this.timeouts = new ConnectionTimeouts(context.limits);
    this.headMemory = context.budget.share();
    this.ticker =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(
                this::onTick,
                ConnectionTimeouts.TICK_MILLIS,
                ConnectionTimeouts.TICK_MILLIS,
                TimeUnit.MILLISECONDS);
  }

  /** A {@code surplus} connection is over the limit, and stays only to be told so. */
  static void install(
      ProxyContext context, Channel channel, @Nullable String ownPortOf, boolean surplus) {
    CallerConnection connection = new CallerConnection(context, channel, ownPortOf, surplus);
    channel.pipeline().addLast(connection.decoder, connection);
  }

  EventLoop loop() {
    return channel.eventLoop();
  }

  /** Its client certificate, if it has one. The handshake is over once a request has been read. */
  CallerProof proof() {
    if (proof == null) {
      proof = ClientCertificates.of(channel);
    }
    return proof;
  }

  boolean isWritable() {
    return channel.isWritable();
  }

  /** Whether another request may follow the one that is being answered. */
  boolean canGoOn() {
    return !context.draining && (!receiving || skippable);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ahead.add((HttpObject) message);
    advance();
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    handler.onReadComplete();
    if (!closing
        && !headMemory.tryGrowTo((long) HEAD_EXPANSION * decoder.unfinishedHeadBytes())
        && responder == null) {
      refuseHeadless(Problem.OVERLOADED);
    }
    updateReading();
  }

  private void advance() {
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      // A caller that does not read its answers gets no more of them.
      while (!ahead.isEmpty()
          && (receiving || closing || (responder == null && channel.isWritable()))) {
        HttpObject message = ahead.remove();
        if (message instanceof HttpRequest request && !closing) {
          onHead(request);
        }
        if (message instanceof HttpContent content) {
          onContent(content);
        }
      }
    } finally {
      advancing = false;
    }
    updateReading();
  }

  private void onHead(HttpRequest request) {
    Responder own = begin(request);
    try {
      Framing.check(request);
      if (surplus) {
        throw new RefusedRequestException(Problem.OVERLOADED, "It has too many connections.");
      }
      boolean expects = HttpUtil.is100ContinueExpected(request);
      long length = Framing.length(request);
      skippable = !expects && length >= 0 && length <= MAX_SKIPPED_BYTES;
      handler = RequestDispatcher.dispatch(context, ownPortOf, request, own);
      if (expects) {
        writer.text("HTTP/1.1 100 Continue\r\n\r\n").flush();
      }
    } catch (RefusedRequestException refusal) {
      own.fail(refusal.failure());
    }
  }

  private Responder begin(HttpRequest request) {
    timeouts.restart();
    receiving = true;
    skippable = false;
    responder = new Responder(context, this, writer, request);
    return responder;
  }

  private void onContent(HttpContent content) {
    if (content.decoderResult().isFailure() || !receiving) {
      content.release();
      skippable = false;
      if (responder != null) {
        responder.fail(
            unfinished(Answer.of(Problem.BAD_REQUEST, "Its body is not framed correctly.")));
      }
      return;
    }
    // A stream may be of any size, so only its pauses are limited.
    if (responder != null && responder.isStreaming()) {
      timeouts.restart();
    }
    handler.onContent(content.content());
    if (content instanceof LastHttpContent) {
      receiving = false;
      takeHandler().onEnd();
      if (closing) {
        writer.whenWritten().addListener(ChannelFutureListener.CLOSE);
      }
    }
  }

  /** "Not sent" is untrue of a request that was streaming through. */
  private Answer.Failure unfinished(Answer.Failure failure) {
    return responder != null && responder.isStreaming()
        ? new Answer.Failure(
            failure.problem(),
            "Its beginning had already been passed on.",
            IdempotencyStatus.UNPROTECTED,
            0)
        : failure;
  }

  void onResponded(boolean keepAlive) {
    responder = null;
    timeouts.restart();
    headMemory.release();
    takeHandler().onAbandoned();
    if (!keepAlive || context.draining) {
      closing = true;
      writer.whenWritten().addListener(written -> closeGently());
    }
    advance();
  }

  /** Closing on unread input resets the connection, which can destroy the answer on its way. */
  private void closeGently() {
    if (!receiving) {
      channel.close();
    } else if (channel.pipeline().get(SslHandler.class) == null) {
      ((DuplexChannel) channel).shutdownOutput();
    }
  }

  /** Ends a response that cannot be finished. A reset, because a close could pass for its end. */
  void cut() {
    if (channel.isOpen()) {
      channel.config().setOption(ChannelOption.SO_LINGER, 0);
    }
    channel.close();
    onGone();
  }

  void updateReading() {
    channel.config().setAutoRead(ahead.isEmpty() && handler.hasRoom());
  }

  private RequestHandler takeHandler() {
    RequestHandler last = handler;
    handler = RequestHandler.ANSWERED;
    return last;
  }

  private ConnectionTimeouts.Phase phase() {
    if (!channel.isWritable() || (closing && !receiving)) {
      return ConnectionTimeouts.Phase.SENDING;
    }
    if (closing || surplus) {
      return ConnectionTimeouts.Phase.CLOSING;
    }
    if (receiving) {
      return handler.hasRoom()
          ? ConnectionTimeouts.Phase.RECEIVING
          : ConnectionTimeouts.Phase.SERVING;
    }
    if (responder != null) {
      return ConnectionTimeouts.Phase.SERVING;
    }
    return decoder.unfinishedHeadBytes() > 0
        ? ConnectionTimeouts.Phase.RECEIVING
        : ConnectionTimeouts.Phase.IDLE;
  }

  private void onTick() {
    ConnectionTimeouts.Phase phase = phase();
    if (!timeouts.tick(phase)) {
      return;
    }
    if (phase == ConnectionTimeouts.Phase.SENDING) {
      cut();
    } else if (phase == ConnectionTimeouts.Phase.RECEIVING && responder != null) {
      skippable = false;
      responder.fail(unfinished(Answer.of(Problem.REQUEST_TIMEOUT)));
    } else if (phase == ConnectionTimeouts.Phase.RECEIVING && !receiving) {
      refuseHeadless(Problem.REQUEST_TIMEOUT);
    } else {
      channel.close();
    }
  }

  private void refuseHeadless(Problem problem) {
    begin(new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.valueOf("-"), "/"))
        .fail(Answer.of(problem));
    decoder.discardTheRest();
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      timeouts.restart();
      // Later, because this can be called from within a write.
      loop().execute(this::onWritable);
    }
  }

  private void onWritable() {
    if (responder != null) {
      responder.onWritable();
    }
    advance();
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (DRAIN.equals(event) && phase() == ConnectionTimeouts.Phase.IDLE) {
      closing = true;
      writer.whenWritten().addListener(ChannelFutureListener.CLOSE);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    if (!(cause instanceof IOException || cause instanceof DecoderException)) {
      LOG.error("A caller's connection failed", cause);
    }
    channel.close();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    onGone();
  }

  private void onGone() {
    closing = true;
    receiving = false;
    ticker.cancel(false);
    ahead.forEach(ReferenceCountUtil::release);
    ahead.clear();
    takeHandler().onAbandoned();
    if (responder != null) {
      responder.onHangUp();
    }
    headMemory.release();
    writer.discard();
  }
}
