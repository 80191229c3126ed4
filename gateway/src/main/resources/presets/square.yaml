# Square payments: the key is in the body; resends for 5 minutes
#
# Sources:
#   https://developer.squareup.com/docs/working-with-apis/idempotency
#   github.com/square/square-nodejs-sdk, src/api/resources/ and src/core/fetcher/
# Limits:
#   Square tells callers to retry with the same key, but does not publish for how long that works.
#   Five minutes is an assumption that covers a prompt retry; after it a lost answer is held.
#   Square's examples use a random idempotency_key, which a restart loses. Use the job's name.
#   An order and its payment need different keys.
url: https://connect.squareup.com
methods: [POST, PUT]
key:
  from: ["json:/idempotency_key"]
  send: json:/idempotency_key
  max_length: 192
credentials: {headers: [Authorization]}
on_unknown: hold
provider_window: 5m
# The SDK retries a 5xx, but not a 409.
in_flight_status: 503
responses:
  # Not a refusal that may be corrected: the key has already been used for something.
  unknown: [408, 5xx, {equals: {"json:/errors/0/code": IDEMPOTENCY_KEY_REUSED}}]
errors:
  members:
    errors: [{category: API_ERROR, code: "{code}", detail: "{message}"}]
routes:
  # These hand out credentials.
  - {match: POST /oauth2/**, mode: "off"}
  - {match: POST /v2/webhooks/subscriptions/**, mode: "off"}
  # Here idempotency_key names the payment to cancel, not this request.
  - {match: POST /v2/payments/cancel, mode: "off"}
  - {match: POST /v2/payments, on_unknown: resend, key: {max_length: 45}}
  - {match: POST /v2/refunds, on_unknown: resend, key: {max_length: 45}}
  - {match: POST /v2/cards, on_unknown: resend}
  - {match: POST /v2/customers, on_unknown: resend}
  - {match: POST /v2/gift-cards/activities, on_unknown: resend}
  - {match: POST /v2/invoices, on_unknown: resend}
  - {match: POST /v2/invoices/*/publish, on_unknown: resend}
  - {match: POST /v2/online-checkout/payment-links, on_unknown: resend}
  - {match: POST /v2/orders, on_unknown: resend}
  - {match: POST /v2/orders/*/pay, on_unknown: resend}
  - {match: POST /v2/subscriptions, on_unknown: resend}
  - {match: POST /v2/terminals/checkouts, on_unknown: resend}
  - {match: POST /v2/terminals/refunds, on_unknown: resend}
