import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { it } from "node:test";
import { receiver } from "./setup/events.js";
import { Fake, loseAnswer, reply } from "./support/fake.js";
import { documented, startGateway } from "./support/gateway.js";

const SECRET = `whsec_${randomBytes(32).toString("base64")}`;

/** Resolves, once the server has answered its next request, with the means to send that again. */
function nextPost(server) {
  return new Promise((resolve) => {
    server.once("request", (request, response) => {
      const chunks = [];
      request.on("data", (chunk) => chunks.push(chunk));
      const headers = Object.entries(request.headers).filter(([name]) => /^webhook-/.test(name));
      response.on("finish", () => resolve({ headers, body: Buffer.concat(chunks).toString() }));
    });
  });
}

it("the manual's receiver follows a record, whatever comes twice, late or altered", async (t) => {
  const records = new Map();
  const server = receiver(SECRET, records).listen(0, "127.0.0.1");
  t.after(() => server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}/oncegate`;
  const bank = await Fake.start((_, effect) => reply(201, { id: effect() }));
  t.after(() => bank.stop());
  const config = await documented("events");
  config.upstreams.bank.url = bank.url;
  Object.assign(config.notify[0], { url, secret: SECRET, after: "0s" });
  const gateway = await startGateway(config);
  t.after(() => gateway.stop());
  const states = () => [...records.values()].map(({ key, state, status }) => [key, state, status]);

  bank.next(loseAnswer);
  const announcement = nextPost(server);
  const answer = await fetch(`${gateway.url}/bank/payments`, {
    method: "POST",
    headers: { "Idempotency-Key": "bill-17" },
    body: "{}",
  });
  assert.equal(answer.status, 504);
  const unknown = await announcement;
  assert.deepEqual(states(), [["bill-17", "unknown", null]]);

  const settlement = nextPost(server);
  await gateway.resolve(JSON.parse(unknown.body).data, 201);
  const settled = await settlement;
  assert.deepEqual(states(), [["bill-17", "completed", 201]]);

  const altered = { ...settled, body: settled.body.replace("bill-17", "bill-18") };
  const statuses = [];
  for (const post of [settled, unknown, altered]) {
    statuses.push((await fetch(url, { method: "POST", ...post })).status);
  }
  assert.deepEqual(statuses, [204, 204, 401]);
  assert.deepEqual(states(), [["bill-17", "completed", 201]]);
  assert.equal(bank.effects.length, 1);
});
