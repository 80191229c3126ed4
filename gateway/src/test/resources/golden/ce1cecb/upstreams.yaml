# The settings under which ce1cecb wrote the stores in this folder: see scripts/write-golden.
defaults:
  breaker: {after: 0}
  retention: 3650d
  settle: 0s
upstreams:
  mail:
    url: $provider
    limits: {response_body: 200}
  bank:
    url: $provider
    on_unknown: resend
    provider_window: 3650d
  payouts:
    url: $provider
    key: {from: "bill-{json:/bill}"}
    scope: ["header:Tenant"]
    credentials: {headers: [X-Bank-Token]}
    on_unknown: resend
    provider_window: 3650d
  forgetful:
    url: $provider
    on_unknown: resend
    provider_window: 10s
    timeouts: {response: 5s}
  courier:
    url: $provider
    key: {from: "json:/bill", send: none}
    on_unknown: lookup
    settle: 1s
    lookup:
      request: GET /shipments?reference={key}
      found: {status: 201}
      absent: {status: 404}
      answer: {status: 201}
  soap:
    url: $provider
    key: {from: fingerprint, send: none}
    retention: 3650d
  stripe:
    preset: stripe
    url: $provider
    provider_window: 3650d
  paypal:
    preset: paypal
    url: $provider
    routes:
      - {match: POST /v2/checkout/orders, on_unknown: resend, provider_window: 3650d}
  ses:
    preset: ses
    url: $provider
  github-events:
    preset: github-webhook
    url: $provider
    retention: 3650d
  shopify-events:
    preset: shopify-webhook
    url: $provider
    retention: 3650d
  slack-events:
    preset: slack-webhook
    url: $provider
    retention: 3650d
  standard-events:
    preset: standard-webhooks
    url: $provider
    retention: 3650d
  stripe-events:
    preset: stripe-webhook
    url: $provider
    retention: 3650d
