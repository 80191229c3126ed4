# Every configuration in the manual, config/ and deploy/ of version 0.1.0, word for word. Never edit one.
# An example that is now refused has two lines in front: the words of the refusal, separated by " | ", and the
# settings that the refusal asks to add to its upstream.
--- # README.md:47
upstreams:
  mail:
    url: http://127.0.0.1:9000/mail
--- # README.md:92
upstreams:
  payments: {preset: stripe}
  bank:
    url: https://api.bank.example/v1
    routes:
      - match: POST /payments
        key: {from: "pay-{json:/bill_id}"}   # survives the caller's restart
        on_unknown: resend                   # this bank deduplicates...
        provider_window: 24h                 # ...for a day
--- # docs/callers.md:29
upstreams:
  bank:
    url: https://api.bank.example/v1
    routes:
      - match: POST /payments
        key: {from: "pay-{json:/bill_id}"}
        fingerprint: {ignore: ["json:/requested_at"]}
        retention: 30d
--- # docs/callers.md:83
upstreams:
  shop:
    url: https://api.shop.example
    routes:
      - match: POST /orders/{order}/refunds
        key: {from: "refund-{path:order}"}
        fingerprint: {ignore: ["json:/reason"]}
        retention: 90d
--- # docs/configuration.md:5
upstreams:
  bank:
    url: https://api.bank.example
--- # docs/configuration.md:182
upstreams:
  courier:
    url: https://api.courier.example
    routes:
      - match: POST /shipments
        key: {from: "json:/reference", send: none}
        on_unknown: lookup
        settle: 1m
        lookup:
          request: POST /shipments/search
          headers: {Accept: application/json}
          body: {reference: "{json:/reference}", limit: 1}
          found: {status: 200, exists: "json:/data/0"}
          absent: {status: 200, missing: "json:/data/0"}
          answer: {status: 201, fields: {id: "json:/data/0/id"}}
--- # docs/errors.md:74
upstreams:
  bank:
    url: https://api.bank.example
    errors:
      headers: {X-Should-Retry: "{retry}"}
      members: {Message: "{message}", error: {reason: "{code}"}}
      statuses: {504: 503}
--- # docs/formats.md:23
store:
  encryption_keys: ["${ONCEGATE_KEY}"]
--- # docs/keys.md:11
upstreams:
  bank:
    url: https://api.bank.example/v1
    scope: ["header:Account-Id"]
    routes:
      - match: POST /bills/{bill}/payments
        key: {from: ["pay-{path:bill}-{json:/instalment}", "header:Idempotency-Key"]}
        fingerprint: {ignore: ["json:/requested_at"]}
--- # docs/keys.md:68
upstreams:
  bank:
    url: https://api.bank.example/v1
    credentials:
      equivalent: [["Bearer ${OLD_SECRET}", "Bearer ${NEW_SECRET}"]]
--- # docs/monitoring.md:55
log:
  format: text     # json: all three logs become JSON lines
  access: true     # false: no access log
--- # docs/on-unknown.md:20
upstreams:
  bank:
    url: https://api.bank.example/v1
    on_unknown: resend
    provider_window: 24h
    responses:
      unknown: [408, 5xx, {status: 409, equals: {"json:/code": in_progress}}]
      replayed: [{equals: {"header:Idempotent-Replayed": "true"}}]
--- # docs/on-unknown.md:44
upstreams:
  courier:
    url: https://api.courier.example
    routes:
      - match: POST /shipments
        key: {from: ["json:/reference"], send: none}
        on_unknown: lookup
        settle: 1m
        lookup:
          request: GET /shipments?reference={json:/reference}
          found: {status: 200, exists: "json:/data/0"}
          absent: {status: 200, missing: "json:/data/0"}
          answer: {status: 201, body: "json:/data/0"}
--- # docs/providers.md:6
upstreams:
  payments: {preset: stripe}
--- # docs/providers.md:79
upstreams:
  stripe: {preset: stripe, listen: 8081}
