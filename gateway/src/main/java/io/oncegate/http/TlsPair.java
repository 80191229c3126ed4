package io.oncegate.http;

import io.netty.handler.ssl.SslContext;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;

/** Checks that a private key belongs to a certificate, which TLS would show only at a handshake. */
// Netty offers its PEM readers to subclasses alone.
abstract class TlsPair extends SslContext {
  private static final byte[] MESSAGE = {1};

  private TlsPair() {}

  static void check(Path certFile, Path keyFile) throws GeneralSecurityException, IOException {
    X509Certificate certificate = toX509Certificates(certFile.toFile())[0];
    // Netty's reader may give a key of another security provider, under another algorithm name.
    PrivateKey key =
        KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
            .generatePrivate(
                new PKCS8EncodedKeySpec(toPrivateKey(keyFile.toFile(), null).getEncoded()));
    Signature signature =
        Signature.getInstance(
            "SHA256with" + (key.getAlgorithm().equals("EC") ? "ECDSA" : key.getAlgorithm()));
    signature.initSign(key);
    signature.update(MESSAGE);
    byte[] signed = signature.sign();
    signature.initVerify(certificate.getPublicKey());
    signature.update(MESSAGE);
    if (!signature.verify(signed)) {
      throw new KeyException(keyFile + " is not the key of " + certFile);
    }
  }
}
