package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.oncegate.testing.Certificates;
import io.oncegate.testing.GatewayProcess;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.TestGateway;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code settle} runs from the end of an attempt, so what has not left by then must never leave. A
 * provider that stops reading stands for a path that has stalled.
 */
class AbandonedRequestTest {
  /** More than the provider's socket takes unread, and less than the gateway's. */
  private static final String BODY = "{\"note\":\"" + "x".repeat(64 << 10) + "end\"}";

  private static final String YAML = "upstreams: {bank: {url: \"%s://127.0.0.1:%d\", %s}}";
  private static final String IMPATIENT = "timeouts: {response: 1s, late: 1s}";

  @Test
  void theRestIsDroppedWhenTheGatewayStopsListening() throws IOException {
    try (ServerSocket server = listen(ServerSocketFactory.getDefault());
        var gateway = TestGateway.start(YAML.formatted("http", server.getLocalPort(), IMPATIENT))) {
      assertDroppedOnTimeout(gateway, server, BODY);
    }
  }

  @Test
  void soIsWhatTlsStillHolds(@TempDir Path folder) throws IOException {
    Certificates certificates = new Certificates(folder);
    String settings = IMPATIENT + ", tls: {ca: \"" + certificates.ca() + "\"}";
    try (ServerSocket server =
            listen(certificates.loopbackServer().context().getServerSocketFactory());
        var gateway = TestGateway.start(YAML.formatted("https", server.getLocalPort(), settings))) {
      assertDroppedOnTimeout(gateway, server, " ".repeat(8 << 20) + BODY);
    }
  }

  @Test
  void theRestIsDroppedWhenTheGatewayIsKilled() throws IOException {
    try (ServerSocket server = listen(ServerSocketFactory.getDefault());
        var gateway = GatewayProcess.start(YAML.formatted("http", server.getLocalPort(), ""));
        RawClient caller = gateway.begin("/bank/payments", "k", BODY);
        Socket stalled = acceptRequest(server)) {
      gateway.kill();

      assertThat(caller.isClosedByPeer()).isTrue();
      assertNeverWhole(stalled);
    }
  }

  @Test
  void aConnectionThatOwesNothingEndsWithoutAReset() throws IOException {
    try (ServerSocket server = listen(ServerSocketFactory.getDefault());
        var gateway = TestGateway.start(YAML.formatted("http", server.getLocalPort(), ""));
        RawClient caller = gateway.begin("/bank/payments", "k", "{}");
        Socket served = acceptRequest(server)) {
      String answer = "HTTP/1.1 201 Created\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
      served.getOutputStream().write(answer.getBytes(ISO_8859_1));

      assertAnswer(caller.read(), 201, "stored");
      assertThat(served.getInputStream().readAllBytes()).asString(ISO_8859_1).endsWith("{}");
    }
  }

  private static void assertDroppedOnTimeout(TestGateway gateway, ServerSocket server, String body)
      throws IOException {
    try (RawClient caller = gateway.begin("/bank/payments", "k", body);
        Socket stalled = acceptRequest(server)) {
      assertProblem(caller.read(), 504, "outcome_unknown");
      gateway.awaitState("bank", "k", "unknown");

      assertNeverWhole(stalled);
    }
  }

  private static void assertNeverWhole(Socket stalled) {
    ByteArrayOutputStream arrived = new ByteArrayOutputStream();
    assertThatThrownBy(() -> stalled.getInputStream().transferTo(arrived))
        .hasMessageContaining("reset");
    assertThat(arrived.size()).isLessThan(BODY.length());
  }

  private static ServerSocket listen(ServerSocketFactory factory) throws IOException {
    ServerSocket server = factory.createServerSocket();
    server.setReceiveBufferSize(4096);
    server.setSoTimeout(30_000);
    server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    return server;
  }

  /** Returns once the request is on its way. */
  private static Socket acceptRequest(ServerSocket server) throws IOException {
    Socket socket = server.accept();
    socket.setSoTimeout(30_000);
    if (socket instanceof SSLSocket tls) {
      tls.startHandshake();
    } else {
      assertThat(socket.getInputStream().read()).isEqualTo('P');
    }
    return socket;
  }
}
