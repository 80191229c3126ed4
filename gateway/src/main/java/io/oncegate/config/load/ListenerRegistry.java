package io.oncegate.config.load;

import io.oncegate.config.Upstream;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.config.yaml.ConfigNode;
import io.oncegate.config.yaml.Setting;
import io.oncegate.config.yaml.Values;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The ports and host names of one configuration, each of which may be given out once, and the
 * upstreams that share the main listener.
 */
final class ListenerRegistry {
  private static final Pattern HOST = Pattern.compile("[\\w-]+(\\.[\\w-]+)*+|\\[[0-9a-f:.]+]");
  private static final int MAX_HOST_CHARS = 253;

  private final Map<ConfigNode, InetSocketAddress> listeners = new LinkedHashMap<>();
  private final Map<String, ConfigNode> hosts = new HashMap<>();
  private @Nullable ConfigNode sharingWebhook;
  private @Nullable ConfigNode sharingProvider;

  InetSocketAddress port(Setting<InetSocketAddress> listen, ConfigNode root)
      throws ConfigException {
    return reserve(listen.node(root), listen.read(root));
  }

  String host(ConfigNode node) throws ConfigException {
    String host = Values.lowerCase(node).replaceFirst("\\.$", "");
    if (host.length() > MAX_HOST_CHARS || !HOST.matcher(host).matches()) {
      throw node.error(
          "is not a host name such as api.bank.example; leave out any scheme, port, path or *");
    }
    ConfigNode taken = hosts.putIfAbsent(host, node);
    if (taken != null) {
      throw node.error(node.quoted() + " is also " + taken.name());
    }
    return host;
  }

  /**
   * Senders come from the internet, and whoever reaches a listener reaches all that it serves. The
   * main listener's port has been given out before any upstream is read.
   */
  void serve(Upstream upstream, ConfigNode node) throws ConfigException {
    if (upstream.webhook() == null) {
      sharingProvider = node;
    } else if (upstream.isOnMainListener()) {
      sharingWebhook = node;
    }
    if (sharingWebhook != null && sharingProvider != null && !mainListenerIsOnLoopback()) {
      throw sharingWebhook.error(
          "receives webhooks on a listener that is not on loopback and also serves "
              + sharingProvider.name()
              + ", so its senders could reach that provider; give the webhook upstream a port of its own,"
              + " as in listen: 0.0.0.0:8081, and let senders reach only that");
    }
  }

  private boolean mainListenerIsOnLoopback() {
    return listeners.entrySet().stream()
        .filter(listener -> listener.getKey().name().equals("listen"))
        .anyMatch(listener -> listener.getValue().getAddress().isLoopbackAddress());
  }

  private InetSocketAddress reserve(ConfigNode node, InetSocketAddress address)
      throws ConfigException {
    for (Map.Entry<ConfigNode, InetSocketAddress> taken : listeners.entrySet()) {
      if (Addresses.clash(address, taken.getValue())) {
        ConfigNode written = node.isSet() ? node : taken.getKey();
        ConfigNode other = node.isSet() ? taken.getKey() : node;
        throw written.error("port " + address.getPort() + " is also the port of " + other.name());
      }
    }
    listeners.put(node, address);
    return address;
  }
}
