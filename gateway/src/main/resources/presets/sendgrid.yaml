# SendGrid mail: keyed by the custom argument oncegate_key; a lost answer is held
#
# Sources:
#   github.com/twilio/sendgrid-oai, spec/json/tsg_mail_v3.json and tsg_email_activity_v3.json
#   github.com/sendgrid/sendgrid-nodejs, packages/client/src/classes/client.js
# Limits:
#   SendGrid takes no key, and searching sent mail is a paid option, so there is no lookup.
#   In the Node SDK, set the base URL after the API key: setting the key resets it.
url: https://api.sendgrid.com
methods: [POST]
key:
  from: ["json:/custom_args/oncegate_key", "header:Idempotency-Key"]
  send: none
scope: ["header:On-Behalf-Of"]
credentials: {headers: [Authorization]}
on_unknown: hold
errors:
  members:
    errors: [{message: "{code}: {message}"}]
routes:
  # This hands out credentials.
  - {match: POST /v3/api_keys, mode: "off"}
