package io.oncegate.identity;

import io.oncegate.core.message.Bytes;
import java.util.List;

/**
 * A request's credentials, as hashes salted with the record's id.
 *
 * @param hash what a new record keeps; empty if the route does not match credentials
 * @param equivalents the hashes of other credentials that count as the same
 */
record Credentials(Bytes hash, List<Bytes> equivalents) {
  static final Credentials UNCHECKED = new Credentials(Bytes.EMPTY, List.of());

  boolean matches(Bytes recorded) {
    return hash.size() == 0 || hash.equals(recorded) || equivalents.contains(recorded);
  }
}
