# Twilio messages and calls: keyed by Idempotency-Key; a lost answer is held
#
# Sources:
#   github.com/twilio/twilio-node, src/rest/api/v2010/account/message.ts and src/base/
# Limits:
#   A message has no field for a key, and cannot be searched for by one. Send an Idempotency-Key
#   header, or key the route by `fingerprint` with a short retention.
#   Other Twilio hosts, such as Verify's, each need an upstream of their own, with `url`.
url: https://api.twilio.com
methods: [POST]
key:
  from: ["header:Idempotency-Key"]
  send: none
credentials: {headers: [Authorization]}
on_unknown: hold
# The only status that the SDK's autoRetry repeats.
in_flight_status: 429
errors:
  members: {message: "{message}"}
routes:
  # These hand out credentials.
  - {match: POST /2010-04-01/Accounts.json, mode: "off"}
  - {match: POST /2010-04-01/Accounts/*/Keys.json, mode: "off"}
  - {match: POST /2010-04-01/Accounts/*/SigningKeys.json, mode: "off"}
  - {match: POST /2010-04-01/Accounts/*/Tokens.json, mode: "off"}
