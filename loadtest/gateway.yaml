# The gateway of loadtest/run and loadtest/overload. The driver fills in the names in double braces,
# and adds store.allow_loss for its Redis, which has no persistence.
listen: 127.0.0.1:{{port}}
admin:
  listen: 127.0.0.1:{{admin_port}}
  token: "{{admin_token}}"
store:
  {{store}}
upstreams:
  bank:
    url: http://127.0.0.1:{{provider_port}}/bank
    routes:
      - match: POST /bills
        key:
          from: ["bill-{json:/bill_id}"]
  secure:
    url: https://127.0.0.1:{{provider_tls_port}}/secure
    tls:
      ca: "{{cert}}"
