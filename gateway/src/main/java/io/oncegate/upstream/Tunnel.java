package io.oncegate.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpClientCodec;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Base64;

/** Asks an egress proxy, over a connection to it, for a tunnel to the provider. */
final class Tunnel extends SimpleChannelInboundHandler<HttpObject> {
  private final HttpClientCodec codec = new HttpClientCodec();
  private final Promise<Channel> ready;
  private final Runnable onOpen;

  /** The proxy gave no tunnel. */
  static final class Refused extends IOException {
    private static final long serialVersionUID = 1;
  }

  private Tunnel(Promise<Channel> ready, Runnable onOpen) {
    this.ready = ready;
    this.onOpen = onOpen;
  }

  static void open(
      Channel channel,
      URI proxy,
      InetSocketAddress provider,
      Promise<Channel> ready,
      Runnable onOpen) {
    String authority = NetUtil.toSocketAddressString(provider.getHostString(), provider.getPort());
    FullHttpRequest request =
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.CONNECT, authority, Unpooled.EMPTY_BUFFER);
    request.headers().set(HttpHeaderNames.HOST, authority);
    if (proxy.getUserInfo() != null) {
      request
          .headers()
          .set(
              HttpHeaderNames.PROXY_AUTHORIZATION,
              "Basic " + Base64.getEncoder().encodeToString(proxy.getUserInfo().getBytes(UTF_8)));
    }
    Tunnel tunnel = new Tunnel(ready, onOpen);
    channel.pipeline().addFirst(tunnel.codec, tunnel);
    channel.writeAndFlush(request, channel.voidPromise());
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpObject message) {
    if (message.decoderResult().isFailure()
        || (message instanceof HttpResponse response && response.status().code() != 200)) {
      ready.tryFailure(new Refused());
    } else if (message instanceof LastHttpContent && !ready.isDone()) {
      context.pipeline().remove(this).remove(codec);
      onOpen.run();
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    ready.tryFailure(new Refused());
  }
}
