# RazorpayX payouts: resends for 7 days; Razorpay refunds and transfers are held
#
# Sources:
#   github.com/razorpay/markdown-docs: api/x/payout-idempotency.md,
#   api/refunds/normal-refunds-idempotent.md, api/payments/route/direct-transfers-idempotent-request.md
# Limits:
#   Payouts must come from an allowed address, which is now the gateway's.
#   A key in Razorpay's own header is forwarded as it is and must follow its rules (for payouts,
#   4 to 36 characters). A key in Idempotency-Key or the note oncegate_key becomes a UUID.
#   No window is published for refunds and transfers, so their lost answers are held.
#   A used key draws the same 400 as any other mistake, so a refused request needs a new key.
#   The Node SDK cannot change its host.
url: https://api.razorpay.com
methods: [POST]
key:
  from: ["json:/notes/oncegate_key", "header:Idempotency-Key"]
  send: none
scope: ["header:X-Razorpay-Account"]
credentials: {headers: [Authorization]}
on_unknown: hold
responses:
  # 409: the key is in use by another attempt, or was used for another refund.
  unknown: [408, 409, 5xx]
  rejected: []
errors:
  members:
    error: {description: "{message}"}
routes:
  - match: POST /v1/payouts
    key:
      from: ["json:/notes/oncegate_key", "header:X-Payout-Idempotency", "header:Idempotency-Key"]
      send: header:X-Payout-Idempotency
    on_unknown: resend
    provider_window: 7d
  - match: POST /v1/payments/*/refund
    key:
      from: ["json:/notes/oncegate_key", "header:X-Refund-Idempotency", "header:Idempotency-Key"]
      send: header:X-Refund-Idempotency
  - match: POST /v1/transfers
    key:
      from: ["json:/notes/oncegate_key", "header:X-Transfer-Idempotency", "header:Idempotency-Key"]
      send: header:X-Transfer-Idempotency
