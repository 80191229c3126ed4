package io.oncegate.presets;

import com.stripe.StripeClient;
import com.stripe.exception.StripeException;
import com.stripe.model.PaymentIntent;
import com.stripe.param.PaymentIntentCreateParams;

/** The set-up that docs/providers.md shows. */
final class StripeSetup {
  private StripeSetup() {}

  static PaymentIntent charge(String gatewayUrl, String secret, String billId, long cents)
      throws StripeException {
    StripeClient stripe =
        StripeClient.builder()
            .setApiBase(gatewayUrl) // http://127.0.0.1:8080/stripe
            .setApiKey(secret)
            .setMaxNetworkRetries(2)
            .build();
    PaymentIntentCreateParams payment =
        PaymentIntentCreateParams.builder()
            .setAmount(cents)
            .setCurrency("eur")
            .putMetadata("oncegate_key", "charge-" + billId)
            .build();
    return stripe.v1().paymentIntents().create(payment);
  }
}
