package io.oncegate.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.oncegate.admin.http.Json;
import io.oncegate.testing.Message;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** docs/openapi.yaml, against which {@link AdminRig} checks each call that a test makes. */
public final class OpenApi {
  static final JsonNode DOCUMENT = new YAMLMapper().readTree(Path.of("../docs/openapi.yaml"));

  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private static final Map<JsonNode, Schema> COMPILED = new ConcurrentHashMap<>();

  private OpenApi() {}

  /** Whatever the gateway accepts or answers must be described. */
  static void check(String method, String target, String body, Message response) {
    JsonNode operation = operation(method, target.split("\\?", 2)[0]);
    JsonNode responses = operation.path("responses");
    JsonNode described = inline(responses.path(response.status() == 200 ? "200" : "default"));
    String type = response.header("Content-Type").split(";", 2)[0];
    assertThat(described.path("content").propertyNames()).as("%s", response).contains(type);
    JsonNode schema = described.path("content").path(type).path("schema");
    if (schema.isObject()) {
      response.text().lines().forEach(line -> validate(schema, line));
    }
    if (response.status() == 200 && !body.isEmpty()) {
      validate(inline(operation.at("/requestBody/content/application~1json/schema")), body);
    }
    if (response.status() == 200 && target.contains("?")) {
      assertThat(operation.path("parameters").findValuesAsString("name"))
          .containsAll(
              new QueryStringDecoder(target)
                  .parameters().keySet().stream()
                      .map(name -> name.replaceFirst("^field\\..+", "field.NAME"))
                      .toList());
    }
  }

  public static void checkEvent(String body) {
    validate(inline(DOCUMENT.requiredAt("/components/schemas/Event")), body);
  }

  private static JsonNode operation(String method, String path) {
    JsonNode paths = DOCUMENT.path("paths");
    String pattern =
        paths.has(path)
            ? path
            : paths.propertyNames().stream()
                .filter(each -> path.matches(each.replaceAll("\\{\\w+}", "[^/]+")))
                .findFirst()
                .orElseThrow(() -> new AssertionError(path + " is not described"));
    return paths.path(pattern).required(method.toLowerCase(Locale.ROOT));
  }

  private static void validate(JsonNode schema, String json) {
    assertThat(
            COMPILED
                .computeIfAbsent(schema, SCHEMAS::getSchema)
                .validate(JsonMapper.shared().readTree(json)))
        .as(json)
        .isEmpty();
  }

  /** Follows references, and closes each object so that an undescribed field fails. */
  private static JsonNode inline(JsonNode node) {
    if (node.has("$ref")) {
      return inline(DOCUMENT.requiredAt(node.get("$ref").asString().substring(1)));
    }
    if (!node.isObject()) {
      return node;
    }
    ObjectNode copy = Json.object();
    node.forEachEntry((name, value) -> copy.set(name, inline(value)));
    return node.has("properties") ? copy.put("additionalProperties", false) : copy;
  }
}
