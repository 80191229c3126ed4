package io.oncegate.sandbox;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.node.ObjectNode;

/** Serves each provider's collection and ledger under its path, and the receiver of events. */
final class ProviderHandler extends SimpleChannelInboundHandler<FullHttpRequest> {
  /** What a provider that is down asks for. It is long enough to watch the worker wait. */
  private static final int RETRY_AFTER_SECONDS = 3;

  private final Map<String, SandboxProvider> byPath;
  private final DemoReceiver receiver;

  ProviderHandler(Map<String, SandboxProvider> byPath, DemoReceiver receiver) {
    this.byPath = byPath;
    this.receiver = receiver;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
    Channel channel = context.channel();
    boolean losesAnswer = request.headers().contains("Sandbox-Answer", "lose", true);
    try {
      route(request)
          .whenComplete(
              (reply, cut) -> {
                if (cut == null && !losesAnswer) {
                  write(channel, reply);
                } else {
                  channel.close();
                }
              });
    } catch (SandboxException refusal) {
      write(channel, refusal.reply());
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  private CompletableFuture<SandboxReply> route(FullHttpRequest request) {
    if (request.decoderResult().isFailure()) {
      throw new SandboxException(400, "The request is not valid HTTP.");
    }
    QueryStringDecoder target = new QueryStringDecoder(request.uri());
    if (request.method().equals(HttpMethod.POST) && target.rawPath().equals(DemoReceiver.PATH)) {
      return CompletableFuture.completedFuture(
          receiver.receive(request.headers(), ByteBufUtil.getBytes(request.content())));
    }
    int slash = target.rawPath().lastIndexOf('/');
    SandboxProvider provider = byPath.get(target.rawPath().substring(0, Math.max(slash, 0)));
    if (provider == null) {
      throw new SandboxException(404, "The sandbox has nothing at this path.");
    }
    String call = request.method() + " " + target.rawPath().substring(slash + 1);
    if (provider.isDown() && call.endsWith(" " + provider.collection())) {
      throw new SandboxException(503, "The provider is down.");
    }
    if (call.equals("POST " + provider.collection())) {
      return provider.take(
          Order.read(
              request.headers().get("Idempotency-Key"), ByteBufUtil.getBytes(request.content())));
    }
    if (call.equals("GET " + provider.collection())) {
      return CompletableFuture.completedFuture(provider.search(reference(target)));
    }
    if (call.equals("GET ledger")) {
      return CompletableFuture.completedFuture(listing(provider.ledger().all()));
    }
    if (call.equals("GET statement")) {
      return CompletableFuture.completedFuture(provider.statement());
    }
    throw new SandboxException(
        404, "This provider has POST /" + provider.collection() + " and GET /ledger.");
  }

  private static String reference(QueryStringDecoder target) {
    try {
      return target.parameters().getOrDefault("reference", List.of("")).get(0);
    } catch (IllegalArgumentException e) {
      throw new SandboxException(400, "The query has a malformed percent-encoding.");
    }
  }

  private static SandboxReply listing(List<ObjectNode> entries) {
    ObjectNode json = SandboxReply.object().put("count", entries.size());
    json.putArray("entries").addAll(entries);
    return new SandboxReply(200, json);
  }

  private static void write(Channel channel, SandboxReply reply) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.valueOf(reply.status()),
            Unpooled.wrappedBuffer(reply.bytes()));
    response.headers().set("Content-Type", reply.contentType());
    response.headers().setInt("Content-Length", response.content().readableBytes());
    if (response.status().equals(HttpResponseStatus.SERVICE_UNAVAILABLE)) {
      response.headers().setInt("Retry-After", RETRY_AFTER_SECONDS);
    }
    channel.writeAndFlush(response);
  }
}
