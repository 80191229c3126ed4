package io.oncegate.sandbox;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A request to act, as a provider receives it.
 *
 * @param key the Idempotency-Key header
 */
record Order(@Nullable String key, JsonNode body) {
  private static final int MAX_TEXT_CHARS = 255;

  static Order read(@Nullable String key, byte[] body) {
    if (key != null && key.length() > MAX_TEXT_CHARS) {
      throw new SandboxException(400, "Idempotency-Key is over " + MAX_TEXT_CHARS + " characters.");
    }
    return new Order(key, parse(body));
  }

  static JsonNode parse(byte[] body) {
    try {
      return JsonMapper.shared().readTree(body);
    } catch (JacksonException e) {
      throw new SandboxException(400, "The body is not valid JSON.");
    }
  }

  String text(String field) {
    String text = body.path(field).stringValue("");
    if (text == null || text.isEmpty() || text.length() > MAX_TEXT_CHARS) {
      throw new SandboxException(
          400, field + " must be text of 1 to " + MAX_TEXT_CHARS + " characters.");
    }
    return text;
  }

  int positive(String field) {
    JsonNode number = body.path(field);
    if (!number.isInt() || number.intValue() <= 0) {
      throw new SandboxException(
          400, field + " must be a whole number from 1 to " + Integer.MAX_VALUE + ".");
    }
    return number.intValue();
  }
}
