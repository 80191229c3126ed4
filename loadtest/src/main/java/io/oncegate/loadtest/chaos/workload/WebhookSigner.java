package io.oncegate.loadtest.chaos.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The signatures of the events that the callers deliver, in Stripe's scheme. */
public final class WebhookSigner {
  public static final String SECRET = "whsec_harness";

  static final String HEADER = "Stripe-Signature";

  private static final String ALGORITHM = "HmacSHA256";

  private WebhookSigner() {}

  static String sign(String body) {
    long now = Instant.now().getEpochSecond();
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), ALGORITHM));
      byte[] signature = mac.doFinal((now + "." + body).getBytes(UTF_8));
      return "t=" + now + ",v1=" + HexFormat.of().formatHex(signature);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
