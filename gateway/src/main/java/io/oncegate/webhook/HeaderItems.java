package io.oncegate.webhook;

import io.oncegate.core.message.Headers;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The place of a value among a request's headers, such as what follows {@code v1=} in {@code
 * Signature: t=17,v1=ab,v1=cd}.
 *
 * @param names the header, under each name that a sender uses for it
 * @param separator what stands between the header's items; empty if it has only one
 * @param prefix what the wanted items start with
 */
public record HeaderItems(List<String> names, String separator, String prefix) {
  /** Every different value, without its prefix. */
  List<String> in(Headers headers) {
    return names.stream()
        .flatMap(name -> headers.all(name).stream())
        .flatMap(this::items)
        .map(String::strip)
        .filter(item -> item.startsWith(prefix) && item.length() > prefix.length())
        .map(item -> item.substring(prefix.length()))
        .distinct()
        .toList();
  }

  /** Null if values differ: the gateway might verify one while the handler reads another. */
  @Nullable String onlyOneIn(Headers headers) {
    List<String> values = in(headers);
    return values.size() == 1 ? values.get(0) : null;
  }

  private Stream<String> items(String line) {
    return separator.isEmpty() ? Stream.of(line) : Stream.of(line.split(Pattern.quote(separator)));
  }

  @Override
  public String toString() {
    return String.join(" or ", names);
  }
}
