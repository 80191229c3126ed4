upstreams:
  stripe-events:
    preset: stripe-webhook
    url: http://127.0.0.1:3000/hooks
    verify: {secrets: ["${WEBHOOK_SECRET}"]}
