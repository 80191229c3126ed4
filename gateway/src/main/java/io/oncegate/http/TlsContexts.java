package io.oncegate.http;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.oncegate.config.Config;
import io.oncegate.config.yaml.ClientTls;
import io.oncegate.notify.Receiver;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Builds TLS contexts from PEM files. */
public final class TlsContexts {
  private TlsContexts() {}

  /** For reaching a provider, whose name is always checked. */
  public static SslContext client(String upstream, ClientTls tls) throws IOException {
    return verifying("upstreams." + upstream + ".tls", tls);
  }

  /** For reaching a receiver of events; null if its URL is plain. */
  public static @Nullable SslContext client(Receiver receiver) throws IOException {
    return receiver.url().getScheme().equals("https")
        ? verifying("notify.tls of " + receiver.origin(), receiver.tls())
        : null;
  }

  private static SslContext verifying(String setting, ClientTls tls) throws IOException {
    return build(
        setting,
        () -> {
          SslContextBuilder builder =
              SslContextBuilder.forClient().endpointIdentificationAlgorithm("HTTPS");
          if (tls.ca() != null) {
            builder.trustManager(tls.ca().toFile());
          }
          if (tls.cert() != null && tls.key() != null) {
            builder.keyManager(tls.cert().toFile(), tls.key().toFile());
          }
          return builder.build();
        });
  }

  /** For a listener. It is tried out, so that a reload cannot bring in half of a new pair. */
  public static SslContext server(String setting, Config.ServerTls tls) throws IOException {
    return build(
        setting,
        () -> {
          SslContextBuilder builder =
              SslContextBuilder.forServer(tls.cert().toFile(), tls.key().toFile());
          TlsPair.check(tls.cert(), tls.key());
          if (tls.clientCa() != null) {
            builder.trustManager(tls.clientCa().toFile()).clientAuth(ClientAuth.REQUIRE);
          }
          return builder.build();
        });
  }

  private static SslContext build(String setting, Callable<SslContext> builder) throws IOException {
    try {
      return builder.call();
    } catch (Exception e) {
      throw new IOException(
          setting
              + ": "
              + e.getMessage()
              + ". Certificates are PEM; a key is PEM in unencrypted PKCS#8, which `openssl pkey -in OLD -out NEW` writes.",
          e);
    }
  }
}
