package io.oncegate.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.stripe.StripeClient;
import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.AuthenticationException;
import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.net.HttpURLConnectionClient;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.net.StripeRequest;
import com.stripe.net.StripeResponse;
import com.stripe.param.ChargeCreateParams;
import io.oncegate.testing.FakeResponse;
import io.oncegate.testing.Script;
import io.oncegate.testing.TestGateway;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The official SDK, with its retries on, in front of a ledger that does not deduplicate. */
class StripeSdkTest extends Scenario {
  private static final ChargeCreateParams CHARGE =
      ChargeCreateParams.builder()
          .setAmount(12_000L)
          .setCurrency("bdt")
          .setSource("tok_visa")
          .build();

  private final TestGateway gateway =
      gateway(
          """
          upstreams:
            stripe: {url: $provider}
            held:
              preset: stripe
              url: $provider
              callers: {billing: billing-token-0123456789}
              auth: {headers: {Authorization: Bearer sk_test_held}}
          """);
  private final List<Throwable> failures = new ArrayList<>();

  @BeforeEach
  void chargeForEveryRequest() {
    failures.clear();
    provider.behaveAs(
        (request, effect) ->
            FakeResponse.json(
                200, "{\"object\":\"charge\",\"id\":\"ch_" + effect.getAsInt() + "\"}"));
  }

  @Test
  void aFirstAttemptThatTimesOutMakesOneCharge() throws StripeException {
    provider.next(Script.actThenStall(gate));

    Charge charge = charge(gateway.proxyUrl() + "/stripe", "sk_test_local");

    assertThat(failures).isNotEmpty().hasOnlyElementsOfType(SocketTimeoutException.class);
    assertThat(charge.getId()).isEqualTo("ch_1");
    assertThat(charge.getLastResponse().headers().firstValue("Idempotent-Replayed"))
        .hasValue("true");
    assertLedger(1, 1);
  }

  @Test
  void aCallersTokenServesAsTheApiKey() throws StripeException {
    String held = gateway.proxyUrl() + "/held";
    provider.next(Script.actThenStall(gate));

    assertThat(charge(held, "billing-token-0123456789").getId()).isEqualTo("ch_1");
    assertThatExceptionOfType(AuthenticationException.class)
        .isThrownBy(() -> charge(held, "sk_test_held"))
        .withMessageContaining("caller_unauthorized");

    assertLedger(1, 1);
    assertThat(provider.calls().get(0).headers("Authorization"))
        .containsExactly("Bearer sk_test_held");
    assertThat(provider.calls().get(0).head()).doesNotContain("billing-token");
  }

  @Test
  void withoutTheGatewayTheSameTimeoutChargesAgain() throws StripeException {
    provider.next(Script.actThenStall(gate));

    charge(provider.url(), "sk_test_local");

    assertThat(provider.effects()).hasSizeGreaterThan(1);
  }

  /** The provider answers only once the SDK has given up on an attempt. */
  private Charge charge(String base, String apiKey) throws StripeException {
    var watched =
        new HttpURLConnectionClient() {
          @Override
          public StripeResponse request(StripeRequest request) throws ApiConnectionException {
            try {
              return super.request(request);
            } catch (ApiConnectionException e) {
              failures.add(e.getCause());
              provider.awaitEffects(1);
              gate.open();
              throw e;
            }
          }
        };
    var options =
        RequestOptions.builder()
            .setApiKey(apiKey)
            .setBaseUrl(base)
            .setReadTimeout(500)
            .setMaxNetworkRetries(5)
            .build();
    return new StripeClient(new LiveStripeResponseGetter(watched))
        .v1()
        .charges()
        .create(CHARGE, options);
  }
}
