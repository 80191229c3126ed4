package io.oncegate.proxy;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import java.util.List;

/**
 * Netty's decoder, with the proxy's limits, telling the connection about a head that is unfinished.
 */
final class RequestDecoder extends HttpRequestDecoder {
  private int headBytes;
  private boolean inBody;
  private boolean discarding;

  RequestDecoder() {
    super(
        new HttpDecoderConfig()
            .setMaxInitialLineLength(Framing.MAX_LINE_BYTES)
            .setMaxHeaderSize(Framing.MAX_HEADER_BYTES)
            .setMaxChunkSize(Integer.MAX_VALUE));
  }

  /** How much has arrived of a head whose end has not. */
  int unfinishedHeadBytes() {
    return inBody ? 0 : headBytes + actualReadableBytes();
  }

  void discardTheRest() {
    discarding = true;
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
      throws Exception {
    if (discarding) {
      in.skipBytes(in.readableBytes());
      return;
    }
    int before = in.readableBytes();
    super.decode(context, in, out);
    if (!out.isEmpty()) {
      inBody = !(out.get(out.size() - 1) instanceof LastHttpContent);
      headBytes = 0;
    } else if (!inBody) {
      headBytes += before - in.readableBytes();
    }
  }

  @Override
  protected void handleTransferEncodingChunkedWithContentLength(HttpMessage message) {
    throw new IllegalArgumentException("both Transfer-Encoding and Content-Length");
  }
}
