package io.oncegate.config.load;

import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Urls;
import io.oncegate.config.yaml.ValueType;
import io.oncegate.config.yaml.Values;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads listening addresses and providers' URLs. */
final class Addresses {

  private static final String LOOPBACK = "127.0.0.1";
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:(\\[[^\\]]+]|[\\w.-]+):)?(\\d{1,5})");

  /** {@code host:port}, or a port alone for loopback. */
  static final ValueType<InetSocketAddress> LISTEN =
      ValueType.scalar("{\"type\": [\"string\", \"integer\"]}", Addresses::listen);

  private Addresses() {}

  private static InetSocketAddress listen(ConfigNode node) throws ConfigException {
    Matcher parts = HOST_AND_PORT.matcher(node.text().strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > Values.MAX_PORT) {
      throw node.error(
          node.quoted()
              + " is not an address such as 127.0.0.1:8080, \"[::1]:8080\" or, for every interface, 0.0.0.0:8080");
    }
    InetSocketAddress address =
        new InetSocketAddress(
            Objects.requireNonNullElse(parts.group(1), LOOPBACK), Integer.parseInt(parts.group(2)));
    if (address.isUnresolved()) {
      throw node.error("cannot resolve the host in " + node.quoted());
    }
    return address;
  }

  /** Whether two listeners cannot both be bound. Port 0 picks a free port each time. */
  static boolean clash(InetSocketAddress one, InetSocketAddress other) {
    return one.getPort() != 0
        && one.getPort() == other.getPort()
        && (one.equals(other)
            || one.getAddress().isAnyLocalAddress()
            || other.getAddress().isAnyLocalAddress());
  }

  /** A provider's URL, with a lower-case scheme and no trailing slash. */
  static URI provider(ConfigNode node) throws ConfigException {
    URI url = Urls.read(node, "https", "http");
    if (url.getRawUserInfo() != null) {
      throw node.error(
          "cannot hold a user or password; callers send their own credentials, or auth does");
    }
    if (url.getRawQuery() != null || url.getRawFragment() != null) {
      throw node.error("cannot hold a query or a fragment");
    }
    if (url.getPath().matches(".*/\\.\\.?(/.*)?")) {
      throw node.error("cannot hold the segments . or ..");
    }
    return URI.create(url.toASCIIString().replaceFirst("/+$", ""));
  }
}
