package io.oncegate.loadtest.chaos.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.oncegate.loadtest.chaos.settings.Timings;
import io.oncegate.loadtest.support.Ports;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The HTTP server of all the providers, which also injects request faults. */
public final class ProviderServer implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 64 * 1024;

  /** Keeps requests at the provider for a moment, where a fault can catch them. */
  private static final int MAX_LATENCY_MILLIS = 30;

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final Map<String, ProviderAccount> accounts = new ConcurrentHashMap<>();
  private final int port = Ports.free();
  private long lastRequestId;

  public ProviderServer() {
    new ServerBootstrap()
        .group(loop)
        .channel(NioServerSocketChannel.class)
        .childHandler(
            new ChannelInitializer<Channel>() {
              @Override
              protected void initChannel(Channel channel) {
                channel
                    .pipeline()
                    .addLast(
                        new HttpServerCodec(),
                        new HttpObjectAggregator(MAX_BODY_BYTES),
                        new CallHandler());
              }
            })
        .bind(Ports.address(port))
        .syncUninterruptibly();
  }

  public int port() {
    return port;
  }

  public ProviderAccount open(String name, OptionalLong faultSeed) {
    ProviderAccount account = new ProviderAccount(faultSeed);
    accounts.put(name, account);
    return account;
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private ProviderAccount.PlannedAnswer serve(FullHttpRequest request) {
    ProviderAccount account = accounts.get(request.headers().get("Account", ""));
    QueryStringDecoder target = new QueryStringDecoder(request.uri());
    for (ProviderKind provider : ProviderKind.values()) {
      if (account == null || !provider.path(false).equals(target.path())) {
        continue;
      }
      if (request.method().equals(HttpMethod.POST)) {
        return account.post(
            provider, request.headers().get("Idempotency-Key"), request.content().toString(UTF_8));
      }
      if (provider == ProviderKind.COURIER && target.parameters().containsKey("reference")) {
        return account.search(target.parameters().get("reference").get(0));
      }
    }
    return new ProviderAccount.PlannedAnswer(
        404, "{\"error\":\"no such account or path\"}", false, null);
  }

  private void answer(Channel channel, ProviderAccount.PlannedAnswer outcome) {
    RequestFault fault = outcome.fault();
    if (fault == RequestFault.REQUEST_LOST || fault == RequestFault.ANSWER_LOST) {
      channel.close();
    } else if (fault == RequestFault.RATE_LIMITED) {
      channel.writeAndFlush(response(429, "{\"error\":\"slow down\"}"));
    } else if (fault == RequestFault.ERROR_AFTER_ACTING) {
      channel.writeAndFlush(response(500, "{\"error\":\"internal\"}"));
    } else {
      FullHttpResponse response = response(outcome.status(), outcome.body());
      if (outcome.replayed()) {
        response.headers().set("Idempotent-Replayed", "true");
      }
      if (fault == RequestFault.ANSWER_TRUNCATED) {
        response.content().writerIndex(response.content().writerIndex() / 2);
        channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
      } else {
        channel.writeAndFlush(response);
      }
    }
  }

  private FullHttpResponse response(int status, String body) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
    response
        .headers()
        .set("Content-Type", "application/json")
        .set("Content-Length", response.content().readableBytes())
        // New on every call, so that even the bank's replay can be told from its first answer.
        .set("Request-Id", ++lastRequestId);
    return response;
  }

  private final class CallHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
      ProviderAccount.PlannedAnswer outcome = serve(request);
      int delayMillis =
          outcome.fault() == RequestFault.ANSWER_LATE
              ? Timings.LATE_ANSWER_MILLIS
              : ThreadLocalRandom.current().nextInt(MAX_LATENCY_MILLIS);
      context
          .executor()
          .schedule(() -> answer(context.channel(), outcome), delayMillis, TimeUnit.MILLISECONDS);
    }

    /** Killed processes reset their connections. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
