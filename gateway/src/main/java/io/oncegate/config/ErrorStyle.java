package io.oncegate.config;

import java.util.Map;

/**
 * What a provider's SDK needs to find in the gateway's own errors. In any text, {@code {code}},
 * {@code {message}}, {@code {status}} and {@code {retry}} stand for the error's own.
 *
 * @param members a JSON tree of maps, lists, strings, numbers and booleans, merged over the body
 * @param statuses the status to send instead of a status ("409") or of a class ("4xx")
 */
public record ErrorStyle(
    Map<String, String> headers, Map<String, Object> members, Map<String, Integer> statuses) {
  public static final ErrorStyle PLAIN = new ErrorStyle(Map.of(), Map.of());

  public ErrorStyle(Map<String, String> headers, Map<String, Object> members) {
    this(headers, members, Map.of());
  }

  /** The status line of an error. Its body and {@code {status}} keep the error's own. */
  public int statusFor(int own) {
    return statuses.getOrDefault(
        Integer.toString(own), statuses.getOrDefault(own / 100 + "xx", own));
  }
}
