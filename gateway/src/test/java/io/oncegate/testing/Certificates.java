package io.oncegate.testing;

import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** A private certificate authority that writes what it issues to a folder, as PEM files. */
public final class Certificates {
  /** A certificate chain, its key, and a context that presents it and trusts only its issuer. */
  public record Issued(Path cert, Path key, SSLContext context) {}

  private final Path folder;
  private final X509Bundle authority;
  private final Path ca;

  public Certificates(Path folder) {
    this.folder = folder;
    this.authority =
        unchecked(() -> builder("Test CA").setIsCertificateAuthority(true).buildSelfSigned());
    this.ca = write("ca", authority.getCertificatePEM());
  }

  public Path ca() {
    return ca;
  }

  public Issued server(String hostName) {
    return issue(builder(hostName).addSanDnsName(hostName).addExtendedKeyUsageServerAuth());
  }

  /** For {@code localhost} and {@code 127.0.0.1}. */
  public Issued loopbackServer() {
    return issue(
        builder("localhost")
            .addSanDnsName("localhost")
            .addSanIpAddress("127.0.0.1")
            .addExtendedKeyUsageServerAuth());
  }

  /** Its subject is {@code CN=name}. */
  public Issued client(String name) {
    return issue(builder(name).addExtendedKeyUsageClientAuth());
  }

  /** Trusts this authority and presents no certificate. */
  public SSLContext anonymousClient() {
    return context(new KeyManager[0]);
  }

  private Issued issue(CertificateBuilder builder) {
    X509Bundle bundle = unchecked(() -> builder.buildIssuedBy(authority));
    return new Issued(
        write("cert", bundle.getCertificatePathPEM()),
        write("key", bundle.getPrivateKeyPEM()),
        context(unchecked(bundle::toKeyManagerFactory).getKeyManagers()));
  }

  private SSLContext context(KeyManager[] keys) {
    return unchecked(
        () -> {
          var context = SSLContext.getInstance("TLS");
          context.init(keys, new TrustManager[] {authority.toTrustManager()}, null);
          return context;
        });
  }

  private Path write(String prefix, String pem) {
    try {
      return Files.writeString(Files.createTempFile(folder, prefix, ".pem"), pem);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static CertificateBuilder builder(String commonName) {
    return new CertificateBuilder()
        .subject("CN=" + commonName)
        .notBefore(Instant.now().minus(Duration.ofDays(1)))
        .notAfter(Instant.now().plus(Duration.ofDays(1)));
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
