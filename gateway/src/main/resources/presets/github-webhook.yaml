# Webhooks from GitHub, by X-GitHub-Delivery; set `url` to your handler
#
# Sources:
#   github.com/github/docs, content/webhooks/using-webhooks/best-practices-for-using-webhooks.md
# Limits:
#   A redelivery that you ask for keeps its id, so it is answered from the record.
#   GitHub does not retry by itself: redeliver what it lists as failed.
#   The signature does not cover the id. A captured delivery can be sent again under another.
#   Use one upstream for each endpoint.
methods: [POST]
key:
  from: ["header:X-GitHub-Delivery"]
  send: none
  missing: pass
# Deliveries of one event differ in their signatures, and can differ in their bodies.
fingerprint: {ignore: [body, query, path]}
credentials: {match: false}
retention: 31d
wait: 0s
on_unknown: hold
# Only a 2xx is recorded, so a forged or failed delivery does not block the real one.
responses: {release: [3xx, 4xx, 5xx], unknown: [], replayed: [], rejected: []}
