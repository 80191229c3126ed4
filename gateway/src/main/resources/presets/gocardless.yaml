# GoCardless bank debits: resends for 7 days, and fetches the resource that a 409 points to
#
# Sources:
#   https://gocardless.com/blog/idempotency-keys
#   github.com/gocardless/gocardless-nodejs, src/api/api.ts and src/errors.ts
# Limits:
#   Keys are said to last 30 days, but only at second hand; this takes 7.
#   The SDKs make up a key for each call, which a restart loses. Pass your own key, or put it in
#   the metadata field oncegate_key of a payment, refund or subscription.
#   Only the routes below are resent. Actions, such as retrying a payment, are held.
#   The gateway cannot sign its own request. Where Gc-Signature is required, the fetch after a 409
#   fails and the record stays unknown.
url: https://api.gocardless.com
methods: [POST]
key:
  from:
    - json:/payments/metadata/oncegate_key
    - json:/refunds/metadata/oncegate_key
    - json:/subscriptions/metadata/oncegate_key
    - header:Idempotency-Key
  send: header:Idempotency-Key
credentials: {headers: [Authorization]}
on_unknown: hold
provider_window: 7d
in_flight_status: 503
errors:
  members:
    # The SDKs choose an exception by `type`, and read `code` as a number.
    error:
      type: gocardless
      code: "{status}"
      errors: [{reason: "{code}", message: "{message}"}]
routes:
  # This hands out credentials.
  - {match: POST /oauth/**, mode: "off"}
  - match: POST /payments
    on_unknown: resend
    follow: &created
      when: {status: 409, equals: {"json:/error/errors/0/reason": idempotent_creation_conflict}}
      request: "GET /payments/{json:/error/errors/0/links/conflicting_resource_id}"
      headers: [GoCardless-Version, Accept]
      status: 201
  - match: POST /refunds
    on_unknown: resend
    follow:
      <<: *created
      request: "GET /refunds/{json:/error/errors/0/links/conflicting_resource_id}"
  - match: POST /subscriptions
    on_unknown: resend
    follow:
      <<: *created
      request: "GET /subscriptions/{json:/error/errors/0/links/conflicting_resource_id}"
  - match: POST /mandates
    on_unknown: resend
    follow:
      <<: *created
      request: "GET /mandates/{json:/error/errors/0/links/conflicting_resource_id}"
  - match: POST /customers
    on_unknown: resend
    follow:
      <<: *created
      request: "GET /customers/{json:/error/errors/0/links/conflicting_resource_id}"
  - match: POST /billing_requests
    on_unknown: resend
    follow:
      <<: *created
      request: "GET /billing_requests/{json:/error/errors/0/links/conflicting_resource_id}"
