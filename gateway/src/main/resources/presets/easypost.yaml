# EasyPost labels: a shipment is bought once, and looked up after a lost answer
#
# Sources:
#   github.com/EasyPost/easypost-node, src/services/shipment_service.js and types/Shipment/
# Limits:
#   EasyPost takes no key and lets shipments share a reference. A caller that creates the shipment
#   again after a restart buys a second label, unless you key POST /v2/shipments as well.
#   Creating and buying in one call is protected only by such a key, and its lost answer is held.
#   No delay is published for a purchase, so a shipment without a label is left to an operator.
url: https://api.easypost.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: none
credentials: {headers: [Authorization]}
on_unknown: hold
settle: 5m
responses:
  # 402: the account lacks funds. The same purchase must be possible after a top-up.
  release: [401, 402, 403, 429]
  rejected: [400, 422]
routes:
  # These hand out credentials.
  - {match: POST /v2/api_keys/**, mode: "off"}
  - {match: POST /v2/referral_customers, mode: "off"}
  - {match: POST /v2/users, mode: "off"}
  - match: POST /v2/shipments/{shipment}/buy
    key: {from: ["buy-{path:shipment}"]}
    on_unknown: lookup
    lookup:
      request: "GET /v2/shipments/{path:shipment}"
      found: {status: 200, exists: "json:/postage_label/id"}
      absent: {status: 200, exists: "json:/id", missing: "json:/postage_label/id"}
      on_absent: hold
