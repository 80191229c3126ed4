package io.oncegate.config;

import java.util.Map;

/**
 * What a provider's SDK needs to find in the gateway's own errors. In any text, {@code {code}},
 * {@code {message}}, {@code {status}} and {@code {retry}} stand for the error's own.
 *
 * @param members a JSON tree of maps, lists, strings, numbers and booleans, merged over the body
 */
public record ErrorStyle(Map<String, String> headers, Map<String, Object> members) {
  public static final ErrorStyle PLAIN = new ErrorStyle(Map.of(), Map.of());
}
