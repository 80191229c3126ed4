# Checkout.com payments: resends for 24 hours
#
# Sources:
#   https://checkout.com/docs/payments/manage-payments/retry-a-payment
#   https://support.checkout.com/hc/en-us/articles/26763450855186-Duplicate-payment-request-responses
#   github.com/checkout/checkout-sdk-node, src/services/http.js
# Limits:
#   Only the routes below deduplicate. Elsewhere a lost answer is held.
#   24 hours is the default window. Set provider_window if your account's is shorter; older pages
#   give 2 minutes for the sandbox.
#   Checkout.com remembers only a 2xx. A resend relies on a failed attempt having moved no money.
#   With OAuth in place of a secret key, set credentials.match: false.
#   If you have a merchant subdomain, set `url` to it.
url: https://api.checkout.com
methods: [POST]
key:
  from: ["json:/metadata/oncegate_key", "header:Cko-Idempotency-Key", "header:Idempotency-Key"]
  send: header:Cko-Idempotency-Key
credentials: {headers: [Authorization]}
on_unknown: hold
provider_window: 24h
responses:
  # For a key in use by another attempt, the docs name 429 and the support pages 409.
  release: [401, 403]
  unknown: [408, 409, 429, 5xx]
  # A declined payment is a 201. It is the key's result, and another card may be tried.
  replayed: [{status: 201, equals: {"json:/status": Declined}}]
  rejected: [400, 422, {status: 201, equals: {"json:/status": Declined}}]
errors:
  members: {error_type: oncegate, error_codes: ["{code}"]}
routes:
  # These hand out credentials.
  - {match: POST /connect/token, mode: "off"}
  - {match: POST /tokens, mode: "off"}
  - {match: POST /payments, on_unknown: resend}
  - {match: POST /payments/*/authorizations, on_unknown: resend}
  - {match: POST /payments/*/cancellations, on_unknown: resend}
  - {match: POST /payments/*/captures, on_unknown: resend}
  - {match: POST /payments/*/refunds, on_unknown: resend}
  - {match: POST /payments/*/voids, on_unknown: resend}
  - {match: POST /payment-contexts, on_unknown: resend}
  - {match: POST /transfers, on_unknown: resend}
