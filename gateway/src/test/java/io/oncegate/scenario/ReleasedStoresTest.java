package io.oncegate.scenario;

import static io.oncegate.scenario.Answers.assertAnswer;
import static io.oncegate.scenario.Answers.assertProblem;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.store.Samples;
import io.oncegate.store.codec.GoldenRecords;
import io.oncegate.testing.Message;
import io.oncegate.testing.RedisServer;
import io.oncegate.testing.TestGateway;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Today's gateway on the stores that the release ce1cecb wrote, under another {@code url}. The
 * requests and what each retry must lead to are those of scripts/golden/cases.mjs.
 */
class ReleasedStoresTest extends Scenario {
  private static final String FOLDER = "ce1cecb/";
  private static final String KEYS =
      ", encryption_keys: [\"" + Base64.getEncoder().encodeToString(Samples.key(1).array()) + "\"]";

  /** What counts in a record of today's, and did not count then. */
  private static final Map<String, String> NEW_HEADERS =
      Map.of("X-Tenant-Id", "another", "SOAPAction", "\"urn:Another\"");

  /** The longest that can be set. Once it has passed, the stores' unknown records are held. */
  private static final Duration PROVIDER_WINDOW = Duration.ofDays(3650);

  /** A store's own expiry is moved here, so that the records' bytes serve for good. */
  private final long expiresAt = System.currentTimeMillis() + Duration.ofDays(1).toMillis();

  private TestGateway gateway;

  @TestFactory
  Stream<DynamicTest> embedded(@TempDir Path folder) throws Exception {
    return retryAll(loadFile("embedded-plain.db", folder));
  }

  @TestFactory
  Stream<DynamicTest> embeddedAndEncrypted(@TempDir Path folder) throws Exception {
    return retryAll(loadFile("embedded-encrypted.db", folder) + KEYS);
  }

  @TestFactory
  Stream<DynamicTest> redis() throws Exception {
    return retryAll(loadRedis("redis-plain.txt"));
  }

  @TestFactory
  Stream<DynamicTest> redisAndEncrypted() throws Exception {
    return retryAll(loadRedis("redis-encrypted.txt") + KEYS);
  }

