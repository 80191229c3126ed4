import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

export const reply = (status, body, headers = {}) => ({ status, body, headers });

/** A script gets `act`, which does the provider's business. It returns a reply, or null to hang up. */
export const loseAnswer = async (act) => {
  await act();
  return null;
};

export const respond =
  (...args) =>
  () =>
    reply(...args);

export const loseRequest = () => null;

/** Acts, then holds the answer back. `reached` resolves once it has acted. */
export function stall() {
  let reach;
  let release;
  const reached = new Promise((resolve) => {
    reach = resolve;
  });
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const script = async (act) => {
    const answer = await act();
    reach();
    await released;
    return answer;
  };
  return { script, reached, release };
}

/**
 * A provider on loopback. `business(request, effect)` returns its reply; `effect()` enters the
 * request in the ledger and returns its number.
 */
export class Fake {
  calls = [];
  effects = [];
  /** While set, every action and every lookup is carried out and its answer lost. */
  losingAnswers = false;
  /** While set, the script of every action. */
  always = null;
  #scripts = [];
  #count = 0;
  #server;

  static async start(business, isAction = (request) => request.method !== "GET") {
    const fake = new Fake();
    fake.#server = createServer(async (incoming, outgoing) => {
      const request = await read(incoming);
      fake.calls.push(request);
      const act = () =>
        business(request, () => {
          fake.effects.push(request);
          return ++fake.#count;
        });
      const lost = fake.losingAnswers && (isAction(request) || request.method === "GET");
      const script = lost
        ? loseAnswer
        : isAction(request) && (fake.always ?? fake.#scripts.shift());
      write(outgoing, await (script ? script(act) : act()));
    });
    await once(fake.#server.listen(0, "127.0.0.1"), "listening");
    fake.url = `http://127.0.0.1:${fake.#server.address().port}`;
    return fake;
  }

  /** Plays these scripts on the next actions, one each. */
  next(...scripts) {
    this.#scripts.push(...scripts);
  }

  clear() {
    this.calls = [];
    this.effects = [];
    this.#scripts = [];
    this.losingAnswers = false;
    this.always = null;
  }

  /** Listens again at the same address, after `stop`. */
  async resume() {
    await once(this.#server.listen(new URL(this.url).port, "127.0.0.1"), "listening");
  }

  async stop() {
    if (this.#server.listening) {
      const closed = once(this.#server.close(), "close");
      this.#server.closeAllConnections();
      await closed;
    }
  }
}

async function read(incoming) {
  const body = await buffer(incoming);
  const { pathname, searchParams } = new URL(incoming.url, "http://127.0.0.1");
  return {
    method: incoming.method,
    path: pathname,
    query: searchParams,
    headers: incoming.headers,
    body,
    json: () => JSON.parse(body),
    form: () =>
      new Response(body, {
        headers: { "content-type": incoming.headers["content-type"] },
      }).formData(),
  };
}

function write(outgoing, answer) {
  if (answer === null) {
    outgoing.destroy();
    return;
  }
  const body = answer.body === undefined ? "" : JSON.stringify(answer.body);
  outgoing.writeHead(answer.status, {
    "content-type": "application/json",
    "content-length": Buffer.byteLength(body),
    ...answer.headers,
  });
  outgoing.end(body);
}

/** The usual rule: a key's first answer is repeated, and another request under it is refused. */
export function deduplicating({ keyOf, mismatch, replayHeaders = {} }, create) {
  const seen = new Map();
  return (request, effect) => {
    const key = keyOf(request);
    const first = key && seen.get(key);
    if (first) {
      const { status, body } = first.answer;
      return first.body.equals(request.body) ? reply(status, body, replayHeaders) : mismatch;
    }
    const answer = create(request, effect);
    seen.set(key, { body: request.body, answer });
    return answer;
  };
}
