package io.oncegate.config;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of {@code store.redis} that say which store it is. An error never repeats the URL,
 * which may hold a password.
 *
 * @param hosts lower-case, each with its port
 * @param master the name under which the Sentinels know the primary; empty without Sentinel
 */
record RedisUrl(List<String> hosts, int database, String master) {
  private static final int PORT = 6379;
  private static final int SENTINEL_PORT = 26_379;
  private static final Pattern SCHEME = Pattern.compile("(?i)rediss?(-sentinel)?://");
  private static final Pattern REST =
      Pattern.compile(
          "(?:(?<user>[\\w.~!$&'()*+,;=:%-]*)@)?(?<hosts>[^/?#@]*)(?:/(?<database>\\d{1,9})?)?"
              + "(?:#(?<master>[\\w.:-]*))?");
  private static final Pattern HOST = Pattern.compile("([\\w.-]+|\\[[0-9a-f:.]+])(?::(\\d{1,5}))?");
  private static final Pattern STRAY_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  /** The checked URL, with its scheme in lower case. */
  static String read(Setting setting, boolean cluster) throws ConfigException {
    String text = setting.text().strip();
    RedisUrl url = setting.build(unused -> parse(text));
    boolean sentinel = !url.master.isEmpty();
    if (cluster && sentinel) {
      throw setting.error("names Sentinels, so store.cluster cannot be true");
    }
    if (cluster && url.database != 0) {
      throw setting.error("names a database, but Redis Cluster has only database 0");
    }
    if (!cluster && !sentinel && url.hosts.size() > 1) {
      throw setting.error(
          "names several hosts; set store.cluster: true, or use redis-sentinel:// for Sentinels");
    }
    int colon = text.indexOf(':');
    return text.substring(0, colon).toLowerCase(Locale.ROOT) + text.substring(colon);
  }

  /** Reports a fault as an IllegalArgumentException whose message is fit for the user. */
  static RedisUrl parse(String text) {
    Matcher scheme = SCHEME.matcher(text);
    if (!scheme.lookingAt()) {
      throw new IllegalArgumentException(
          "must start with rediss:// or redis://, or with rediss-sentinel:// or redis-sentinel://");
    }
    boolean sentinel = scheme.group(1) != null;
    Matcher rest = REST.matcher(text.substring(scheme.end()));
    if (!rest.matches()
        || STRAY_PERCENT.matcher(text).find()
        || (!sentinel && rest.group("master") != null)) {
      throw new IllegalArgumentException(
          "expected [user:password@]host[:port][/database]"
              + (sentinel ? "#master" : "")
              + " after the scheme, and no query; percent-encode a password");
    }
    String master = requireNonNullElse(rest.group("master"), "");
    if (sentinel && master.isEmpty()) {
      throw new IllegalArgumentException(
          "needs the primary's name after #, with no space before it, as in redis-sentinel://a:26379,b:26379#mymaster");
    }
    return new RedisUrl(
        Arrays.stream(rest.group("hosts").split(",", -1))
            .map(host -> withPort(host, sentinel ? SENTINEL_PORT : PORT))
            .toList(),
        Integer.parseInt(requireNonNullElse(rest.group("database"), "0")),
        master);
  }

  private static String withPort(String text, int defaultPort) {
    Matcher host = HOST.matcher(text.toLowerCase(Locale.ROOT));
    int port =
        !host.matches() ? 0 : host.group(2) == null ? defaultPort : Integer.parseInt(host.group(2));
    if (port == 0 || port > Addresses.MAX_PORT) {
      throw new IllegalArgumentException(
          "needs a host, or several with only commas between them, and any port must be from 1 to "
              + Addresses.MAX_PORT);
    }
    return host.group(1) + ":" + port;
  }

  /** Has no user or password. */
  @Override
  public String toString() {
    return String.join(",", hosts)
        + (database == 0 ? "" : "/" + database)
        + (master.isEmpty() ? "" : "#" + master);
  }
}
