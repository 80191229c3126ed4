package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;

/** A caller on one socket. It never retries and sends just the bytes it is given. */
public final class RawClient implements AutoCloseable {
  private static final int READ_TIMEOUT_MILLIS = 30_000;

  private final Socket socket;
  private final InputStream in;

  public static RawClient connect(InetSocketAddress address) {
    return new RawClient(SocketFactory.getDefault(), address);
  }

  public static RawClient connectTls(InetSocketAddress address, SSLContext tls) {
    return new RawClient(tls.getSocketFactory(), address);
  }

  /** One request and its response, on a connection of their own. */
  public static Message call(
      InetSocketAddress address, String method, String target, String body, String... headers) {
    try (var client = connect(address)) {
      return client.request(method, target, body, headers).read();
    }
  }

  private RawClient(SocketFactory factory, InetSocketAddress address) {
    try {
      socket = factory.createSocket(address.getAddress(), address.getPort());
      socket.setSoTimeout(READ_TIMEOUT_MILLIS);
      socket.setTcpNoDelay(true);
      in = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a well-formed request. Headers are whole lines, such as {@code "Accept: text/csv"}. */
  public RawClient request(String method, String target, String body, String... headers) {
    return request(method, target, body.getBytes(UTF_8), headers);
  }

  public RawClient request(String method, String target, byte[] body, String... headers) {
    var lines = new ArrayList<>(List.of(method + " " + target + " HTTP/1.1"));
    if (Arrays.stream(headers).noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: 127.0.0.1:" + socket.getPort());
    }
    lines.addAll(List.of(headers));
    if (body.length > 0 || !List.of("GET", "HEAD").contains(method)) {
      lines.add("Content-Length: " + body.length);
    }
    return send(String.join("\r\n", lines) + "\r\n\r\n").send(body);
  }

  /** Sends one byte for each character. */
  public RawClient send(String text) {
    return send(text.getBytes(ISO_8859_1));
  }

  public RawClient send(byte[] bytes) {
    try {
      socket.getOutputStream().write(bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The next response, which may be a 1xx. Throws if it is cut short. */
  public Message read() {
    Message head = readHead();
    if (head.status() < 200 || head.status() == 204 || head.status() == 304) {
      return head;
    }
    try {
      return head.readBody(in, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The next response without its body: for HEAD, or to read a stream by {@link #input}. */
  public Message readHead() {
    try {
      return Message.readHead(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public InputStream input() {
    return in;
  }

  /** Waits for the peer's next move: true if it closes or resets, false if it sends a byte. */
  public boolean isClosedByPeer() {
    try {
      return in.read() < 0;
    } catch (SocketException reset) {
      return true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the sending half only. */
  public void shutdownOutput() throws IOException {
    socket.shutdownOutput();
  }

  /** Hangs up. */
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
