package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** What a {@link FakeProvider} says, in each of the ways that HTTP/1.1 can frame it. */
public final class FakeResponse {
  private final int status;
  private final byte[] body;
  private final List<String> headers;

  /** Headers are whole lines, such as {@code "Retry-After: 1"}. */
  public FakeResponse(int status, byte[] body, String... headers) {
    this.status = status;
    this.body = body.clone();
    this.headers = List.of(headers);
  }

  public static FakeResponse json(int status, String body, String... headers) {
    var all = new ArrayList<>(List.of(headers));
    all.add("Content-Type: application/json");
    return new FakeResponse(status, body.getBytes(UTF_8), all.toArray(String[]::new));
  }

  public byte[] withLength() {
    return framed("Content-Length: " + body.length, body);
  }

  public byte[] closeDelimited() {
    return framed("Connection: close", body);
  }

  public byte[] chunked(int chunkBytes) {
    var chunks = new ByteArrayOutputStream();
    for (int start = 0; start < body.length; start += chunkBytes) {
      int size = Math.min(chunkBytes, body.length - start);
      chunks.writeBytes((Integer.toHexString(size) + "\r\n").getBytes(ISO_8859_1));
      chunks.write(body, start, size);
      chunks.writeBytes("\r\n".getBytes(ISO_8859_1));
    }
    chunks.writeBytes("0\r\n\r\n".getBytes(ISO_8859_1));
    return framed("Transfer-Encoding: chunked", chunks.toByteArray());
  }

  private byte[] framed(String framing, byte[] payload) {
    var lines = new ArrayList<>(List.of("HTTP/1.1 " + status + " Status", framing));
    lines.addAll(headers);
    var out = new ByteArrayOutputStream();
    out.writeBytes((String.join("\r\n", lines) + "\r\n\r\n").getBytes(ISO_8859_1));
    out.writeBytes(payload);
    return out.toByteArray();
  }
}
