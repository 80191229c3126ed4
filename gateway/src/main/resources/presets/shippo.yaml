# Shippo labels: a rate is bought once, and looked up after a lost answer
#
# Sources:
#   github.com/goshippo/shippo-javascript-sdk, src/funcs/transactionsCreate.ts and transactionsList.ts
# Limits:
#   Shippo takes no key. A caller that asks for new rates after a restart buys a second label:
#   save the rate's id with the job, or key POST /shipments as well.
#   A purchase without a rate needs an Idempotency-Key header. It cannot be looked up, so its lost
#   answer waits for an operator, as does a purchase that is not found.
#   A purchase that ends in ERROR is replayed. Ask for a new rate.
url: https://api.goshippo.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: none
scope: ["header:Shippo-Account-Id"]
credentials: {headers: [Authorization]}
on_unknown: hold
settle: 5m
routes:
  # This hands out credentials.
  - {match: POST /embedded/authz, mode: "off"}
  - match: POST /transactions
    key: {from: ["rate-{json:/rate}", "header:Idempotency-Key"]}
    on_unknown: lookup
    lookup:
      request: "GET /transactions?rate={json:/rate}"
      headers: {Shippo-API-Version: "{header:Shippo-API-Version}"}
      found: {status: 200, equals: {"json:/results/0/status": SUCCESS}}
      absent: {status: 200, exists: "json:/results", missing: "json:/results/0"}
      answer: {status: 201, body: "json:/results/0"}
      on_absent: hold