  private String loadFile(String name, Path folder) throws IOException, SQLException {
    Path file = folder.resolve("records.db");
    try (InputStream golden = getClass().getResourceAsStream("/golden/" + FOLDER + name)) {
      Files.copy(golden, file);
    }
    try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement sql = connection.createStatement()) {
      sql.execute("UPDATE records SET expires_at = " + expiresAt + " WHERE expires_at NOTNULL");
    }
    return "path: \"" + folder + "\"";
  }

  private String loadRedis(String name) throws IOException {
    RedisServer redis = own(RedisServer.start());
    for (String line : GoldenRecords.lines(FOLDER + name)) {
      String[] words = line.split(" ", 4);
      String key = bytes(words[1]);
      String value = bytes(words[3]);
      String reply =
          words[0].equals("ZADD")
              ? redis.cli("ZADD", key, words[2], value)
              : words[2].equals("-1")
                  ? redis.cli("SET", key, value)
                  : redis.cli("SET", key, value, "PXAT", String.valueOf(expiresAt));
      assertThat(reply).isIn("OK", "1");
    }
    return "redis: \"" + redis.url() + "\"";
  }

  private Stream<DynamicTest> retryAll(String store) throws IOException {
    String upstreams =
        String.join("\n", GoldenRecords.lines(FOLDER + "upstreams.yaml"))
            .replaceAll("preset: .*webhook.*", "$0\n    verify: false");
    gateway = gateway(upstreams + "\nstore: {" + store + "}");
    gateway.awaitReady();
    List<JsonNode> requests =
        GoldenRecords.lines(FOLDER + "requests.jsonl").stream()
            .map(JsonMapper.shared()::readTree)
            .toList();
    assertThat(gateway.adminGet("/api/records").json().get("records").findValuesAsString("id"))
        .as("the records that wait for an operator")
        .containsExactlyInAnyOrderElementsOf(
            requests.stream()
                .filter(request -> request.get("retry").asString().matches("held|resent|looked_up"))
                .map(request -> request.get("id").asString())
                .toList());
    return requests.stream()
        .map(
            request ->
                DynamicTest.dynamicTest(request.get("name").asString(), () -> retry(request)))
        .onClose(gateway::close);
  }

  private void retry(JsonNode request) {
    provider.clear();
    switch (request.get("retry").asString()) {
      case "replayed" -> assertReplayed(request, request.get("answer"));
      case "not_kept" -> assertProblem(send(request, NEW_HEADERS), 502, "response_not_kept");
      case "held" -> assertHeldUntilResolved(request);
      case "resent" -> {
        String claimedAt = record(request).get("first_claimed_at").asString();
        if (Instant.parse(claimedAt).plus(PROVIDER_WINDOW).isAfter(Instant.now().plusSeconds(60))) {
          assertRecovered(request, "POST");
          assertThat(providerKey()).isEqualTo(request.get("providerKey").asString());
        } else {
          assertHeldUntilResolved(request);
        }
      }
      case "looked_up" -> assertRecovered(request, "GET");
      case "sent" -> {
        assertSentOnce(request, request.get("body"));
        assertThat(providerKey()).isEqualTo(request.path("providerKey").asString(null));
      }
      case "correctable" -> {
        assertAnswer(send(request, NEW_HEADERS), 422, "replayed");
        assertSentOnce(request, request.get("otherBody"));
        assertThat(providerKey()).isNotNull().isNotEqualTo(request.get("providerKey").asString());
      }
      default -> throw new AssertionError(request);
    }
    boolean reachesTheProvider =
        request.get("retry").asString().matches("resent|looked_up|sent|correctable");
    assertThat(provider.calls()).hasSizeLessThanOrEqualTo(reachesTheProvider ? 1 : 0);
  }

  private void assertHeldUntilResolved(JsonNode request) {
    assertOthersRefused(request);
    Message held = send(request, NEW_HEADERS);
    if (request.has("answer")) {
      assertAnswer(held, request.at("/answer/status").asInt(), "unknown");
    } else {
      assertProblem(held, 504, "outcome_unknown");
    }

    Message resolved =
        gateway.adminPost(
            "/api/records/" + request.get("id").asString() + "/resolve",
            Map.of(
                "revision",
                record(request).get("revision"),
                "reason",
                "on the statement",
                "status",
                202,
                "body",
                FIRST_RECEIPT));

    assertThat(resolved.status()).as("%s", resolved).isEqualTo(200);
    assertReplayed(request, answer(202));
    assertLedger(0, 0);
  }

  private void assertRecovered(JsonNode request, String method) {
    assertOthersRefused(request);
    assertAnswer(send(request, NEW_HEADERS), 201, "recovered");
    assertReplayed(request, answer(201));
    assertThat(provider.calls()).map(Message::method).containsExactly(method);
  }

  private void assertSentOnce(JsonNode request, JsonNode body) {
    assertAnswer(send(request, body, Map.of()), 201, "stored");
    assertAnswer(send(request, body, Map.of()), 201, "replayed");
    assertLedger(1, 1);
  }

  private void assertReplayed(JsonNode request, JsonNode answer) {
    boolean unverified = request.get("name").asString().contains("-events");
    for (Map<String, String> headers : List.of(Map.<String, String>of(), NEW_HEADERS)) {
      Message replay = send(request, headers);
      assertAnswer(replay, answer.get("status").asInt(), "replayed");
      assertThat(replay.text()).isEqualTo(unverified ? "" : answer.get("body").asString());
    }
    assertOthersRefused(request);
  }

  /** The presets give these errors shapes of their own, so only the status is compared. */
  private void assertOthersRefused(JsonNode request) {
    if (request.has("stranger")) {
      assertThat(send(request, texts(request.get("stranger"))).status()).isEqualTo(403);
    }
    if (request.has("otherBody")) {
      Message other = send(request, request.get("otherBody"), Map.of());
      assertThat(other.status()).isEqualTo(422);
      assertThat(other.text()).contains("key_reused");
    }
  }

  private Message send(JsonNode request, Map<String, String> changed) {
    return send(request, request.get("body"), changed);
  }

  private Message send(JsonNode request, JsonNode body, Map<String, String> changed) {
    Map<String, String> headers = texts(request.get("headers"));
    headers.putAll(texts(request.path("renewed")));
    headers.putAll(changed);
    List<String> lines = new ArrayList<>();
    headers.forEach((name, value) -> lines.add(name + ": " + value));
    return gateway.call(
        "POST", request.get("target").asString(), body.asString(), lines.toArray(String[]::new));
  }

  private JsonNode record(JsonNode request) {
    return gateway.adminGet("/api/records/" + request.get("id").asString()).json();
  }

  private String providerKey() {
    Message call = provider.calls().get(0);
    return call.header(
        call.target().contains("/checkout") ? "PayPal-Request-Id" : "Idempotency-Key");
  }

  private static JsonNode answer(int status) {
    return JsonMapper.shared().createObjectNode().put("status", status).put("body", FIRST_RECEIPT);
  }

  private static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new HashMap<>();
    object.forEachEntry((name, value) -> texts.put(name, value.asString()));
    return texts;
  }

  private static String bytes(String hex) {
    return new String(HexFormat.of().parseHex(hex), ISO_8859_1);
  }
}
