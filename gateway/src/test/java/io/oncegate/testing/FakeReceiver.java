package io.oncegate.testing;

import static java.util.stream.Collectors.toMap;
import static org.awaitility.Awaitility.await;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import java.net.http.HttpHeaders;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A server as the receiver of events. Each path stands for one entry of {@code notify}. */
public record FakeReceiver(FakeProvider server) implements AutoCloseable {
  public static final String SECRET = "whsec_" + "c2VjcmV0".repeat(4);

  public static FakeReceiver start() {
    return new FakeReceiver(FakeProvider.start());
  }

  /** An item of {@code notify}, with any further settings. */
  public String entry(String path, String settings) {
    return "{url: \"%s%s\", secret: %s, %s}".formatted(server.url(), path, SECRET, settings);
  }

  /** By the Standard Webhooks project's own library. */
  public static boolean isSigned(Message post, String secret) {
    var headers =
        Stream.of("webhook-id", "webhook-timestamp", "webhook-signature")
            .collect(toMap(name -> name, post::headers));
    try {
      new Webhook(secret).verify(post.text(), HttpHeaders.of(headers, (name, value) -> true));
      return true;
    } catch (WebhookVerificationException e) {
      return false;
    }
  }

  /** The accepted events about a key, without repeats, by timestamp and then by type. */
  public List<JsonNode> events(String path, String key) {
    var byId = new LinkedHashMap<String, JsonNode>();
    for (Message post : server.effects()) {
      if (post.target().equals(path) && post.json().at("/data/key").asString().equals(key)) {
        byId.put(post.header("webhook-id"), post.json());
      }
    }
    return byId.values().stream()
        .sorted(
            Comparator.comparing(
                event -> event.get("timestamp").asString() + event.get("type").asString()))
        .toList();
  }

  public List<JsonNode> awaitEvents(String path, String key, int count) {
    return await().until(() -> events(path, key), events -> events.size() >= count);
  }

  @Override
  public void close() {
    server.close();
  }
}
