package io.oncegate.loadtest.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** An HTTP server with one thread, which can be taken off its port and put back. */
public final class LoopbackServer implements AutoCloseable {
  private static final int MAX_BODY_BYTES = 64 * 1024;

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final ChannelGroup channels = new DefaultChannelGroup(loop.next());
  private final int port = Ports.free();
  private final BiConsumer<Channel, FullHttpRequest> handler;
  private int outages;

  /** Starts it. A request is valid only until the handler returns. */
  public LoopbackServer(BiConsumer<Channel, FullHttpRequest> handler) {
    this.handler = handler;
    listen();
  }

  public int port() {
    return port;
  }

  /** Closes its connections and refuses new ones meanwhile. Outages may overlap. */
  public void downDuring(Runnable meanwhile) {
    beginOutage();
    try {
      meanwhile.run();
    } finally {
      endOutage();
    }
  }

  public static FullHttpResponse json(int status, String body) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(status),
            Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
    response
        .headers()
        .set("Content-Type", "application/json")
        .set("Content-Length", response.content().readableBytes());
    return response;
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private synchronized void beginOutage() {
    outages++;
    // A connection may be accepted while the listener closes.
    while (!channels.isEmpty()) {
      channels.close().awaitUninterruptibly();
    }
  }

  private synchronized void endOutage() {
    if (--outages == 0) {
      listen();
    }
  }

  private void listen() {
    channels.add(
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channels.add(channel);
                    channel
                        .pipeline()
                        .addLast(
                            new HttpServerCodec(),
                            new HttpObjectAggregator(MAX_BODY_BYTES),
                            new CallHandler());
                  }
                })
            .bind(Ports.address(port))
            .syncUninterruptibly()
            .channel());
  }

  private final class CallHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
      handler.accept(context.channel(), request);
    }

    /** Killed processes reset their connections. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      context.close();
    }
  }
}
