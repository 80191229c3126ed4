package io.oncegate.config;

import io.oncegate.core.policy.Subscription;
import io.oncegate.describe.PathMask;
import io.oncegate.notify.Receiver;
import io.oncegate.store.StoreSettings;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole, valid configuration.
 *
 * @param tls set if the proxy listeners speak TLS
 * @param receivers the entries of {@code notify}
 * @param warnings settings that are legal but odd, each with its file and line
 */
public record Config(
    InetSocketAddress listen,
    @Nullable ServerTls tls,
    Server server,
    Admin admin,
    Log log,
    StoreSettings store,
    List<Upstream> upstreams,
    List<Receiver> receivers,
    List<String> warnings) {
  /** Every route of every upstream, the fallbacks included. */
  public Stream<Route> routes() {
    return upstreams.stream().flatMap(Upstream::routesWithFallback);
  }

  public @Nullable Upstream upstream(String name) {
    return upstreams.stream().filter(each -> each.name().equals(name)).findFirst().orElse(null);
  }

  /** What the receivers want to hear of one upstream's records. */
  public List<Subscription> subscriptions(String upstream) {
    return receivers.stream()
        .filter(receiver -> receiver.hearsOf(upstream))
        .map(Receiver::subscription)
        .toList();
  }

  /** The longest that a request can take from its claim until its answer is recorded. */
  public Duration drainLimit() {
    long attemptMillis =
        routes()
            .map(route -> route.policy().timeouts())
            .mapToLong(limits -> limits.connectMillis() + limits.lateMillis())
            .max()
            .orElse(0);
    return Duration.ofMillis(attemptMillis + 2 * store.timeoutMillis());
  }

  /** PEM files: the listeners' certificate and, if callers must show one, who may issue it. */
  public record ServerTls(Path cert, Path key, @Nullable Path clientCa) {}

  /**
   * The limits of the whole process.
   *
   * @param threads event loops; 0 leaves the number to the gateway
   * @param bodyMemoryBytes the budget for all buffered bodies; 0 for a quarter of the heap
   * @param requestTimeoutMillis how long a caller may take to send a request or read a response
   * @param idleTimeoutMillis how long a caller's connection may stay open without a request
   */
  public record Server(
      int threads,
      int maxConnections,
      long bodyMemoryBytes,
      long requestTimeoutMillis,
      long idleTimeoutMillis) {}

  /**
   * The admin listener.
   *
   * @param token the shared one as configured: empty if it is not, and "none" if the API needs none
   * @param tls set if it speaks TLS
   */
  public record Admin(
      InetSocketAddress listen,
      String token,
      List<NamedOperator> operators,
      @Nullable ServerTls tls) {
    public boolean generatesToken() {
      return token.isEmpty() && listen.getAddress().isLoopbackAddress();
    }

    /** In any case of letters, or "None" would be a token that anyone can guess. */
    public boolean isOpen() {
      return token.equalsIgnoreCase("none");
    }

    @Override
    public String toString() {
      return listen.toString();
    }
  }

  /** A person or a program with a token of their own. */
  public record NamedOperator(String name, String token, Set<Role> roles) {
    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * What is logged, and how.
   *
   * @param json whether logs are JSON lines rather than text
   * @param access whether there is an access log
   * @param paths whether paths are shown whole, although they may hold a secret
   */
  public record Log(boolean json, boolean access, boolean paths) {
    /** An upstream's URL, as far as it may be shown. */
    public String show(URI url) {
      return paths ? url.toString() : PathMask.origin(url);
    }
  }
}
