package io.oncegate.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.oncegate.core.message.Bytes;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * How one sender signs its deliveries.
 *
 * @param id set if {@code signed} holds an id
 * @param timestamp set if {@code signed} holds a timestamp
 * @param toleranceMillis how far that may be from the gateway's clock, either way
 */
public record SignatureScheme(
    HeaderItems signatures,
    SignedText signed,
    Algorithm algorithm,
    Encoding encoding,
    @Nullable HeaderItems id,
    @Nullable HeaderItems timestamp,
    long toleranceMillis) {
  /** The hash function of the HMAC. */
  public enum Algorithm {
    SHA1,
    SHA256,
    SHA512
  }

  /** How a signature is written. */
  public enum Encoding {
    HEX,
    BASE64
  }

  /** Whether the secret made one of these signatures. The time taken reveals nothing of it. */
  boolean matches(Bytes secret, List<Bytes> text, List<String> offered) {
    byte[] hmac = hmac(secret, text);
    boolean hex = encoding == Encoding.HEX;
    byte[] expected =
        hex
            ? HexFormat.of().formatHex(hmac).getBytes(ISO_8859_1)
            : Base64.getEncoder().encode(hmac);
    return offered.stream()
        .map(signature -> hex ? signature.toLowerCase(Locale.ROOT) : signature)
        .anyMatch(signature -> MessageDigest.isEqual(expected, signature.getBytes(ISO_8859_1)));
  }

  private byte[] hmac(Bytes secret, List<Bytes> text) {
    try {
      Mac mac = Mac.getInstance("Hmac" + algorithm.name());
      mac.init(new SecretKeySpec(secret.array(), mac.getAlgorithm()));
      text.forEach(piece -> mac.update(piece.array()));
      return mac.doFinal();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime has no HMAC with " + algorithm, e);
    }
  }
}
