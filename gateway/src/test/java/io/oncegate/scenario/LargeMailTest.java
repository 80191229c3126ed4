package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertReplay;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.testing.Message;
import io.oncegate.testing.RawClient;
import io.oncegate.testing.TestGateway;
import java.io.ByteArrayOutputStream;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A mail with a large attachment, from a caller that names nothing. */
class LargeMailTest extends Scenario {
  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            mail:
              url: $provider
              key: {from: fingerprint, send: none}
              retention: 1h
          """);

  @Test
  void twentyMegabytesRetriedWithANewBoundaryAreSentOnce() {
    byte[] attachment = new byte[20_000_000];
    new Random(1).nextBytes(attachment);

    Message first = send("first-boundary", attachment);

    assertReplay(send("another", attachment), first);
    assertLedger(1, 1);
    attachment[10_000_000]++;
    assertAnswer(send("another", attachment), 201, "stored");
  }

  private Message send(String boundary, byte[] attachment) {
    String part = "--" + boundary + "\r\nContent-Disposition: form-data; name=";
    var body = new ByteArrayOutputStream();
    body.writeBytes(
        (part + "\"to\"\r\n\r\na@mail.example\r\n" + part + "\"file\"; filename=\"a.pdf\"\r\n\r\n")
            .getBytes(UTF_8));
    body.writeBytes(attachment);
    body.writeBytes(("\r\n--" + boundary + "--\r\n").getBytes(UTF_8));
    try (RawClient caller = RawClient.connect(gateway.proxyAddress())) {
      return caller
          .request(
              "POST",
              "/mail/messages",
              body.toByteArray(),
              "Content-Type: multipart/form-data; boundary=" + boundary)
          .read();
    }
  }
}
