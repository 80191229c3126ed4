# Mollie payments: resends for 1 hour
#
# Sources:
#   github.com/mollie/api-documentation, source/overview/api-idempotency.rst
#   github.com/mollie/mollie-api-node, src/communication/
# Limits:
#   Mollie forgets a key after an hour. An answer that is still lost by then is held.
#   The SDK makes up a key for each call, which a restart loses. Pass your own key, or put it in
#   the metadata field oncegate_key, which wins over the header.
#   The Node SDK refuses http://, so the gateway needs `tls`.
#   With OAuth in place of an API key, set credentials.match: false.
url: https://api.mollie.com
methods: [POST]
key:
  from: ["json:/metadata/oncegate_key", "header:Idempotency-Key"]
  send: header:Idempotency-Key
credentials: {headers: [Authorization]}
on_unknown: resend
provider_window: 1h
# The SDK retries a 5xx, but not a 409.
in_flight_status: 503
responses:
  # 409: the key is in use by another attempt.
  unknown: [408, 409, 5xx]
  replayed: [{status: 422, equals: {"header:Idempotent-Replayed": "true"}}]
  # Not 400, which is also the answer to a key that has already been used for something.
  rejected: [422]
errors:
  members: {title: "{code}"}
routes:
  # This hands out credentials.
  - {match: POST /oauth2/**, mode: "off"}
