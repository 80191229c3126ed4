package io.oncegate.http;

import io.oncegate.config.ErrorStyle;
import io.oncegate.core.message.Answer;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.IdempotencyStatus;
import io.oncegate.core.message.Problem;
import io.oncegate.core.message.Response;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** Renders the gateway's own errors as application/problem+json. */
public final class Problems {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(code|message|status|retry)}");

  /** These describe the body, its freshness, or when to ask again. */
  private static final Pattern NOT_ON_AN_ERROR =
      Pattern.compile(
          "(?i)content-(?!location$).*|etag|last-modified|date|age|expires|cache-control"
              + "|retry-after");

  private Problems() {}

  /** {@code original} are the headers to show of a response that was not kept. */
  public static Response render(
      Answer.Failure failure, Headers original, int status, ErrorStyle style) {
    Problem problem = failure.problem();
    // Without a key, a retry is exactly the duplicate that the gateway exists to prevent.
    boolean unprotectedDoubt =
        problem == Problem.OUTCOME_UNKNOWN && failure.status() == IdempotencyStatus.UNPROTECTED;
    String detail =
        unprotectedDoubt ? failure.cause() : (problem.detail() + " " + failure.cause()).strip();
    Map<String, Object> values =
        Map.of(
            "code",
            problem.code(),
            "message",
            detail,
            "status",
            status,
            "retry",
            problem.isRetryable() && !unprotectedDoubt);

    ObjectNode body = JsonNodeFactory.instance.objectNode();
    body.put("type", "urn:oncegate:" + problem.code())
        .put("title", problem.code().replace('_', ' '))
        .put("status", status)
        .put("code", problem.code())
        .put("detail", detail);
    // Some SDKs take any body without this member for a success, whatever the status.
    body.putObject("error")
        .put("type", "oncegate_error")
        .put("code", problem.code())
        .put("message", detail);
    Response notKept = failure.notKept();
    if (notKept != null) {
      describe(notKept.status(), original, body.putObject("response"));
    }
    merge(body, style.members(), values);

    Headers headers = aboutTheAction(original).with("Content-Type", "application/problem+json");
    if (problem == Problem.TOKEN_EXPIRED) {
      headers = headers.with("WWW-Authenticate", "Bearer error=\"invalid_token\"");
    }
    if (problem == Problem.CALLER_UNAUTHORIZED) {
      headers = headers.with("WWW-Authenticate", "Bearer realm=\"oncegate\"");
    }
    if (problem.retryAfter()) {
      headers =
          headers.with(
              "Retry-After", Long.toString(Math.max(1, (failure.retryAfterMillis() + 999) / 1000)));
    }
    for (Map.Entry<String, String> header : style.headers().entrySet()) {
      headers =
          headers.with(header.getKey(), fill(header.getValue(), values).replaceAll("[^ -~]", "?"));
    }
    return new Response(
        style.statusFor(status), headers, Bytes.wrap(JsonMapper.shared().writeValueAsBytes(body)));
  }

  private static void describe(int status, Headers original, ObjectNode into) {
    ObjectNode headers = into.put("status", status).putObject("headers");
    for (Headers.Field field : original.fields()) {
      headers.put(field.name(), String.join(", ", original.all(field.name())));
    }
  }

  /** The fields of a response that are as true of an error which stands in for it. */
  private static Headers aboutTheAction(Headers headers) {
    return new Headers(
        RepresentationHeaders.withoutChecksums(headers).fields().stream()
            .filter(field -> !NOT_ON_AN_ERROR.matcher(field.name()).matches())
            .toList());
  }

  private static ObjectNode merge(ObjectNode into, Map<?, ?> members, Map<String, Object> values) {
    members.forEach(
        (name, value) ->
            into.set(name.toString(), node(value, into.path(name.toString()), values)));
    return into;
  }

  private static JsonNode node(Object value, JsonNode existing, Map<String, Object> values) {
    if (value instanceof Map<?, ?> members) {
      return merge(
          existing instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode(),
          members,
          values);
    }
    if (value instanceof List<?> items) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(
              items.stream().map(item -> node(item, MissingNode.getInstance(), values)).toList());
    }
    if (value instanceof String text) {
      Matcher alone = PLACEHOLDER.matcher(text);
      return JsonMapper.shared()
          .valueToTree(alone.matches() ? values.get(alone.group(1)) : fill(text, values));
    }
    return JsonMapper.shared().valueToTree(value);
  }

  private static String fill(String text, Map<String, Object> values) {
    return PLACEHOLDER
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(String.valueOf(values.get(found.group(1)))));
  }
}
