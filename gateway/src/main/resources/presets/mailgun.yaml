# Mailgun mail: keyed by the variable v:oncegate_key; a lost answer is held
#
# Sources:
#   github.com/mailgun/mailgun.js, lib/Classes/Messages.ts and lib/Classes/common/
# Limits:
#   Mailgun takes no key. Its events API is deprecated, so there is no lookup.
#   Variables may be visible in the delivered mail: keep secrets out of the key.
#   For the EU region, set `url`.
url: https://api.mailgun.net
methods: [POST]
key:
  from: ["form:v:oncegate_key", "header:Idempotency-Key"]
  send: none
scope: ["header:X-Mailgun-On-Behalf-Of"]
credentials: {headers: [Authorization]}
on_unknown: hold
errors:
  members: {message: "{code}: {message}"}
routes:
  # This hands out credentials.
  - {match: POST /v1/keys/**, mode: "off"}