--- # docs/providers.md:126
upstreams:
  square:
    preset: square
    routes:
      - match: POST /v2/payments
        key: {from: ["charge-{json:/reference_id}", "json:/idempotency_key"]}
        on_unknown: resend
--- # docs/providers.md:158
tls: {cert: gateway.pem, key: gateway.key}
upstreams:
  mollie: {preset: mollie}
--- # docs/providers.md:199
upstreams:
  increase:
    preset: increase
    key: {from: ["transfer-{json:/statement_descriptor}", "header:Idempotency-Key"]}
--- # docs/providers.md:225
upstreams:
  modern-treasury: {preset: modern-treasury}
--- # docs/providers.md:256
upstreams:
  shipengine: {preset: shipengine, listen: 8082}
--- # docs/providers.md:286
upstreams:
  easypost:
    preset: easypost
    routes:
      - match: POST /v2/shipments
        key: {from: "create-{json:/shipment/reference}"}
--- # docs/providers.md:317
upstreams:
  shippo: {preset: shippo}
--- # docs/providers.md:336
upstreams:
  resend: {preset: resend}
--- # docs/providers.md:360
upstreams:
  postmark: {preset: postmark}
--- # docs/providers.md:386
upstreams:
  sendgrid: {preset: sendgrid}
--- # docs/providers.md:411
upstreams:
  mailgun: {preset: mailgun}
