// Stripe's SDK with its retries off, so that only the gateway's worker can settle an unknown outcome.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, describe, it } from "node:test";
import { setTimeout } from "node:timers/promises";
import Stripe from "stripe";
import { stripe as provider } from "./sdks/payments.js";
import { Fake, loseAnswer, loseRequest, respond } from "./support/fake.js";
import { freePort, startGateway } from "./support/gateway.js";

const WAIT_LIMIT_MS = 60_000;
const POLL_MS = 50;
const IN_DOUBT = { code: /^outcome_(unknown|pending)$/ };
const rateLimit = respond(429, { error: { type: "invalid_request_error", code: "rate_limit" } });
const badKey = respond(401, {
  error: { type: "invalid_request_error", message: "Invalid API Key" },
});

/** An application, with an upstream and a provider to itself so that the cases can run together. */
class Shop {
  /** The SDK's requests. It repeats one whose connection was closed, even with its retries off. */
  sent = 0;

  constructor(name, fake, port) {
    this.name = name;
    this.fake = fake;
    this.port = port;
    this.sdk = new Stripe("sk_test_local", {
      protocol: "http",
      host: "127.0.0.1",
      port,
      maxNetworkRetries: 0,
      telemetry: false,
    });
    this.sdk.on("request", () => this.sent++);
  }

  charge(bill) {
    return this.sdk.paymentIntents.create({
      amount: 12000,
      currency: "eur",
      metadata: { oncegate_key: bill },
    });
  }

  /** Charges while the provider follows this script. */
  async chargeDuring(script, bill) {
    this.fake.always = script;
    try {
      return await this.charge(bill);
    } finally {
      this.fake.always = null;
    }
  }

  /** The provider's ledger, by bill. */
  charged() {
    return this.fake.effects.map(({ body }) =>
      new URLSearchParams(`${body}`).get("metadata[oncegate_key]"),
    );
  }

  async record(bill) {
    return (await gateway.records({ upstream: this.name, key: bill }))[0];
  }

  async completed(bill) {
    const deadline = Date.now() + WAIT_LIMIT_MS;
    for (;;) {
      const record = await this.record(bill);
      if (record.state === "completed") return record;
      assert.ok(Date.now() < deadline, `never completed: ${JSON.stringify(record)}`);
      await setTimeout(POLL_MS);
    }
  }

  /** The worker has no plan for the bill, and has settled a later one without touching it. */
  async assertNeverCharged(bill) {
    await assert.rejects(this.chargeDuring(loseRequest, "later"), IN_DOUBT);
    await this.completed("later");

    assert.deepEqual(this.charged(), ["later"]);
    assert.equal((await this.record(bill))?.background?.next ?? null, null);
  }
}

const settlesAlone = (loss) => async (shop) => {
  await assert.rejects(shop.chargeDuring(loss, "bill"), IN_DOUBT);

  const record = await shop.completed("bill");

  assert.deepEqual(shop.charged(), ["bill"]);
  assert.equal(shop.sent, 1);
  assert.equal(record.history.at(-1).actor, "worker");
  assert.equal(record.background.kept, false);
  const keys = shop.fake.calls.map(({ headers }) => headers["idempotency-key"]);
  assert.deepEqual(new Set(keys), new Set([record.provider_key]));

  const retried = await shop.charge("bill");

  assert.equal(retried.id, "pi_1");
  assert.equal(retried.lastResponse.headers["idempotency-status"], "replayed");
  assert.equal(shop.fake.calls.length, keys.length);
};

const cases = {
  "a lost answer ends as one charge, which a later retry replays": settlesAlone(loseAnswer),

  "a lost request ends as one charge, which a later retry replays": settlesAlone(loseRequest),

  async "a caller that heard a 429 is never charged"(shop) {
    await assert.rejects(shop.chargeDuring(rateLimit, "bill"), { type: "StripeRateLimitError" });

    await shop.assertNeverCharged("bill");
  },

  async "a caller that heard that nothing was sent is never charged"(shop) {
    await shop.fake.stop();
    await assert.rejects(shop.charge("bill"), { code: "upstream_unreachable" });
    await shop.fake.resume();

    await shop.assertNeverCharged("bill");
  },

  async "a retry that draws a 429 does not hear it, since the worker goes on"(shop) {
    shop.fake.always = loseRequest;
    await assert.rejects(shop.charge("bill"), IN_DOUBT);
    let limited = false;
    shop.fake.always = () => {
      limited = true;
      return rateLimit();
    };
    while (!limited) {
      await assert.rejects(shop.charge("bill"), { code: /^(outcome_pending|in_flight)$/ });
    }
    shop.fake.always = null;

    await shop.completed("bill");

    assert.deepEqual(shop.charged(), ["bill"]);
  },

  async "a retry that heard a 401 is never charged"(shop) {
    shop.fake.always = loseRequest;
    await assert.rejects(shop.charge("bill"), IN_DOUBT);
    await assert.rejects(shop.chargeDuring(badKey, "bill"), { type: "StripeAuthenticationError" });

    await shop.assertNeverCharged("bill");
  },
};

const shops = new Map();
const upstreams = {};
for (const title of Object.keys(cases)) {
  const shop = new Shop(`shop${shops.size}`, await Fake.start(provider.business), await freePort());
  shops.set(title, shop);
  upstreams[shop.name] = {
    preset: "stripe",
    url: shop.fake.url,
    listen: `127.0.0.1:${shop.port}`,
    background: { resend_for: "1h" },
  };
}
const gateway = await startGateway({
  store: { encryption_keys: [randomBytes(32).toString("base64")] },
  upstreams,
});

describe("the stripe SDK without retries, and the worker", { concurrency: true }, () => {
  after(() => Promise.all([gateway.stop(), ...[...shops.values()].map(({ fake }) => fake.stop())]));
  for (const [title, run] of Object.entries(cases)) {
    it(title, () => run(shops.get(title)));
  }
});
