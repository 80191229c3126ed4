package io.oncegate.identity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Headers of real APIs, SDKs and proxies. Stored records depend on each one's role. */
class HeaderRoleTest {
  private static final Map<HeaderRole, String> HEADERS =
      Map.of(
          HeaderRole.SECRET,
              """
      Authorization X-API-Key API-Key apikey X-Api-Key-V2 X-Auth-Token Ocp-Apim-Subscription-Key X-Postmark-Server-Token
      X-Shopify-Access-Token PayPal-Auth-Assertion X-Auth-Request-Access-Token X-Security-Token X-HMAC-Access-Key
      X-Client-Secret X-Session-Token X-App-Key""",
          HeaderRole.ACCOUNT,
              """
      X-Tenant-Id Stripe-Account Stripe-Context On-Behalf-Of X-Client-Id X-Auth-Request-User X-Forwarded-Email
      X-Request-User-Id Merchant-Serial-Number x-amzn-shipping-business-id Zuora-Entity-Ids X-Consumer-ID
      X-MS-CLIENT-PRINCIPAL-ID x-amzn-oidc-identity X-Tenant-Domain X-Shopify-Shop-Domain X-Vault-Namespace PSU-ID
      OpenAI-Organization""",
          HeaderRole.SESSION,
              "Cookie X-Session-Id X-Goog-IAP-JWT-Assertion Cf-Access-Jwt-Assertion X-Vercel-OIDC-Token X-Serverless-Authorization",
          HeaderRole.OPERATION,
              "X-Amz-Target SOAPAction X-HTTP-Method-Override X-HTTP-Method X-Method-Override",
          HeaderRole.OTHER,
              """
      Idempotency-Key PayPal-Request-Id X-Request-Id X-Client-Request-Id X-Request-Token X-Auth-Signature X-Auth-Nonce X-Auth-Ts
      X-Shopify-Hmac-Sha256 traceparent X-Amzn-Trace-Id X-B3-SpanId x-datadog-parent-id X-CSRF-Token X-Amz-Security-Token
      x-aws-waf-token x-ms-session-token X-OTP-Token Auth0-Client Sec-Fetch-User User-Agent X-Stripe-Client-User-Agent
      X-Stripe-Client-Telemetry Amz-Sdk-Invocation-Id X-Stainless-Retry-Count X-Forwarded-For X-Author DPoP Content-Type Host""");

  @ParameterizedTest
  @EnumSource
  void aHeadersNameGivesItsRole(HeaderRole role) {
    assertThat(HEADERS.get(role).split("\\s+", -1))
        .allSatisfy(name -> assertThat(HeaderRole.of(name)).as(name).isEqualTo(role));
  }
}
