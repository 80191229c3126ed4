package io.oncegate.notify;

import static java.util.Objects.requireNonNullElse;

import io.oncegate.config.yaml.ClientTls;
import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.policy.Subscription;
import io.oncegate.describe.PathMask;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code notify}.
 *
 * @param url its path and query may hold a secret
 * @param keys the decoded secrets, each of which signs every event
 * @param upstreams those whose records it hears of; empty for all
 * @param proxy the HTTP proxy through which it is reached
 */
public record Receiver(
    URI url,
    List<Bytes> keys,
    Subscription subscription,
    Set<String> upstreams,
    @Nullable URI proxy,
    ClientTls tls) {
  private static final int NAME_BYTES = 6;

  /** The name of a URL's queue. Stores hold it, so it never changes. */
  static String nameOf(URI url) {
    int port = url.getPort() > 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
    return new Digest("receiver")
        .add(url.getScheme())
        .add(url.getHost().toLowerCase(Locale.ROOT))
        .add(port)
        .add(pathOf(url))
        .add(requireNonNullElse(url.getRawQuery(), ""))
        .finish(NAME_BYTES)
        .toHex();
  }

  private static String pathOf(URI url) {
    return url.getRawPath().isEmpty() ? "/" : url.getRawPath();
  }

  /** Its name in the store, in metrics and in logs. */
  public String name() {
    return subscription.receiver();
  }

  public String path() {
    return pathOf(url);
  }

  /** The part of its URL that may be shown. */
  public String origin() {
    return PathMask.origin(url);
  }

  public boolean hearsOf(String upstream) {
    return upstreams.isEmpty() || upstreams.contains(upstream);
  }

  /** Leaves out whatever may be a secret. */
  @Override
  public String toString() {
    return name() + " (" + origin() + ")";
  }
}