--- # docs/providers.md:441
upstreams:
  twilio:
    preset: twilio
    routes:
      - match: POST /2010-04-01/Accounts/*/Messages.json
        key: {from: fingerprint}
        retention: 1h
--- # docs/providers.md:467
upstreams:
  ses:
    preset: ses
    url: https://email.eu-west-1.amazonaws.com
    hosts: [email.eu-west-1.amazonaws.com]
--- # docs/redis.md:31
store:
  redis: redis-sentinel://a,b,c#mymaster
  acks: {replicas: 1, fsync: true}
--- # docs/roll-out.md:21
defaults:
  mode: observe
upstreams:
  bank:
    url: https://api.bank.example/v1
--- # docs/stores.md:25
store:
  path: /var/lib/oncegate
--- # docs/webhooks.md:6
# refused: required with a webhook preset | add verify: {secrets: | or verify: false
# step: {verify: {secrets: [whsec_c2VjcmV0LW9mLXRoZS1zZW5kZXI=]}}
upstreams:
  stripe-events:
    preset: stripe-webhook
    url: http://127.0.0.1:3000/hooks
--- # docs/webhooks.md:60
# refused: required with a webhook preset | add verify: {secrets: | or verify: false
# step: {verify: {secrets: [whsec_c2VjcmV0LW9mLXRoZS1zZW5kZXI=]}}
upstreams:
  github-events:
    preset: github-webhook
    url: http://127.0.0.1:3000/hooks
    on_unknown: retry
--- # docs/webhooks.md:80
# refused: required with a webhook preset | add verify: {secrets: | or verify: false
# step: {verify: {secrets: [whsec_c2VjcmV0LW9mLXRoZS1zZW5kZXI=], header: X-Razorpay-Signature}}
upstreams:
  razorpay-events:
    preset: standard-webhooks
    url: http://127.0.0.1:3000/hooks
    key: {from: "header:X-Razorpay-Event-Id"}
--- # config/minimal.yaml
# yaml-language-server: $schema=oncegate.schema.json
# The smallest useful file. Point the client at http://127.0.0.1:8080/bank instead of the provider.
# Every POST and PATCH with an Idempotency-Key header is sent once, and its answer is replayed.
# Records go to the embedded store, in oncegate-data beside this file.
upstreams:
  bank:
    url: https://api.bank.example
--- # config/production.yaml
# yaml-language-server: $schema=oncegate.schema.json
# Several instances on one Redis. Needs REDIS_URL and ADMIN_TOKEN in the environment.
listen: 0.0.0.0:8080            # callers are not authenticated: keep this on a private network

admin:
  listen: 0.0.0.0:9090
  token: ${ADMIN_TOKEN}         # required off loopback

store:
  redis: ${REDIS_URL}           # such as rediss://:password@redis.internal:6379/0
  timeout: 2s                   # without a confirmed claim, nothing is sent

defaults:
  retention: 30d                # longer than any job is retried
  limits: {request_body: 4MiB, response_body: 1MiB}
  breaker: {after: 5, cooldown: 10s}

upstreams:
  bank:
    url: ${BANK_URL:-https://api.bank.example/v1}
    listen: 0.0.0.0:8081        # its own port, for SDKs that cannot take a path prefix
    # tls: {ca: bank-ca.pem, cert: client.pem, key: client.key}
    key: {missing: reject}      # no POST or PATCH goes out unprotected
    on_unknown: resend
    provider_window: 24h
--- # config/providers.yaml
# yaml-language-server: $schema=oncegate.schema.json
# Three kinds of provider, and what to do with each when an answer is lost.
defaults:
  retention: 7d                 # how long an answer is replayed
  timeouts:
    response: 30s               # then the caller gets 504 outcome_unknown
    late: 2m                    # an answer that arrives by now is still recorded

upstreams:
  # The bank deduplicates on Idempotency-Key for a day, so sending again is safe.
  bank:
    url: https://api.bank.example/v1
    on_unknown: resend
    provider_window: 24h
    scope: ["header:Account-Id"]          # two accounts may use the same key
    responses:
      # A list replaces the default one, so 408 and 5xx are repeated here.
      unknown: [408, 5xx, {status: 409, equals: {"json:/code": in_progress}}]
      replayed: [{equals: {"header:Idempotent-Replayed": "true"}}]
    routes:
      - match: POST /oauth/token
        mode: off                         # never store or replay a token
      - match: POST /accounts/{account}/payments
        key:
          from: ["bill-{json:/bill_id}", "header:Idempotency-Key"]
        fingerprint:
          ignore: ["json:/requested_at"]  # differs between retries of one payment

  # The courier does not deduplicate, but can be asked whether it has a shipment.
  courier:
    url: https://api.courier.example
    routes:
      - match: POST /shipments
        key: {from: ["json:/reference"], send: none}
        on_unknown: lookup
        settle: 1m                        # the longest that its search lags behind
        lookup:
          request: GET /shipments?reference={json:/reference}
          found: {status: 200, exists: "json:/data/0"}
          absent: {status: 200, missing: "json:/data/0"}
          answer: {status: 201, body: "json:/data/0"}

  # The mail service offers neither. A send in doubt is held for an operator.
  mail:
    url: https://api.mail.example
    on_unknown: hold
    routes:
      - match: POST /messages
        key: {from: ["header:Idempotency-Key", fingerprint], send: none}
        retention: 1h                     # without a key, the same mail is sent once an hour at most
--- # deploy/compose/config/oncegate.yaml
listen: 0.0.0.0:8080
admin:
  listen: 0.0.0.0:9090
  token: ${ADMIN_TOKEN}
log: {format: json}
store:
  redis: redis://:${REDIS_PASSWORD}@redis:6379
  acks: {fsync: true}

upstreams:
  bank:
    url: https://api.bank.example
--- # deploy/systemd/oncegate.yaml
# Callers on this machine, and the embedded store.
listen: 127.0.0.1:8080
admin:
  listen: 127.0.0.1:9090
  token: ${file:${CREDENTIALS_DIRECTORY:-/etc/oncegate}/admin-token}
store:
  path: /var/lib/oncegate

upstreams:
  bank:
    url: https://api.bank.example
--- # deploy/kubernetes/sidecar.yaml
listen: 127.0.0.1:8080      # only this pod can call
admin:
  listen: 0.0.0.0:9090      # probes and Prometheus come from outside the pod
  token: ${file:/run/secrets/oncegate/admin-token}
log: {format: json}
store:
  redis: ${file:/run/secrets/oncegate/redis-url}
upstreams:
  bank:
    url: https://api.bank.example
