package io.oncegate.core.message;

import org.jspecify.annotations.Nullable;

/**
 * A whole request, as it goes to a provider.
 *
 * @param path percent-encoded as the caller wrote it, relative to the upstream's URL; empty or
 *     starting with a slash
 * @param query as the caller wrote it, without the question mark
 * @param headers end-to-end fields only: no Host, Content-Length or hop-by-hop field
 */
public record Request(
    String method, String path, @Nullable String query, Headers headers, Bytes body) {
  /** About as many bytes as it has on the wire. */
  public long size() {
    long size =
        method.length() + path.length() + (query == null ? 0L : query.length()) + body.size();
    for (Headers.Field field : headers.fields()) {
      size += field.name().length() + field.value().length();
    }
    return size;
  }

  /** Leaves out the path and the query, which may hold a credential. */
  @Override
  public String toString() {
    return method + " request";
  }
}
