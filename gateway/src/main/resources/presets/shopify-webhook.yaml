# Webhooks from Shopify, by X-Shopify-Webhook-Id; set `url` to your handler
#
# Sources:
#   https://shopify.dev/docs/apps/build/webhooks/verify-deliveries
#   https://shopify.dev/docs/apps/build/events/verify-deliveries
# Limits:
#   An event gives one webhook for each subscription, and each reaches the handler.
#   The signature does not cover the id. A captured delivery can be sent again under another.
methods: [POST]
key:
  from: ["header:X-Shopify-Webhook-Id", "header:Shopify-Webhook-Id"]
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
