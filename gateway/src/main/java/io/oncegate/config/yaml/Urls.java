package io.oncegate.config.yaml;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads URLs. An error never repeats one, since it may hold a password. */
public final class Urls {
  private Urls() {}

  /** An egress proxy; null for "none" and for an empty value. */
  public static @Nullable URI proxy(ConfigNode node) throws ConfigException {
    if (Set.of("none", "").contains(Values.lowerCase(node))) {
      return null;
    }
    URI url = read(node, "http");
    if (url.getPort() < 0
        || !url.getRawPath().matches("/?")
        || url.getRawQuery() != null
        || url.getRawFragment() != null
        || (url.getRawUserInfo() != null && !url.getRawUserInfo().contains(":"))) {
      throw node.error(
          "expected http://[user:password@]host:port, or none; percent-encode a password");
    }
    return URI.create(url.toASCIIString().replaceFirst("/$", ""));
  }

  /** A URL with a host and one of these schemes, which is put in lower case. */
  public static URI read(ConfigNode node, String... schemes) throws ConfigException {
    String[] parts = node.text().strip().split("://", 2);
    String scheme = parts[0].toLowerCase(Locale.ROOT);
    if (parts.length < 2 || !List.of(schemes).contains(scheme)) {
      throw node.error("must start with " + String.join(":// or ", schemes) + "://");
    }
    try {
      URI url = new URI(scheme + "://" + parts[1]).parseServerAuthority();
      if (url.getHost() == null || url.getPort() == 0 || url.getPort() > Values.MAX_PORT) {
        throw node.error("needs a host, and any port must be from 1 to " + Values.MAX_PORT);
      }
      return url;
    } catch (URISyntaxException e) {
      throw node.error(
          "is not a valid URL ("
              + e.getReason()
              + "); a host holds letters, digits, dots and hyphens, and other parts must be percent-encoded");
    }
  }
}
