# Resend mail: resends for 24 hours
#
# Sources:
#   https://resend.com/docs/dashboard/emails/idempotency-keys
#   github.com/resend/resend-node, src/resend.ts
# Limits:
#   The SDK makes no key: pass idempotencyKey. It returns errors as values, so check `error`.
#   Only the two routes below deduplicate. Elsewhere a lost answer is held.
url: https://api.resend.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: header:Idempotency-Key
  max_length: 256
credentials: {headers: [Authorization]}
on_unknown: hold
provider_window: 24h
responses:
  # The other 409, invalid_idempotent_request, is about a used key and is final.
  unknown: [408, 5xx, {status: 409, equals: {"json:/name": concurrent_idempotent_requests}}]
errors:
  members: {name: "{code}", message: "{message}", statusCode: "{status}"}
routes:
  # These hand out credentials.
  - {match: POST /api-keys, mode: "off"}
  - {match: POST /webhooks, mode: "off"}
  - {match: POST /emails, on_unknown: resend}
  - {match: POST /emails/batch, on_unknown: resend}
