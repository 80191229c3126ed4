# Stripe payments: resends for 24 hours
#
# Sources:
#   https://docs.stripe.com/idempotency
#   https://docs.stripe.com/error-low-level
#   github.com/stripe/stripe-node, src/RequestSender.ts
# Limits:
#   The SDKs make up a key for each call, which a restart loses. Pass your own key, or put it in
#   the metadata field oncegate_key, which wins over the header.
#   API v1 repeats a 500 for the life of the key, so such a record stays unknown for an operator.
#   The hosts for files, Connect and meter events each need an upstream of their own, with `url`.
#   Answers can hold a client_secret: consider store.encryption_keys.
url: https://api.stripe.com
methods: [POST]
key:
  from: ["form:metadata[oncegate_key]", "json:/metadata/oncegate_key", "header:Idempotency-Key"]
  send: header:Idempotency-Key
  max_length: 255
scope: ["header:Stripe-Account", "header:Stripe-Context"]
credentials: {headers: [Authorization]}
on_unknown: resend
provider_window: 24h
responses:
  # 409: the key is in use by another attempt. 424: something that Stripe depends on failed.
  unknown: [408, 409, 424, 5xx]
  # A replayed 500 still does not say what happened.
  replayed: [{status: [400, 402, 404], equals: {"header:Idempotent-Replayed": "true"}}]
  # Not every 400: an idempotency_error means that the key has already been used for something.
  rejected:
    - 402
    - {status: 400, equals: {"json:/error/type": invalid_request_error}}
errors:
  headers: {Stripe-Should-Retry: "{retry}"}
routes:
  # These hand out credentials.
  - {match: POST /oauth/**, mode: "off"}
  - {match: POST /v1/account_links, mode: "off"}
  - {match: POST /v1/account_sessions, mode: "off"}
  - {match: POST /v1/accounts/*/login_links, mode: "off"}
  - {match: POST /v1/customer_sessions, mode: "off"}
  - {match: POST /v1/ephemeral_keys, mode: "off"}
  - {match: POST /v1/terminal/connection_tokens, mode: "off"}
  - {match: POST /v1/webhook_endpoints, mode: "off"}
  - {match: POST /v2/billing/meter_event_session, mode: "off"}
  # Only API v2 takes a key on DELETE.
  - match: DELETE /v2/**
