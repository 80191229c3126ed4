# Increase banking: resends for 24 hours, then looks transfers up by their key
#
# Sources:
#   https://increase.com/documentation/idempotency-keys
#   github.com/Increase/increase-typescript, src/client.ts and src/resources/
# Limits:
#   Increase promises one object for each key and names no expiry; this relies on 24 hours.
#   The SDK makes up a key for each call, which a restart loses, and transfers have no metadata.
#   Pass idempotencyKey, or set key.from to a field that is unique to the job.
#   No delay is published for lists, so a transfer that is not found is left to an operator.
url: https://api.increase.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: header:Idempotency-Key
  max_length: 200
credentials: {headers: [Authorization]}
on_unknown: resend
provider_window: 24h
settle: 5m
responses:
  # A 409 never means "in progress". One about a used key is final; this one is a refusal.
  rejected: [400, {status: 409, equals: {"json:/type": invalid_operation_error}}]
errors:
  headers: {X-Should-Retry: "{retry}"}
routes:
  # This hands out credentials.
  - {match: POST /oauth/**, mode: "off"}
  - match: POST /ach_transfers
    lookup: &by-key
      request: "GET /ach_transfers?idempotency_key={provider_key}"
      found: {status: 200, exists: "json:/data/0/id"}
      absent: {status: 200, exists: "json:/data", missing: "json:/data/0"}
      answer: {status: 200, body: "json:/data/0"}
      on_absent: hold
  - match: POST /account_transfers
    lookup: {<<: *by-key, request: "GET /account_transfers?idempotency_key={provider_key}"}
  - match: POST /check_transfers
    lookup: {<<: *by-key, request: "GET /check_transfers?idempotency_key={provider_key}"}
  - match: POST /real_time_payments_transfers
    lookup: {<<: *by-key, request: "GET /real_time_payments_transfers?idempotency_key={provider_key}"}
  - match: POST /wire_transfers
    lookup: {<<: *by-key, request: "GET /wire_transfers?idempotency_key={provider_key}"}
