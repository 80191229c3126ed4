package io.oncegate.auth;

import io.oncegate.core.message.Headers;
import io.oncegate.identity.HeldCredentials;
import java.net.URI;
import java.util.List;

/** An upstream's {@code auth}: the provider's credentials, which only the gateway has. */
public sealed interface Auth permits Auth.Fixed, OAuthClient {
  /** The headers that it sets on every request, in place of the caller's. */
  List<String> headerNames();

  /** What records are bound to, for a provider at this URL. */
  HeldCredentials heldAt(URI url);

  default boolean sets(String header) {
    return headerNames().stream().anyMatch(header::equalsIgnoreCase);
  }

  /** {@code auth.headers}. */
  record Fixed(Headers headers) implements Auth {
    @Override
    public List<String> headerNames() {
      return headers.fields().stream().map(Headers.Field::name).toList();
    }

    @Override
    public HeldCredentials heldAt(URI url) {
      return HeldCredentials.ofHeaders(headers);
    }
  }
}
