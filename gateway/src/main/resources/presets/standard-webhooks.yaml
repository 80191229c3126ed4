# Standard Webhooks and Svix, by webhook-id; set `url` to your handler
#
# Sources:
#   github.com/standard-webhooks/standard-webhooks, spec/standard-webhooks.md
# Limits:
#   Ids are unique only within one sender: use one upstream for each sender and endpoint.
methods: [POST]
key:
  from: ["header:webhook-id", "header:svix-id"]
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
