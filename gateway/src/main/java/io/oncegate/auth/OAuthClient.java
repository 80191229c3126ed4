package io.oncegate.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.oncegate.content.WireText;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import io.oncegate.identity.HeldCredentials;
import io.oncegate.identity.ProviderUrl;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * {@code auth.oauth2}: a client that draws its tokens by the grant of RFC 6749, section 4.4.
 *
 * @param secret null if the upstream's client certificate stands in for it (RFC 8705)
 * @param params the token request's other fields, {@code scope} among them
 */
public record OAuthClient(
    URI tokenUrl, String id, @Nullable String secret, Method method, Map<String, String> params)
    implements Auth {
  static final String AUTHORIZATION = "Authorization";

  /** Where the id and the secret go. */
  public enum Method {
    /** In a Basic header, each form-encoded first, as section 2.3.1 says. */
    BASIC,
    /** In a Basic header as they are, for the many servers that do not decode them. */
    BASIC_UNENCODED,
    BODY
  }

  @Override
  public List<String> headerNames() {
    return List.of(AUTHORIZATION);
  }

  @Override
  public HeldCredentials heldAt(URI url) {
    String path = pathBelow(url);
    return HeldCredentials.ofClient(id, path == null ? null : tokenRequest(path));
  }

  /** The path at which a caller would reach the token endpoint; null if that is not below url. */
  public @Nullable String pathBelow(URI url) {
    String base = ProviderUrl.of(url).text();
    String endpoint = ProviderUrl.of(tokenUrl).text();
    return endpoint.startsWith(base + "/") ? endpoint.substring(base.length()) : null;
  }

  /**
   * Whether a request at the endpoint's path asks for a token: some providers serve every call at
   * one path. Without a secret any request there could draw one, by the certificate alone.
   */
  public boolean isAskedBy(@Nullable String query) {
    String own = tokenUrl.getRawQuery();
    return own == null
        || secret == null
        || (query != null && List.of(query.split("&")).containsAll(List.of(own.split("&"))));
  }

  /** {@code path} is relative to the URL of the client that will send it. */
  Request tokenRequest(String path) {
    Headers headers =
        Headers.of(
            "Content-Type", "application/x-www-form-urlencoded",
            "Accept", "application/json",
            "User-Agent", "oncegate");
    StringJoiner form = new StringJoiner("&").add("grant_type=client_credentials");
    params.forEach((name, value) -> form.add(field(name, value)));
    if (secret == null) {
      form.add(field("client_id", id));
    } else if (method == Method.BODY) {
      form.add(field("client_id", id)).add(field("client_secret", secret));
    } else {
      String login =
          method == Method.BASIC
              ? WireText.escape(id) + ":" + WireText.escape(secret)
              : id + ":" + secret;
      headers =
          headers.with(
              AUTHORIZATION, "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }
    return new Request("POST", path, tokenUrl.getRawQuery(), headers, Bytes.utf8(form.toString()));
  }

  private static String field(String name, String value) {
    return WireText.escape(name) + "=" + WireText.escape(value);
  }

  /** Leaves out everything, since any part may be a secret. */
  @Override
  public String toString() {
    return "oauth2";
  }
}
