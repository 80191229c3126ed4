# Amazon SES v2 mail: signed requests pass untouched; a lost answer is held; set `url` to your region
#
# Sources:
#   the npm package @aws-sdk/client-sesv2
# Limits:
#   SES takes no key and offers no lookup. Without an Idempotency-Key header, the key is the SDK's
#   invocation id, which covers the SDK's own retries but not a restart.
#   The signature covers Host and the path. Set `hosts` or `listen`, so that there is no prefix, and
#   give the SDK an agent that dials the gateway.
#   The gateway cannot check a signature, so it compares only the access key's id, and not even that
#   of a temporary key. Use one upstream for each account.
preserve_host: true
methods: [POST]
key:
  from: ["header:Idempotency-Key", "header:Amz-Sdk-Invocation-Id"]
  send: none
credentials: {headers: [Authorization]}
on_unknown: hold
# The SDK retries a 503, but not a 409.
in_flight_status: 503
errors:
  headers: {X-Amzn-ErrorType: "{code}"}
  members: {message: "{message}"}
