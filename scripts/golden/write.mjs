// Runs a released gateway against a fake provider, and keeps what it stored. See scripts/write-golden.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { CASES } from "./cases.mjs";

const [launcher, output] = process.argv.slice(2);
const ENCRYPTION_KEY = Buffer.alloc(32, 1).toString("base64");
const RESOLUTION = { status: 201, body: '{"id":"from-the-statement"}' };
const WAIT_MS = 60000;

/** One line for each string and each member of a sorted set, with its expiry or score. */
const DUMP_REDIS = `
local function hex(bytes)
  return (bytes:gsub('.', function(byte) return ('%02x'):format(byte:byte()) end))
end
local lines = {}
for _, key in ipairs(redis.call('KEYS', '*')) do
  if redis.call('TYPE', key).ok == 'string' then
    local expiry = ('%d'):format(redis.call('PEXPIRETIME', key))
    table.insert(lines, table.concat({'SET', hex(key), expiry, hex(redis.call('GET', key))}, ' '))
  else
    local set = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
    for i = 1, #set, 2 do
      table.insert(lines, table.concat({'ZADD', hex(key), set[i + 1], hex(set[i])}, ' '))
    end
  end
end
table.sort(lines)
return lines`;

const children = new Set();
process.on("exit", () => {
  for (const child of children) {
    child.kill("SIGKILL");
  }
});

async function start(command, args, isReady) {
  const child = spawn(command, args, { stdio: ["ignore", "ignore", "inherit"] });
  children.add(child);
  const deadline = Date.now() + WAIT_MS;
  while (!(await isReady().catch(() => false))) {
    assert(child.exitCode === null && Date.now() < deadline, `${command} did not start`);
    await pause(100);
  }
  return child;
}

async function stop(child, signal) {
  child.kill(signal);
  await once(child, "exit");
  children.delete(child);
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

async function freePort() {
  const server = createServer();
  const port = await listen(server);
  server.close();
  return port;
}

/** Answers as `move` says, and notes the provider key and the answer of the latest call. */
async function startProvider() {
  const provider = {};
  provider.server = createServer(async (request, response) => {
    await request.toArray();
    if (request.method === "GET") {
      response.writeHead(500).end();
      return;
    }
    const { move } = provider;
    const padding = move === "oversized" ? "x".repeat(500) : undefined;
    provider.key = request.headers["paypal-request-id"] ?? request.headers["idempotency-key"];
    if (move === "drop") {
      request.socket.destroy();
    } else if (move === "hang") {
      provider.server.emit("hanging");
    } else {
      const status = padding ? 201 : move;
      const body = JSON.stringify({ for: provider.name, status, padding });
      provider.answer = padding ? undefined : { status, body };
      response.writeHead(status, { "Content-Type": "application/json" }).end(body);
    }
  });
  provider.url = `http://127.0.0.1:${await listen(provider.server)}/then`;
  return provider;
}

async function play({ script, ...request }, provider, proxy, admin) {
  const send = async (move, body) => {
    Object.assign(provider, { move, name: request.name, answer: undefined });
    const { target, headers } = request;
    await (await fetch(proxy + target, { method: "POST", headers, body })).arrayBuffer();
  };
  const openRecords = async () => {
    const list = async (state) =>
      (await (await fetch(`${admin}/api/records?state=${state}`)).json()).records;
    return [...(await list("unknown")), ...(await list("in_flight"))];
  };
  const before = (await openRecords()).map(({ id }) => id);

  if (script.refusedFirst) {
    await send(422, request.otherBody);
  }
  for (const move of script.provider) {
    if (move === "hang") {
      send(move, request.body).catch(() => {});
      await once(provider.server, "hanging", { signal: AbortSignal.timeout(WAIT_MS) });
    } else {
      await send(move, request.body);
    }
  }

  const open = (await openRecords()).find(({ id }) => !before.includes(id));
  if (script.verdict) {
    const answer = script.verdict === "resolve" ? RESOLUTION : undefined;
    const settled = await fetch(`${admin}/api/records/${open.id}/${script.verdict}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...answer, revision: open.revision, reason: "checked", actor: "ada" }),
    });
    assert(settled.ok, await settled.text());
    provider.answer = answer;
  }
  return { ...request, id: open?.id, providerKey: provider.key, answer: provider.answer };
}

/** Fills a store, kills the gateway, and returns the requests with what came of them. */
async function fill(folder, store) {
  const provider = await startProvider();
  const [proxy, admin] = [`127.0.0.1:${await freePort()}`, `127.0.0.1:${await freePort()}`];
  const file = join(folder, "oncegate.yaml");
  writeFileSync(
    file,
    [
      readFileSync(join(output, "upstreams.yaml"), "utf8").replaceAll("$provider", provider.url),
      `listen: ${proxy}`,
      `admin: {listen: "${admin}"}`,
      `store: ${JSON.stringify(store)}`,
    ].join("\n"),
  );
  const run = () =>
    start(launcher, ["run", "-c", file], async () => (await fetch(`http://${admin}/readyz`)).ok);

  const gateway = await run();
  const hangs = ({ script }) => Number(script.provider.includes("hang"));
  const played = [];
  for (const each of CASES.toSorted((a, b) => hangs(a) - hangs(b))) {
    played.push(await play(each, provider, `http://${proxy}`, `http://${admin}`));
  }
  const inFlight = await (await fetch(`http://${admin}/api/records?state=in_flight`)).json();
  assert.equal(inFlight.records.length, CASES.filter(hangs).length);
  await stop(gateway, "SIGKILL");
  if (store.path) {
    // An orderly stop moves SQLite's log into the file.
    await stop(await run(), "SIGTERM");
  }
  provider.server.closeAllConnections();
  provider.server.close();
  return played;
}

async function writeEmbedded(folder, name, settings) {
  const played = await fill(folder, { path: "data", ...settings });
  writeFileSync(join(output, `embedded-${name}.db`), readFileSync(join(folder, "data/records.db")));
  return played;
}

async function writeRedis(folder, name, settings) {
  const port = String(await freePort());
  const cli = (...words) => execFileSync("redis-cli", ["-p", port, ...words], { stdio: "pipe" });
  const redis = await start(
    "redis-server",
    ["--bind", "127.0.0.1", "--port", port, "--dir", folder],
    async () => cli("PING"),
  );
  const played = await fill(folder, { redis: `redis://127.0.0.1:${port}`, ...settings });
  writeFileSync(join(output, `redis-${name}.txt`), cli("EVAL", DUMP_REDIS, "0"));
  await stop(redis, "SIGKILL");
  return played;
}

const VARIANTS = { plain: {}, encrypted: { encryption_keys: [ENCRYPTION_KEY] } };
const runs = [];
for (const write of [writeEmbedded, writeRedis]) {
  for (const [name, settings] of Object.entries(VARIANTS)) {
    const folder = mkdtempSync(join(tmpdir(), "oncegate-golden"));
    try {
      runs.push(await write(folder, name, settings));
    } finally {
      rmSync(folder, { recursive: true });
    }
    assert.deepEqual(runs.at(-1), runs[0], "every store must hold the same records");
  }
}
writeFileSync(
  join(output, "requests.jsonl"),
  runs[0].map((request) => `${JSON.stringify(request)}\n`).join(""),
);
