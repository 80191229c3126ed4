# Postmark mail: keyed and looked up by the metadata field oncegate_key
#
# Sources:
#   https://postmarkapp.com/support/article/1125-custom-metadata-faq
#   github.com/ActiveCampaign/postmark.js, src/client/ServerClient.ts and src/client/models/
# Limits:
#   Postmark takes no key: set Metadata.oncegate_key. A batch is keyed by its first message.
#   No delay is published for the search, so a message that is not found is left to an operator,
#   as is the lost answer to a batch, or to a message keyed by the Idempotency-Key header.
#   A recovered answer has no To member.
url: https://api.postmarkapp.com
methods: [POST]
key:
  from:
    - json:/Metadata/oncegate_key
    - json:/0/Metadata/oncegate_key
    - json:/Messages/0/Metadata/oncegate_key
    - header:Idempotency-Key
  send: none
credentials: {headers: [X-Postmark-Server-Token, X-Postmark-Account-Token]}
on_unknown: hold
settle: 5m
errors:
  # The SDK shows only Message, and an ErrorCode of 0 means success.
  members: {ErrorCode: -1, Message: "{code}: {message}"}
routes:
  # This hands out credentials.
  - {match: POST /servers, mode: "off"}
  - &send
    match: POST /email
    on_unknown: lookup
    lookup:
      request: "GET /messages/outbound?count=1&offset=0&metadata_oncegate_key={json:/Metadata/oncegate_key}"
      headers: {Accept: application/json}
      found: {status: 200, equals: {"json:/TotalCount": "1"}, exists: "json:/Messages/0/MessageID"}
      absent: {status: 200, equals: {"json:/TotalCount": "0"}}
      answer:
        fields:
          ErrorCode: 0
          Message: value:OK
          MessageID: json:/Messages/0/MessageID
          SubmittedAt: json:/Messages/0/ReceivedAt
      on_absent: hold
  - {<<: *send, match: POST /email/withTemplate}
