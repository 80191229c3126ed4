package io.oncegate.config;

import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** The ports and host names of one configuration, each of which may be given out once. */
final class Entrances {
  private static final Pattern HOST = Pattern.compile("[\\w-]+(\\.[\\w-]+)*+|\\[[0-9a-f:.]+]");
  private static final int MAX_HOST_CHARS = 253;

  private final Map<Setting, InetSocketAddress> listeners = new LinkedHashMap<>();
  private final Map<String, Setting> hosts = new HashMap<>();

  InetSocketAddress listener(Setting setting, int defaultPort) throws ConfigException {
    return reserve(setting, setting.or(Addresses.loopback(defaultPort), Addresses::listen));
  }

  InetSocketAddress listener(Setting setting) throws ConfigException {
    return reserve(setting, Addresses.listen(setting));
  }

  String host(Setting setting) throws ConfigException {
    String host = Values.lowerCase(setting).replaceFirst("\\.$", "");
    if (host.length() > MAX_HOST_CHARS || !HOST.matcher(host).matches()) {
      throw setting.error(
          "is not a host name such as api.bank.example; leave out any scheme, port, path or *");
    }
    Setting taken = hosts.putIfAbsent(host, setting);
    if (taken != null) {
      throw setting.error(setting.quoted() + " is also " + taken.name());
    }
    return host;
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
}
