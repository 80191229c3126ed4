# Events from Slack, by the event_id in the body; set `url` to your handler
#
# Sources:
#   github.com/slackapi/bolt-js, src/types/events/index.ts and src/receivers/
# Limits:
#   URL verification, slash commands and interactions have no event_id, and pass through.
#   Use one upstream for each Slack app.
methods: [POST]
key:
  from: ["json:/event_id"]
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
