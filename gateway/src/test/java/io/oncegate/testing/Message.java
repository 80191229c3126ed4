package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP/1.1 request or response as it crossed a socket, parsed without any gateway code. */
public final class Message {
  private final List<String> lines;
  private final byte[] body;

  private Message(List<String> lines, byte[] body) {
    this.lines = List.copyOf(lines);
    this.body = body;
  }

  /** Reads the start line and the headers, and leaves the body in the stream. */
  static Message readHead(InputStream in) throws IOException {
    return new Message(readUntilBlankLine(in), new byte[0]);
  }

  /** Reads the body that this head announces. One that is cut short is an EOFException. */
  Message readBody(InputStream in, boolean mayEndAtClose) throws IOException {
    if (header("Transfer-Encoding") != null) {
      return new Message(lines, readChunks(in));
    }
    if (header("Content-Length") != null) {
      return new Message(lines, readExactly(in, Integer.parseInt(header("Content-Length"))));
    }
    return mayEndAtClose ? new Message(lines, in.readAllBytes()) : this;
  }

  /** The start line and the header lines, exactly as they came. */
  public String head() {
    return String.join("\r\n", lines) + "\r\n\r\n";
  }

  public String method() {
    return startLinePart(0);
  }

  /** A request's path and query, still encoded. */
  public String target() {
    return startLinePart(1);
  }

  public int status() {
    return Integer.parseInt(startLinePart(1));
  }

  /** The first value of a header, or null. */
  public String header(String name) {
    return headers(name).stream().findFirst().orElse(null);
  }

  public List<String> headers(String name) {
    return lines.stream()
        .skip(1)
        .filter(line -> line.regionMatches(true, 0, name + ":", 0, name.length() + 1))
        .map(line -> line.substring(name.length() + 1).strip())
        .toList();
  }

  /** The body, without chunk framing. */
  public byte[] body() {
    return body.clone();
  }

  public String text() {
    return new String(body, UTF_8);
  }

  public JsonNode json() {
    return JsonMapper.shared().readTree(body);
  }

  @Override
  public String toString() {
    return head() + new String(body, 0, Math.min(body.length, 1000), UTF_8);
  }

  private String startLinePart(int index) {
    return lines.get(0).split(" ", 3)[index];
  }

  private static byte[] readChunks(InputStream in) throws IOException {
    var body = new ByteArrayOutputStream();
    int size;
    while ((size = Integer.parseInt(readLine(in), 16)) > 0) {
      body.write(readExactly(in, size));
      readLine(in);
    }
    readUntilBlankLine(in);
    return body.toByteArray();
  }

  private static byte[] readExactly(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException("closed after " + bytes.length + " of " + length + " bytes");
    }
    return bytes;
  }

  private static List<String> readUntilBlankLine(InputStream in) throws IOException {
    var lines = new ArrayList<String>();
    for (String line = readLine(in); !line.isEmpty(); line = readLine(in)) {
      lines.add(line);
    }
    return lines;
  }

  private static String readLine(InputStream in) throws IOException {
    var line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the peer closed the connection");
      }
      line.write(next);
    }
    return new String(line.toByteArray(), 0, line.size() - 1, ISO_8859_1);
  }
}
