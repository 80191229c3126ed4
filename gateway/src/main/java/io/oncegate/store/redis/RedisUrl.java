package io.oncegate.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.oncegate.store.StoreException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The parts of {@code store.redis}. No message repeats the URL, which may hold a password.
 *
 * @param group the name under which Sentinels know the primary; null without Sentinel
 */
record RedisUrl(
    boolean tls,
    List<Address> hosts,
    int database,
    Login login,
    @Nullable String group,
    Login sentinelLogin) {

  /** Either part may be empty. */
  record Login(String user, String password) {
    @Override
    public String toString() {
      return user;
    }
  }

  private static final Pattern URL =
      Pattern.compile(
          "(?i)redis(?<tls>s)?(?<sentinel>-sentinel)?://(?:(?<login>[^/?#]*)@)?(?<hosts>[^/?#@]+)"
              + "(?:/(?<database>\\d{1,9})?)?(?:\\?(?<query>[^#]*))?(?:#(?<group>.+))?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<v6>[\\p{XDigit}:.]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
  private static final Set<String> SENTINEL_OPTIONS =
      Set.of("sentinelMasterId", "sentinelUsername", "sentinelPassword");

  static RedisUrl parse(String text, boolean cluster) throws StoreException {
    Matcher url = URL.matcher(text.strip());
    require(
        url.matches(),
        "must look like redis://user:password@host:6379/0, with the password percent-encoded");
    boolean sentinel = url.group("sentinel") != null;
    List<Address> hosts = hosts(url.group("hosts"), sentinel ? 26379 : 6379);
    int database = Integer.parseInt(requireNonNullElse(url.group("database"), "0"));
    Map<String, String> options = options(url.group("query"));
    String group =
        url.group("group") == null ? options.get("sentinelMasterId") : decode(url.group("group"));
    if (sentinel) {
      require(!cluster, "names Sentinels, which do not go with `cluster: true`");
      require(group != null, "must end with the primary's name, as in #mymaster");
    } else {
      require(group == null && options.isEmpty(), "has a ? or #; percent-encode it in a password");
      require(cluster || hosts.size() == 1, "lists several hosts, which needs `cluster: true`");
      require(!cluster || database == 0, "names a database, but a Cluster has only database 0");
    }
    return new RedisUrl(
        url.group("tls") != null,
        hosts,
        database,
        login(requireNonNullElse(url.group("login"), "")),
        group,
        new Login(
            options.getOrDefault("sentinelUsername", ""),
            options.getOrDefault("sentinelPassword", "")));
  }

  private static List<Address> hosts(String list, int defaultPort) throws StoreException {
    List<Address> hosts = new ArrayList<>();
    for (String text : list.split(",", -1)) {
      Matcher host = HOST.matcher(text.strip());
      require(host.matches(), "has a host that is not NAME, NAME:PORT or [IPV6]:PORT");
      int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
      require(port >= 1 && port <= 65535, "has a port outside 1 to 65535");
      hosts.add(new Address(requireNonNullElse(host.group("v6"), host.group("name")), port));
    }
    return List.copyOf(hosts);
  }

  private static Map<String, String> options(@Nullable String query) throws StoreException {
    Map<String, String> options = new HashMap<>();
    for (String option : query == null ? new String[0] : query.split("&", -1)) {
      String[] parts = option.split("=", 2);
      require(
          parts.length == 2 && SENTINEL_OPTIONS.contains(parts[0]),
          "has an unknown option; Sentinel URLs take sentinelUsername and sentinelPassword");
      options.put(parts[0], decode(parts[1]));
    }
    return options;
  }

  /** As for redis-cli, text without a colon is a password. */
  private static Login login(String text) throws StoreException {
    int colon = text.indexOf(':');
    return new Login(
        colon < 0 ? "" : decode(text.substring(0, colon)), decode(text.substring(colon + 1)));
  }

  private static String decode(String text) throws StoreException {
    require(!text.matches(".*%(?!\\p{XDigit}{2}).*"), "has a % that must be written as %25");
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static void require(boolean condition, String complaint) throws StoreException {
    if (!condition) {
      throw new StoreException("store.redis " + complaint, null);
    }
  }

  /** The URL without its credentials. */
  @Override
  public String toString() {
    return (tls ? "rediss" : "redis")
        + (group == null ? "://" : "-sentinel://")
        + hosts.stream().map(Address::toString).collect(Collectors.joining(","))
        + (database == 0 ? "" : "/" + database)
        + (group == null ? "" : "#" + group);
  }
}
