package io.oncegate.identity;

import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.record.RecordId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Binds a record to the credentials that made it.
 *
 * @param equivalent groups of header values that count as one
 */
public record CredentialRules(List<String> headers, boolean match, List<List<String>> equivalent) {

  private static final int BYTES = 8;

  /** The order and the case in which headers are listed must not change the hash. */
  public CredentialRules {
    headers =
        headers.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().sorted().toList();
  }

  Credentials of(Headers request, RecordId salt) {
    if (!match) {
      return Credentials.UNCHECKED;
    }
    List<Headers.Field> own = new ArrayList<>(1);
    for (String name : headers) {
      for (String value : request.all(name)) {
        own.add(new Headers.Field(name, value));
      }
    }
    return new Credentials(
        hash(own, salt),
        equivalent.isEmpty()
            ? List.of()
            : variants(own).stream().map(each -> hash(each, salt)).toList());
  }

  /** A key and its secret may rotate together, so each header is varied on its own. */
  private List<List<Headers.Field>> variants(List<Headers.Field> own) {
    List<List<Headers.Field>> variants = List.of(own);
    for (int i = 0; i < Math.min(own.size(), headers.size()); i++) {
      Headers.Field field = own.get(i);
      List<List<Headers.Field>> wider = new ArrayList<>(variants);
      for (String other : othersLike(field.value())) {
        for (List<Headers.Field> variant : variants) {
          List<Headers.Field> changed = new ArrayList<>(variant);
          changed.set(i, new Headers.Field(field.name(), other));
          wider.add(changed);
        }
      }
      variants = wider;
    }
    return variants;
  }

  private List<String> othersLike(String value) {
    return equivalent.stream()
        .filter(group -> group.contains(value))
        .flatMap(List::stream)
        .filter(other -> !other.equals(value))
        .toList();
  }

  private static Bytes hash(List<Headers.Field> fields, RecordId salt) {
    Digest digest = new Digest("credentials").add(salt.toBytes());
    for (Headers.Field field : fields) {
      digest.add(field.name()).add(field.value());
    }
    return digest.finish(BYTES);
  }

  /** Leaves out the equivalent values, which are secrets. */
  @Override
  public String toString() {
    return headers.toString();
  }
}
