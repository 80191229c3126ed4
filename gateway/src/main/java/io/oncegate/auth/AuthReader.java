package io.oncegate.auth;

import static io.oncegate.config.yaml.ValueType.NODE;
import static io.oncegate.config.yaml.ValueType.choice;
import static io.oncegate.config.yaml.ValueType.listOf;
import static io.oncegate.config.yaml.ValueType.mapOf;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Section;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.Urls;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.core.message.FramingHeaders;
import io.oncegate.core.message.Headers;
import java.net.URI;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Declares and reads an upstream's {@code auth}. No message here repeats a value. */
public final class AuthReader {
  private static final String EXAMPLE = "headers: {Authorization: \"Bearer ${BANK_KEY}\"}";
  private static final Pattern HEADER_NAME = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,128}");
  private static final Pattern PARAM_NAME = Pattern.compile("[\\w.-]{1,128}");
  private static final Pattern SCHEME_ALONE = Pattern.compile("(?i)bearer|basic|\\w*token");
  private static final Set<String> NOT_SETTABLE = Set.of("host", "expect", "accept-encoding");
  private static final Set<String> OWN_PARAMS =
      Set.of("grant_type", "client_id", "client_secret", "scope");
  private static final ValueType<String> SECRET = ValueType.TEXT.readBy(SecretEntries::text);

  public static final Section SETTINGS = new Section();
  public static final Section AUTH =
      SETTINGS.section(
          "auth",
          "The provider's credentials, which the gateway adds to each request. Needs callers.");
  private static final Setting<Map<String, ConfigNode>> HEADERS =
      AUTH.add(
          "headers",
          mapOf(SecretEntries.VALUE.schema()),
          "Headers with fixed values, which replace the caller's.");

  private static final Section OAUTH2 =
      AUTH.section("oauth2", "An OAuth client whose access tokens the gateway draws and renews.");
  public static final Setting<ConfigNode> TOKEN_URL =
      OAUTH2.add(
          "token_url", NODE, "The token endpoint, reached with the upstream's tls and proxy.");
  private static final Setting<String> CLIENT_ID =
      OAUTH2.add("client_id", SECRET, "The client's id. Records are bound to it.");
  private static final Setting<String> CLIENT_SECRET =
      OAUTH2.add(
          "client_secret", SECRET, "Its secret. Required unless the upstream has a tls.cert.");
  private static final Setting<OAuthClient.Method> CLIENT_AUTH =
      OAUTH2.add(
          "client_auth",
          choice(OAuthClient.Method.class),
          "basic",
          "Where the id and the secret go: form-encoded in a Basic header, in one as they are, or in the body.");
  private static final Setting<List<String>> SCOPE =
      OAUTH2.add("scope", listOf(SECRET), "The scopes to ask for.");
  private static final Setting<Map<String, ConfigNode>> PARAMS =
      OAUTH2.add(
          "params",
          mapOf(SecretEntries.VALUE.schema()),
          "More fields for the token request, such as audience.");

  private AuthReader() {}

  /** Null if callers bring their own credentials. */
  public static @Nullable Auth read(ConfigNode upstream) throws ConfigException {
    ConfigNode auth = AUTH.node(upstream);
    if (!SecretEntries.isWritten(auth, "auth: {" + EXAMPLE + "}")) {
      return null;
    }
    if (!CallersReader.CALLERS.isSet(upstream)) {
      throw auth.error(
          "needs callers, or anyone who reaches the gateway could use these credentials; add "
              + CallersReader.EXAMPLE);
    }
    boolean hasHeaders = SecretEntries.isWritten(HEADERS.node(upstream), EXAMPLE);
    if (hasHeaders == OAUTH2.node(upstream).isSet()) {
      throw auth.error("takes either headers or oauth2" + (hasHeaders ? ", not both" : ""));
    }
    return hasHeaders ? headers(HEADERS.node(upstream)) : client(upstream);
  }

  private static Auth headers(ConfigNode map) throws ConfigException {
    Headers headers = Headers.NONE;
    for (Map.Entry<String, ConfigNode> header :
        SecretEntries.read(map, HEADER_NAME, "no space, colon or other separator").entrySet()) {
      String name = header.getKey().toLowerCase(Locale.ROOT);
      ConfigNode node = header.getValue();
      String value = SecretEntries.text(node);
      if (FramingHeaders.NAMES.contains(name) || NOT_SETTABLE.contains(name)) {
        throw node.error("is written by the gateway itself, and cannot be set");
      }
      if (headers.first(name) != null) {
        throw node.error("is listed twice, since a header's name has no case");
      }
      if (!value.matches("[ -~]+")) {
        throw node.error("must be printable ASCII on one line");
      }
      if (name.equals("authorization") && SCHEME_ALONE.matcher(value).matches()) {
        throw node.error("has nothing after its scheme; is a variable empty?");
      }
      headers = headers.with(header.getKey(), value);
    }
    return new Auth.Fixed(headers);
  }

  private static Auth client(ConfigNode upstream) throws ConfigException {
    URI url = Urls.read(TOKEN_URL.node(upstream), "https", "http");
    if (url.getRawUserInfo() != null || url.getRawFragment() != null) {
      throw TOKEN_URL.node(upstream).error("cannot hold a user, a password or a fragment");
    }
    String id = CLIENT_ID.read(upstream);
    OAuthClient.Method method = CLIENT_AUTH.read(upstream);
    if (method == OAuthClient.Method.BASIC_UNENCODED && id.contains(":")) {
      throw CLIENT_ID.node(upstream).error("holds a colon, which basic_unencoded cannot carry");
    }
    boolean showsCertificate =
        url.getScheme().equals("https") && upstream.get(List.of("tls", "cert")).isSet();
    return new OAuthClient(
        URI.create(url.toASCIIString()),
        id,
        showsCertificate ? CLIENT_SECRET.readOrNull(upstream) : CLIENT_SECRET.read(upstream),
        method,
        params(upstream));
  }

  private static Map<String, String> params(ConfigNode upstream) throws ConfigException {
    Map<String, String> params = new TreeMap<>();
    for (Map.Entry<String, ConfigNode> param :
        SecretEntries.read(PARAMS.node(upstream), PARAM_NAME, "letters, digits and . _ -")
            .entrySet()) {
      if (OWN_PARAMS.contains(param.getKey())) {
        throw param.getValue().error("cannot be set here: it comes from the other settings");
      }
      params.put(param.getKey(), SecretEntries.text(param.getValue()));
    }
    List<String> scopes = SCOPE.read(upstream);
    if (!scopes.isEmpty()) {
      params.put("scope", String.join(" ", scopes));
    }
    return Collections.unmodifiableMap(params);
  }
}
