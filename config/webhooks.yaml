# yaml-language-server: $schema=oncegate.schema.json
# Calls to a provider, and the events that it sends back. Needs STRIPE_WEBHOOK_SECRET in the environment.
upstreams:
  # Your application calls http://127.0.0.1:8080/payments.
  payments:
    preset: stripe

  # The handler runs once for each event that Stripe has signed.
  stripe-events:
    preset: stripe-webhook
    url: http://127.0.0.1:3000/hooks
    listen: 0.0.0.0:8082                  # the port to expose; it leads to nothing else
    verify:
      secrets: ["${STRIPE_WEBHOOK_SECRET}"]   # list the old and the new one during a rotation
