package io.oncegate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A gateway as its callers and operators see it. Headers are whole lines: {@code "Name: value"}.
 */
public interface RunningGateway extends AutoCloseable {
  InetSocketAddress proxyAddress();

  InetSocketAddress adminAddress();

  Path stateFolder();

  @Override
  void close();

  /** The token that the gateway made, which the calls here send; null if it made none. */
  default String adminToken() {
    return AdminTokens.find(stateFolder(), adminAddress());
  }

  default String proxyUrl() {
    return "http://127.0.0.1:" + proxyAddress().getPort();
  }

  default String adminUrl() {
    return "http://127.0.0.1:" + adminAddress().getPort();
  }

  /** Sends a request with no headers but these, and reads the response. */
  default Message call(String method, String target, String body, String... headers) {
    return RawClient.call(proxyAddress(), method, target, body, headers);
  }

  /** Posts JSON with this Idempotency-Key, or with none if it is null. */
  default Message post(String target, String key, String json, String... headers) {
    try (RawClient client = begin(target, key, json, headers)) {
      return client.read();
    }
  }

  /** Like {@link #post}, but leaves it to the test to read the response or hang up. */
  default RawClient begin(String target, String key, String json, String... headers) {
    var lines = new ArrayList<>(List.of(headers));
    lines.add("Content-Type: application/json");
    if (key != null) {
      lines.add("Idempotency-Key: " + key);
    }
    return RawClient.connect(proxyAddress())
        .request("POST", target, json, lines.toArray(String[]::new));
  }

  default Message adminGet(String target, String... headers) {
    return RawClient.call(
        adminAddress(), "GET", target, "", AdminTokens.signed(adminToken(), headers));
  }

  default Message adminPost(String target, Map<String, ?> body, String... headers) {
    var lines = new ArrayList<>(List.of(AdminTokens.signed(adminToken(), headers)));
    lines.add("Content-Type: application/json");
    String json = JsonMapper.shared().writeValueAsString(body);
    return RawClient.call(adminAddress(), "POST", target, json, lines.toArray(String[]::new));
  }

  /** The sum of a metric's samples whose labels contain all these texts. */
  default double metric(String name, String... labels) {
    return adminGet("/metrics")
        .text()
        .lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(line -> Arrays.stream(labels).allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  default void awaitReady() {
    await().until(() -> adminGet("/readyz").status() == 200);
  }

  /** The key's record, or a missing node. */
  default JsonNode record(String upstream, String key) {
    String query = "?upstream=" + upstream + "&key=" + URLEncoder.encode(key, UTF_8);
    return adminGet("/api/records" + query).json().path("records").path(0);
  }

  default JsonNode awaitState(String upstream, String key, String state) {
    return await()
        .until(
            () -> record(upstream, key), found -> found.path("state").asString("").equals(state));
  }

  /** The keys that wait for an operator, from every page of the list. */
  default List<String> unknownKeys(String upstream) {
    var keys = new ArrayList<String>();
    String cursor = "";
    while (true) {
      Message page = adminGet("/api/records?state=unknown&upstream=" + upstream + cursor);
      assertThat(page.status()).as("%s", page).isEqualTo(200);
      page.json().get("records").forEach(record -> keys.add(record.get("key").asString()));
      if (!page.json().hasNonNull("next")) {
        return keys;
      }
      cursor = "&cursor=" + page.json().get("next").asString();
    }
  }

  /** As an operator: it did not happen. */
  default Message release(String upstream, String key) {
    JsonNode record = record(upstream, key);
    return adminPost(
        "/api/records/" + record.get("id").asString() + "/release",
        Map.of("revision", record.get("revision"), "reason", "not on the statement"));
  }

  /** As an operator: it happened, and this is the answer. */
  default Message resolve(String upstream, String key, int status, String body) {
    JsonNode record = record(upstream, key);
    return adminPost(
        "/api/records/" + record.get("id").asString() + "/resolve",
        Map.of(
            "revision",
            record.get("revision"),
            "reason",
            "on the statement",
            "status",
            status,
            "body",
            body));
  }
}
