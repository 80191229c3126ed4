# Modern Treasury: resends for 24 hours, then looks payment orders up by external_id
#
# Sources:
#   https://docs.moderntreasury.com/reference/idempotent-requests
#   github.com/Modern-Treasury/modern-treasury-node, src/client.ts and src/resources/payment-orders/
# Limits:
#   The SDK makes up a key for each call, which a restart loses. Set a payment order's external_id;
#   elsewhere pass your own key, or put it in the metadata field oncegate_key.
#   Keys belong to one API key. A resend under another would act again, so do not use
#   credentials.equivalent while records are unknown.
#   Only successes are remembered. A resend relies on a failed attempt having moved no money.
#   No delay is published for lists, so an order that is not found is left to an operator.
url: https://app.moderntreasury.com
methods: [POST]
key:
  from: ["json:/metadata/oncegate_key", "header:Idempotency-Key"]
  send: header:Idempotency-Key
credentials: {headers: [Authorization]}
on_unknown: resend
provider_window: 24h
settle: 5m
responses:
  # 409: the key is in use by another attempt.
  unknown: [408, 409, 5xx]
errors:
  headers: {X-Should-Retry: "{retry}"}
  members:
    errors: {code: "{code}", message: "{message}"}
routes:
  - match: POST /api/payment_orders
    key:
      from:
        - "payment-order-{json:/external_id}"
        - "payment-order-{form:external_id}"
        - json:/metadata/oncegate_key
        - header:Idempotency-Key
    lookup:
      request: "GET /api/payment_orders?external_id={json:/external_id}"
      found: {status: 200, exists: "json:/0/id", missing: "json:/1"}
      absent: {status: 200, missing: "json:/0"}
      answer: {status: 201, body: "json:/0"}
      on_absent: hold
