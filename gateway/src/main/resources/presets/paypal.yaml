# PayPal orders, payments, payouts, subscriptions and vault: resends for each API's own window
#
# Sources:
#   https://developer.paypal.com/reference/guidelines/idempotency
#   github.com/paypal/paypal-rest-api-specifications, openapi/
#   github.com/paypal/PayPal-TypeScript-Server-SDK, src/controllers/
# Limits:
#   Only the routes below are known to deduplicate. Elsewhere a lost answer is held.
#   Draw access tokens through this upstream. One that it has not seen issued is a credential of its
#   own, so a retry under the next token is refused.
#   Creating an order and capturing it need different keys.
#   The SDK has no base URL option: set `hosts`, and give it an agent that dials the gateway.
url: https://api-m.paypal.com
key:
  from: ["header:PayPal-Request-Id", "header:Idempotency-Key"]
  send: header:PayPal-Request-Id
  max_length: 108
# The merchant that a platform acts for. It is not a scope, since it can be signed afresh.
credentials: {headers: [PayPal-Auth-Assertion], token_route: POST /v1/oauth2/token}
on_unknown: hold
responses:
  unknown:
    - 408
    - 409
    - 5xx
    - {equals: {"json:/details/0/issue": PREVIOUS_REQUEST_IN_PROGRESS}}
    - {equals: {"json:/details/0/issue": DUPLICATE_REQUEST_ID}}
errors:
  members: {name: "{code}", message: "{message}"}
routes:
  # These hand out credentials.
  - {match: POST /v1/oauth2/**, mode: "off"}
  - {match: POST /v1/identity/**, mode: "off"}
  - {match: POST /v2/checkout/orders, on_unknown: resend, provider_window: 6h}
  - {match: POST /v2/checkout/orders/*/authorize, on_unknown: resend, provider_window: 6h}
  - {match: POST /v2/checkout/orders/*/capture, on_unknown: resend, provider_window: 6h}
  - {match: POST /v2/payments/authorizations/*/capture, on_unknown: resend, provider_window: 45d}
  - {match: POST /v2/payments/authorizations/*/reauthorize, on_unknown: resend, provider_window: 45d}
  - {match: POST /v2/payments/captures/*/refund, on_unknown: resend, provider_window: 45d}
  - {match: POST /v1/billing/subscriptions, on_unknown: resend, provider_window: 72h}
  - {match: POST /v3/vault/payment-tokens, on_unknown: resend, provider_window: 3h}
  - {match: POST /v3/vault/setup-tokens, on_unknown: resend, provider_window: 3h}
  - match: POST /v1/payments/payouts
    key:
      # PayPal itself refuses a batch id that it has seen, so that is the job's name.
      from:
        - "payout-{json:/sender_batch_header/sender_batch_id}"
        - header:PayPal-Request-Id
        - header:Idempotency-Key
      max_length: 263
    on_unknown: resend
    provider_window: 30d
