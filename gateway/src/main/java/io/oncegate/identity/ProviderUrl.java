package io.oncegate.identity;

import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import java.net.URI;
import java.util.Locale;

/**
 * A provider's URL in one spelling, and the hash by which a record is bound to it. Both never
 * change.
 */
public record ProviderUrl(String text, Bytes hash) {
  private static final int BYTES = 8;

  public static ProviderUrl of(URI url) {
    int usualPort = url.getScheme().equals("https") ? 443 : 80;
    String port = url.getPort() < 0 || url.getPort() == usualPort ? "" : ":" + url.getPort();
    String text =
        url.getScheme() + "://" + url.getHost().toLowerCase(Locale.ROOT) + port + url.getRawPath();
    return new ProviderUrl(text, new Digest("url").add(text).finish(BYTES));
  }

  /** Leaves out the path, which may be a secret. */
  @Override
  public String toString() {
    return hash.toHex();
  }
}
