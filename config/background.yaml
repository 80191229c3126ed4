# yaml-language-server: $schema=oncegate.schema.json
# The gateway settles a lost answer by itself, also if the caller never retries.
# Needs a key in the environment. Make it once, and keep it: export ONCEGATE_KEY=$(openssl rand -base64 32)
store:
  encryption_keys: ["${ONCEGATE_KEY}"]    # a kept request holds its body and its credentials

upstreams:
  # The worker asks the courier whether it has the label. It never buys one.
  courier:
    preset: shipengine
    background: true

  # Stripe deduplicates, so the worker may send the request again.
  payments:
    preset: stripe
    listen: 8081
    background: {resend_for: 1h}          # how late a payment is still wanted
    limits: {kept_request: 64KiB}         # a larger request is sent, but not kept
    routes:
      - match: POST /v1/payment_intents/{payment}/confirm
        background: false                 # the customer may have left; only the caller retries this
