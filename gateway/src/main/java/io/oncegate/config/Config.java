package io.oncegate.config;

import java.net.InetSocketAddress;
import java.util.List;

/**
 * A whole, valid configuration.
 *
 * @param warnings settings that are legal but odd, each with its file and line
 */
public record Config(
    InetSocketAddress listen, Admin admin, StoreSettings store, List<Upstream> upstreams, List<String> warnings) {

  /** The admin listener. An empty token means none. */
  public record Admin(InetSocketAddress listen, String token) {
    @Override
    public String toString() {
      return listen.toString();
    }
  }
}
