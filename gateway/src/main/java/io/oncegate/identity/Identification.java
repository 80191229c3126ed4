package io.oncegate.identity;

import io.oncegate.core.message.Problem;
import io.oncegate.core.record.Identity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a route's rules make of a request. */
public sealed interface Identification {
  /**
   * It has a key.
   *
   * @param identities under the route's settings, then under each former one that gives it a key
   * @param generatedKey set if the gateway minted it
   */
  record Keyed(List<Identity> identities, @Nullable String generatedKey) implements Identification {
    public Identity identity() {
      return identities.get(0);
    }
  }

  /** It has no key, and the route lets it pass. */
  record Keyless() implements Identification {}

  /** It cannot be sent; {@code cause} is a sentence free of the request's data, or empty. */
  record Refused(Problem problem, String cause) implements Identification {}
}
