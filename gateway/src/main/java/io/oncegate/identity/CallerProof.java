package io.oncegate.identity;

import static java.util.Objects.requireNonNullElse;

import io.oncegate.content.Digest;
import io.oncegate.core.message.Bytes;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.security.auth.x500.X500Principal;

/**
 * What is known about a caller besides its request. Each part is empty if there is none.
 *
 * @param certificate a hash of whom its client certificate names
 * @param client a hash of the OAuth client to which its bearer token was issued
 * @param name under which {@code callers} lists its token
 */
public record CallerProof(Bytes certificate, Bytes client, String name) {
  public static final CallerProof NONE = new CallerProof(Bytes.EMPTY, Bytes.EMPTY, "");

  private static final String SUBJECT_ALTERNATIVE_NAMES = "2.5.29.17";

  /**
   * Not the key, the serial number or the dates, so that a renewed certificate is the same
   * caller's.
   */
  public static CallerProof of(X509Certificate certificate) {
    byte[] alternativeNames = certificate.getExtensionValue(SUBJECT_ALTERNATIVE_NAMES);
    Digest digest =
        new Digest("certificate")
            .add(certificate.getIssuerX500Principal().getName(X500Principal.RFC2253))
            .add(certificate.getSubjectX500Principal().getName(X500Principal.RFC2253))
            .add(requireNonNullElse(alternativeNames, new byte[0]));
    return new CallerProof(Bytes.wrap(digest.finish()), Bytes.EMPTY, "");
  }

  /** The inverse of {@link #parts}. A list from an earlier release may be shorter. */
  public static CallerProof of(List<Bytes> parts) {
    return new CallerProof(part(parts, 0), part(parts, 1), part(parts, 2).toUtf8());
  }

  private static Bytes part(List<Bytes> parts, int index) {
    return index < parts.size() ? parts.get(index) : Bytes.EMPTY;
  }

  /** As a kept request stores it: only add at the end. */
  public List<Bytes> parts() {
    return List.of(certificate, client, Bytes.utf8(name));
  }

  public CallerProof withClient(Bytes hash) {
    return new CallerProof(certificate, hash, name);
  }

  public CallerProof withName(String listed) {
    return new CallerProof(certificate, client, listed);
  }
}
