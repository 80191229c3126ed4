package io.oncegate.cli.check;

import io.oncegate.webhook.SignatureScheme;
import io.oncegate.webhook.Verifier;
import io.oncegate.webhook.Webhook;
import java.util.List;

/**
 * Says how a webhook upstream's deliveries are verified. Of the secrets it gives only the count.
 */
record WebhookReport(Webhook webhook) {
  List<String> sentences() {
    Verifier verifier = webhook.verifier();
    if (verifier == null) {
      return List.of(
          "Not verified: anyone can reach the handler, which must check every signature itself.",
          "A replay has the recorded status, and no body.");
    }
    SignatureScheme scheme = verifier.scheme();
    int secrets = verifier.secrets().size();
    return List.of(
        "Verified in every mode: %s must hold the HMAC-%s of %s under %s."
            .formatted(
                scheme.signatures(),
                scheme.algorithm(),
                scheme.signed(),
                secrets == 1 ? "the secret" : "one of " + secrets + " secrets"),
        scheme.timestamp() == null
            ? "No time is signed, so a captured delivery stays valid for as long as its secret."
            : "The timestamp must be within "
                + RouteReport.words(scheme.toleranceMillis())
                + " of this machine's clock.",
        "Any other delivery is refused with 401 signature_invalid.");
  }
}
