// The requests whose records are kept as golden stores, and what becomes of each.

const JSON_BODY = { "Content-Type": "application/json" };
const CALLER = { Authorization: "Bearer caller" };
const STRANGER = { Authorization: "Bearer stranger" };

/**
 * Each upstream's request for a key and an amount. A retry takes `renewed` headers, as an honest
 * caller would. With `stranger` headers, or with another amount unless `anyBody`, it must be refused.
 */
const REQUESTS = {
  mail: keyInHeader,
  bank: keyInHeader,
  forgetful: keyInHeader,
  payouts: (key, amount) => ({
    path: "/payouts",
    headers: { ...JSON_BODY, Tenant: "acme", "X-Bank-Token": "caller" },
    body: JSON.stringify({ bill: key, amount }),
    stranger: { "X-Bank-Token": "stranger" },
  }),
  courier: (key, amount) => ({
    path: "/shipments",
    headers: { ...JSON_BODY, ...CALLER },
    body: JSON.stringify({ bill: key, amount }),
    stranger: STRANGER,
  }),
  soap: (key, amount) => ({
    path: "/service",
    headers: { "Content-Type": "text/xml", SOAPAction: '"urn:Pay"', ...CALLER },
    body: `<Pay><Bill>${key}</Bill><Amount>${amount}</Amount></Pay>`,
    stranger: STRANGER,
    anyBody: true,
  }),
  stripe: (key, amount) => ({
    path: "/v1/payment_intents",
    headers: {
      "Content-Type": "application/x-www-form-urlencoded",
      "Idempotency-Key": key,
      "Stripe-Account": "acct_1",
      ...CALLER,
    },
    body: `amount=${amount}&currency=eur`,
    stranger: STRANGER,
  }),
  paypal: (key, amount) => ({
    path: "/v2/checkout/orders",
    headers: { ...JSON_BODY, "PayPal-Request-Id": key, Authorization: "Bearer first-token" },
    body: JSON.stringify({ intent: "CAPTURE", amount }),
    renewed: { Authorization: "Bearer next-token" },
    stranger: { "PayPal-Auth-Assertion": "another-merchant" },
  }),
  ses: (key, amount) => ({
    path: "/v2/email/outbound-emails",
    headers: { ...JSON_BODY, "Amz-Sdk-Invocation-Id": key, Authorization: signatureV4("aa") },
    body: JSON.stringify({ FromEmailAddress: "bills@example.com", amount }),
    renewed: { Authorization: signatureV4("bb") },
  }),
  "github-events": (key) => delivery({ "X-GitHub-Delivery": key, "X-GitHub-Hook-ID": "7" }, {}),
  "shopify-events": (key) => delivery({ "X-Shopify-Webhook-Id": key }, {}),
  "slack-events": (key) => delivery({}, { event_id: key }),
  "standard-events": (key) => delivery({ "webhook-id": key }, {}),
  "stripe-events": (key) => delivery({}, { id: key }),
};

function keyInHeader(key, amount) {
  return {
    path: "/payments?channel=api",
    headers: { ...JSON_BODY, "Idempotency-Key": key, ...CALLER },
    body: JSON.stringify({ payee: "Zoë", amount }),
    stranger: STRANGER,
  };
}

function delivery(headers, event) {
  return {
    path: "/hooks",
    headers: { ...JSON_BODY, ...headers },
    body: JSON.stringify({ ...event, type: "paid" }),
    anyBody: true,
  };
}

function signatureV4(signature) {
  return `AWS4-HMAC-SHA256 Credential=AKIAEXAMPLE/20260101/eu-west-1/ses/aws4_request, SignedHeaders=host, Signature=${signature.repeat(32)}`;
}

/**
 * How a record comes to be in each state. The request is sent once for each entry of `provider`,
 * which says what the provider does. A call that hangs is under way when the gateway is killed.
 */
const STATES = {
  completed: { provider: [201] },
  oversized: { provider: ["oversized"] },
  refused: { provider: [422] },
  corrected: { refusedFirst: true, provider: [201] },
  "corrected-unknown": { refusedFirst: true, provider: ["drop"] },
  unknown: { provider: ["drop"] },
  "unknown-kept": { provider: [503] },
  released: { provider: ["drop"], verdict: "release" },
  resolved: { provider: ["drop"], verdict: "resolve" },
  "in-flight": { provider: ["hang"] },
  resending: { provider: [503, "hang"] },
};

const DELIVERED = { completed: "replayed", unknown: "held", "in-flight": "held", released: "sent" };
const RESENT = { unknown: "resent", "unknown-kept": "resent", "in-flight": "resent" };

/** By upstream and state: what a retry must lead to. */
const RETRIES = {
  mail: {
    ...DELIVERED,
    oversized: "not_kept",
    refused: "replayed",
    "unknown-kept": "held",
    resolved: "replayed",
  },
  bank: { ...RESENT, resending: "resent" },
  payouts: {
    ...RESENT,
    completed: "replayed",
    refused: "correctable",
    corrected: "replayed",
    "corrected-unknown": "resent",
    released: "sent",
    resolved: "replayed",
    resending: "resent",
  },
  forgetful: { unknown: "held" },
  courier: { unknown: "looked_up" },
  soap: { completed: "replayed", unknown: "held" },
  stripe: { completed: "replayed", unknown: "resent", "in-flight": "resent" },
  paypal: { completed: "replayed", unknown: "resent" },
  ses: { completed: "replayed", unknown: "held" },
  "github-events": DELIVERED,
  "shopify-events": DELIVERED,
  "slack-events": DELIVERED,
  "standard-events": DELIVERED,
  "stripe-events": DELIVERED,
};

export const CASES = Object.entries(RETRIES).flatMap(([upstream, states]) =>
  Object.entries(states).map(([state, retry]) => {
    const { path, headers, body, renewed, stranger, anyBody } = REQUESTS[upstream](state, 12000);
    return {
      script: STATES[state],
      name: `${upstream} ${state}`,
      retry,
      target: `/${upstream}${path}`,
      headers,
      body,
      renewed,
      stranger,
      otherBody: anyBody ? undefined : REQUESTS[upstream](state, 99000).body,
    };
  }),
);
