# Adyen Checkout: resends for 7 days; the URL is the test one
#
# Sources:
#   https://docs.adyen.com/development-resources/api-idempotency
#   github.com/Adyen/adyen-openapi, yaml/CheckoutService-v72.yaml
# Limits:
#   Each merchant has its own live URL: set `url` to it.
#   Editions of Adyen's page give 31 days and 7 days; this takes the shorter.
#   Regions do not share keys. Do not point `url` at another region while records are unknown.
#   The Node SDK makes no key and has no base URL option: give it an httpClient.
url: https://checkout-test.adyen.com
methods: [POST]
key:
  from: ["json:/metadata/oncegate_key", "header:Idempotency-Key"]
  send: header:Idempotency-Key
  max_length: 64
credentials: {headers: [X-API-Key, Authorization]}
on_unknown: resend
provider_window: 7d
responses:
  unknown:
    - 408
    - 409
    - 5xx
    # Still in progress; it can come as a 422.
    - {equals: {"json:/errorCode": "704"}}
    - {status: [4xx, 5xx], equals: {"header:Transient-Error": "true"}}
  # A declined payment is a 200. It is the key's result, and another card may be tried.
  replayed: [{status: 200, equals: {"json:/resultCode": Refused}}]
  rejected: [400, 422, {status: 200, equals: {"json:/resultCode": Refused}}]
errors:
  headers: {Transient-Error: "{retry}"}
  members: {errorCode: "{code}", errorType: oncegate, message: "{message}"}
