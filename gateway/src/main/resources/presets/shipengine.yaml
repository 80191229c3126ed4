# ShipEngine labels: keyed and looked up by external_shipment_id
#
# Sources:
#   github.com/ShipEngine/shipengine-openapi, openapi.yaml
#   https://docs.shipstation.com/apis/shipengine/docs/shipping/create-a-shipment
#   the npm package shipengine 1.0.7, cjs/client/index.js
# Limits:
#   ShipEngine takes no key. No delay is published for its lookup, so a label that is not found is
#   left to an operator.
#   Buying again after a void replays the voided label. Use a new external_shipment_id or shipment.
#   A label bought by rate or shipment id is keyed by that id, and its lost answer is held. A caller
#   that asks for new rates after a restart gets new ids.
#   The Node SDK takes any status but 400, 404, 429 and 500 for a success, ShipEngine's own included.
url: https://api.shipengine.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: none
scope: ["header:On-Behalf-Of"]
credentials: {headers: [API-Key]}
on_unknown: hold
settle: 5m
in_flight_status: 429
errors:
  statuses: {429: 429, 4xx: 400, 5xx: 500}
  members:
    request_id: oncegate
    errors: [{error_source: oncegate, error_type: system, error_code: "{code}", message: "{message}"}]
routes:
  # This hands out credentials.
  - {match: POST /v1/tokens/**, mode: "off"}
  - match: POST /v1/labels
    # ShipEngine cuts a longer id short, which would make two ids one.
    key: {from: ["json:/shipment/external_shipment_id", "header:Idempotency-Key"], max_length: 50}
    on_unknown: lookup
    lookup:
      request: "GET /v1/labels/external_shipment_id/{json:/shipment/external_shipment_id}"
      found: {status: 200, equals: {"json:/status": completed}}
      absent: {status: 404}
      on_absent: hold
  - match: POST /v1/labels/rates/{rate}
    key: {from: ["rate-{path:rate}"]}
  - match: POST /v1/labels/shipment/{shipment}
    key: {from: ["shipment-{path:shipment}"]}
