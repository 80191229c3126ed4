package io.oncegate.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import io.oncegate.config.Configs;
import io.oncegate.config.yaml.ConfigException;
import io.oncegate.core.message.Bytes;
import io.oncegate.core.message.Headers;
import io.oncegate.core.message.Request;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which headers make a delivery genuine, under the presets' schemes and under a user's own. */
class VerifierTest {
  private static final long NOW_SECONDS = 1_800_000_000;
  private static final String BODY = "{\"id\":\"é\"}";

  /** $hex and $base64 sign the text in the second column; headers are separated by &. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      stripe-webhook    | 1800000000.    | Stripe-Signature: t=1800000000,v1=$hex                |
      stripe-webhook    | 1800000000.    | stripe-signature: v1=00, v1=$hex, v0=00, t=1800000000 |
      stripe-webhook    | 1799999700.    | Stripe-Signature: t=1799999700,v1=$hex                |
      stripe-webhook    | 1799999699.    | Stripe-Signature: t=1799999699,v1=$hex                | tolerance
      stripe-webhook    | 1800000301.    | Stripe-Signature: t=1800000301,v1=$hex                | tolerance
      stripe-webhook    | 1700000000.    | Stripe-Signature: t=1800000000,v1=$hex                | fits none
      stripe-webhook    | 1700000000.    | Stripe-Signature: t=1700000000,t=1800000000,v1=$hex   | one Unix time
      stripe-webhook    | .              | Stripe-Signature: t=,v1=$hex                          | one Unix time
      stripe-webhook    | -1.            | Stripe-Signature: t=-1,v1=$hex                        | one Unix time
      stripe-webhook    | 99999999999999999999. | Stripe-Signature: t=99999999999999999999,v1=$hex | one Unix time
      stripe-webhook    | 1800000000.    | Stripe-Signature: t=1800000000,v0=$hex                | no signature
      stripe-webhook    | 1800000000.    | Stripe-Signature: t=1800000000,v1=                    | no signature
      github-webhook    | ''             | X-Hub-Signature-256: sha256=$hex                      |
      github-webhook    | ''             | X-Hub-Signature-256: sha256=$HEX                      |
      github-webhook    | ''             | X-Hub-Signature-256: sha256=$hex00                    | fits none
      github-webhook    | ''             | X-Hub-Signature-256: sha256=zé                        | fits none
      github-webhook    | ''             | X-Hub-Signature: sha256=$hex                          | no signature
      shopify-webhook   | ''             | X-Shopify-Hmac-SHA256: $base64                        |
      shopify-webhook   | ''             | Shopify-Hmac-Sha256: $base64                          |
      shopify-webhook   | ''             | X-Shopify-Hmac-SHA256: $hex                           | fits none
      slack-webhook     | v0:1800000000: | X-Slack-Signature: v0=$hex & X-Slack-Request-Timestamp: 1800000000 |
      slack-webhook     | v0::           | X-Slack-Signature: v0=$hex                            | one Unix time
      standard-webhooks | a.1800000000.  | webhook-signature: v1a,AA v1,AA v1,$base64 & webhook-id: a & webhook-timestamp: 1800000000 |
      standard-webhooks | a.1800000000.  | svix-signature: v1,$base64 & svix-id: a & svix-timestamp: 1800000000 |
      standard-webhooks | a.1800000000.  | svix-signature: v1,$base64 & svix-id: a & webhook-id: a & svix-timestamp: 1800000000 |
      standard-webhooks | a.1800000000.  | svix-signature: v1,$base64 & svix-id: a & webhook-id: b & svix-timestamp: 1800000000 | one id
      standard-webhooks | a.1800000000.  | svix-signature: v1,$base64 & svix-id: b & svix-timestamp: 1800000000 | fits none
      standard-webhooks | .1800000000.   | svix-signature: v1,$base64 & svix-timestamp: 1800000000 | one id
      """)
  void aPresetAcceptsOnlyWhatItsSenderSigned(
      String preset, String beforeBody, String headers, String refusal) throws ConfigException {
    String secret = preset.equals("standard-webhooks") ? "whsec_c2VjcmV0" : "secret";
    Verifier verifier = verifier("preset: " + preset + "\nverify: {secrets: [" + secret + "]}");
    String signed = withSignature(headers, Hmac.of("SHA256", "secret", beforeBody + BODY));

    if (refusal == null) {
      assertThat(refusal(verifier, BODY, signed)).isNull();
      assertThat(refusal(verifier, BODY + " ", signed)).contains("fits none");
    } else {
      assertThat(refusal(verifier, BODY, signed)).contains(refusal);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "new, true",
    "old, true",
    "other, false",
    "whsec_, false",
    "'\0', false",
    "' ', false"
  })
  void anyListedSecretWillDoButNoEmptyOne(String secret, boolean genuine) throws ConfigException {
    Verifier verifier =
        verifier(
            """
            verify:
              header: Signature
              secrets: ["${UNSET:-}", new, " ", "whsec_${UNSET:-}", "old\\n"]
            """);
    // An HMAC pads its key with zeros, so one zero byte signs as the empty secret does.
    String signed = withSignature("Signature: $hex", Hmac.of("SHA256", secret, BODY));

    assertThat(refusal(verifier, BODY, signed) == null).isEqualTo(genuine);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SHA1", "SHA256", "SHA512"})
  void aSchemeOfOnesOwnReplacesThePresets(String hash) throws ConfigException {
    Verifier verifier =
        verifier(
            """
            preset: standard-webhooks
            verify: {secrets: [secret], header: Proof, separator: ";", prefix: h1=, algorithm: %s,
                     timestamp_prefix: ms=, signed: "{body}@{timestamp}", tolerance: 1s}
            """
                .formatted(hash));
    byte[] hmac = Hmac.of(hash, "secret", BODY + "@1800000000999");

    assertThat(refusal(verifier, BODY, withSignature("Proof: ms=1800000000999;h1=$hex", hmac)))
        .isNull();
  }

  @Test
  void anyOtherKeyChangesOnlyItself() throws ConfigException {
    Verifier verifier = verifier("preset: stripe-webhook\nverify: {secrets: [s], tolerance: 1h}");
    byte[] hmac = Hmac.of("SHA256", "s", "1799999000." + BODY);

    assertThat(
            refusal(verifier, BODY, withSignature("Stripe-Signature: t=1799999000,v1=$hex", hmac)))
        .isNull();
  }

  private static Verifier verifier(String settings) throws ConfigException {
    return Configs.bank(settings).webhook().verifier();
  }

  private static String withSignature(String headers, byte[] hmac) {
    String hex = HexFormat.of().formatHex(hmac);
    return headers
        .replace("$hex", hex)
        .replace("$HEX", hex.toUpperCase(Locale.ROOT))
        .replace("$base64", Base64.getEncoder().encodeToString(hmac));
  }

  private static String refusal(Verifier verifier, String body, String headers) {
    String[] fields =
        Stream.of(headers.split(" & "))
            .flatMap(line -> Stream.of(line.split(": ", 2)))
            .toArray(String[]::new);
    return verifier.refusal(
        new Request("POST", "/", null, Headers.of(fields), Bytes.utf8(body)), NOW_SECONDS * 1000);
  }
}
