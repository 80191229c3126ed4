package io.oncegate.config;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Builds the listeners, the store and the upstreams from the settings of one file. */
final class ConfigReader {
  private static final int PROXY_PORT = 8080;
  private static final int ADMIN_PORT = 9090;
  private static final int MAX_BREAKER_AFTER = 1_000_000;
  private static final Pattern UPSTREAM_NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");

  private final Path baseDir;
  private final Warnings warnings = new Warnings();
  private final Map<Setting, InetSocketAddress> listeners = new LinkedHashMap<>();

  ConfigReader(Path baseDir) {
    this.baseDir = baseDir.toAbsolutePath();
  }

  Config read(Setting root) throws ConfigException {
    Schema.FILE.check(root);
    Setting named = root.get("upstreams");
    if (named.entries().isEmpty()) {
      throw named.error(
          "at least one is required, as in upstreams: {bank: {url: \"https://api.bank.example\"}}");
    }
    InetSocketAddress listen = listener(root.get("listen"), PROXY_PORT);
    Config.Admin admin = admin(root.get("admin"));
    StoreSettings store = store(root.get("store"));
    List<Upstream> upstreams = new ArrayList<>();
    for (Map.Entry<String, Setting> upstream : named.entries().entrySet()) {
      upstreams.add(upstream(upstream.getKey(), upstream.getValue(), root.get("defaults")));
    }
    return new Config(
        listen,
        null,
        Config.Server.DEFAULT,
        admin,
        Config.Log.DEFAULT,
        store,
        List.copyOf(upstreams),
        warnings.toList());
  }

  private InetSocketAddress listener(Setting setting, int defaultPort) throws ConfigException {
    return reserve(setting, setting.or(Addresses.loopback(defaultPort), Addresses::listen));
  }

  private InetSocketAddress reserve(Setting setting, InetSocketAddress address)
      throws ConfigException {
    for (Map.Entry<Setting, InetSocketAddress> taken : listeners.entrySet()) {
      if (Addresses.clash(address, taken.getValue())) {
        Setting written = setting.isSet() ? setting : taken.getKey();
        Setting other = setting.isSet() ? taken.getKey() : setting;
        throw written.error("port " + address.getPort() + " is also the port of " + other.name());
      }
    }
    listeners.put(setting, address);
    return address;
  }

  private Config.Admin admin(Setting admin) throws ConfigException {
    InetSocketAddress listen = listener(admin.get("listen"), ADMIN_PORT);
    // A token read from a file often ends in a line break, which no header can carry.
    String token = admin.get("token").or("", Setting::text).strip();
    if (!token.matches("[!-~]*")) {
      throw admin.get("token").error("must be printable ASCII without spaces");
    }
    if (token.isEmpty() && !listen.getAddress().isLoopbackAddress()) {
      throw admin
          .get("listen")
          .error("is not a loopback address, so admin.token must be set and not empty");
    }
    return new Config.Admin(listen, token);
  }

  private StoreSettings store(Setting store) throws ConfigException {
    long timeoutMillis = store.get("timeout").or(2 * Values.SECOND_MILLIS, Values::millis);
    Setting path = store.get("path");
    if (!store.get("redis").isSet()) {
      return new StoreSettings.Embedded(
          path.or(baseDir.resolve("oncegate-data"), this::path), timeoutMillis, List.of());
    }
    if (path.isSet()) {
      warnings.add(path, "is not used, because store.redis is set");
    }
    return new StoreSettings.Redis(
        Addresses.redis(store.get("redis")),
        false,
        Upstream.Tls.DEFAULT,
        StoreSettings.Acks.NONE,
        false,
        timeoutMillis,
        List.of());
  }

  private Upstream upstream(String name, Setting own, Setting defaults) throws ConfigException {
    if (!UPSTREAM_NAME.matcher(name).matches()) {
      throw own.error(
          "a name is a URL segment: up to 64 letters, digits, '-', '_' and '.', starting with a letter or digit");
    }
    Setting layered = own.isSet() ? own.over(defaults) : own;
    URI url = Addresses.provider(layered.get("url"));
    RouteReader reader = new RouteReader(name, url, layered, warnings);
    List<Route> routes = reader.listed(own.get("routes").items());
    return new Upstream(
        name,
        url,
        own.get("listen").orNull(listen -> reserve(listen, Addresses.listen(listen))),
        List.of(),
        false,
        null,
        tls(layered.get("tls"), url),
        breaker(layered.get("breaker")),
        Upstream.Capacity.DEFAULT,
        routes,
        reader.fallback(routes));
  }

  private Upstream.Tls tls(Setting tls, URI url) throws ConfigException {
    if (!tls.entries().isEmpty() && !url.getScheme().equals("https")) {
      throw tls.error("needs an https:// url");
    }
    if (tls.get("cert").isSet() != tls.get("key").isSet()) {
      throw tls.error("a client certificate needs both cert and key");
    }
    return new Upstream.Tls(
        tls.get("ca").orNull(this::file),
        tls.get("cert").orNull(this::file),
        tls.get("key").orNull(this::file));
  }

  private static Upstream.Breaker breaker(Setting breaker) throws ConfigException {
    return new Upstream.Breaker(
        breaker.get("after").or(5, after -> Values.integer(after, 0, MAX_BREAKER_AFTER)),
        breaker.get("cooldown").or(10 * Values.SECOND_MILLIS, Values::millis));
  }

  private Path file(Setting setting) throws ConfigException {
    if (setting.text().contains("-----BEGIN")) {
      throw setting.error("expected the path of a PEM file, not its content");
    }
    Path file = path(setting);
    if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
      throw setting.error(
          "cannot read the file " + setting.quoted() + "; relative paths start at " + baseDir);
    }
    return file;
  }

  private Path path(Setting setting) throws ConfigException {
    if (setting.text().isBlank() || setting.text().startsWith("~")) {
      throw setting.error("expected a path, such as ./data or ${HOME}/data; ~ is not expanded");
    }
    return setting.parse(text -> baseDir.resolve(text).normalize());
  }
}
