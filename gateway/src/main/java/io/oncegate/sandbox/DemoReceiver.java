package io.oncegate.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaders;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import tools.jackson.databind.JsonNode;

/** The application's endpoint for events, which takes only those signed as Standard Webhooks. */
final class DemoReceiver {
  static final String PATH = "/application/events";
  static final int MAX_EVENTS = 1000;
  private static final int KEY_BYTES = 32;
  private static final int TOLERANCE_SECONDS = 300;
  private static final String ALGORITHM = "HmacSHA256";

  private final byte[] key = new byte[KEY_BYTES];

  /** The latest events by {@code webhook-id}, since one may be delivered twice. */
  private final Map<String, JsonNode> events = new LinkedHashMap<>();

  DemoReceiver() {
    new SecureRandom().nextBytes(key);
  }

  String secret() {
    return "whsec_" + Base64.getEncoder().encodeToString(key);
  }

  SandboxReply receive(HttpHeaders headers, byte[] body) {
    String id = headers.get("webhook-id", "");
    String timestamp = headers.get("webhook-timestamp", "");
    byte[] expected = signature(id, timestamp, body).getBytes(UTF_8);
    if (Arrays.stream(headers.get("webhook-signature", "").split(" "))
        .noneMatch(given -> MessageDigest.isEqual(expected, given.getBytes(UTF_8)))) {
      throw new SandboxException(401, "webhook-signature does not match.");
    }
    if (!timestamp.matches("\\d{1,18}")
        || Math.abs(Instant.now().getEpochSecond() - Long.parseLong(timestamp))
            > TOLERANCE_SECONDS) {
      throw new SandboxException(401, "webhook-timestamp is not within five minutes of now.");
    }
    events.putIfAbsent(id, Order.parse(body));
    if (events.size() > MAX_EVENTS) {
      events.remove(events.keySet().iterator().next());
    }
    return new SandboxReply(200, SandboxReply.object());
  }

  /** One record's events, in the order of their arrival. */
  List<JsonNode> about(String upstream, String recordKey) {
    return events.values().stream()
        .filter(event -> upstream.equals(event.at("/data/upstream").stringValue("")))
        .filter(event -> recordKey.equals(event.at("/data/key").stringValue("")))
        .toList();
  }

  private String signature(String id, String timestamp, byte[] body) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      mac.update((id + "." + timestamp + ".").getBytes(UTF_8));
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
    }
  }
}
