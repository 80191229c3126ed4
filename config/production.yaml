# yaml-language-server: $schema=oncegate.schema.json
# Several instances on one Redis. Needs REDIS_URL and ADMIN_TOKEN in the environment.
listen: 0.0.0.0:8080            # for the callers on your private network

admin:
  listen: 0.0.0.0:9090
  token: ${ADMIN_TOKEN}         # the same on every instance

store:
  # Such as rediss-sentinel://:password@a,b,c#mymaster. A claim waits for the replicas, so a failover keeps it.
  redis: ${REDIS_URL}
  timeout: 2s                   # without a confirmed claim, nothing is sent
  # encryption_keys: ["${ONCEGATE_KEY}"]   # from `openssl rand -base64 32`; the same on every instance

defaults:
  retention: 30d                # longer than any job is retried
  limits: {request_body: 4MiB}
  breaker: {after: 5, cooldown: 10s}

upstreams:
  bank:
    url: ${BANK_URL:-https://api.bank.example/v1}
    listen: 0.0.0.0:8081        # its own port, for SDKs that cannot take a path prefix
    # tls: {ca: bank-ca.pem, cert: client.pem, key: client.key}
    key: {missing: reject}      # no POST or PATCH goes out unprotected
    describe: {amount: "json:/amount", reference: "json:/reference"}   # shown with a held request
    on_unknown: resend
    provider_window: 24h
    # background: {resend_for: 1h}   # the gateway resends by itself; needs store.encryption_keys
