// What the gateway has noticed about its callers, with what to do about it.
import { el } from "./dom.js";
import { clock, count, plural, sum } from "./format.js";
import { badge, card, literal, table } from "./widgets.js";

const CHANGED_KEYS_SHOWN = 5;

const FINDINGS = {
  first: ["First request", "Send it and record the answer"],
  duplicate: ["Duplicate", "Replay the first answer"],
  key_missing: ["No key", "Refuse it with 400"],
  key_invalid: ["Unusable key", "Refuse it with 400"],
  key_reused: ["Key used for another request", "Refuse it with 422"],
  credential_mismatch: ["Key used with other credentials", "Refuse it with 403"],
  too_large: ["Body over the limit", "Refuse it with 413"],
};

const CHANGED_KEY_COLUMNS = [
  { title: "Upstream", cell: (change) => change.upstream },
  { title: "Route", cell: (change) => el("code", {}, change.route) },
  { title: "Earlier key", cell: (change) => literal(change.earlier_key) },
  { title: "Later key", cell: (change) => literal(change.key) },
  { title: "Seen", numeric: true, cell: (change) => clock(change.at) },
];

const FINDING_COLUMNS = [
  { title: "Upstream", cell: (row) => row.upstream },
  { title: "Finding", cell: (row) => FINDINGS[row.finding]?.[0] ?? row.finding },
  { title: "Enforce would", cell: (row) => FINDINGS[row.finding]?.[1] },
  { title: "Requests", numeric: true, cell: (row) => count(row.number) },
];

export function changedKeys(stats) {
  const total = sum(stats.upstreams.map((upstream) => upstream.changed_keys));
  const latest = stats.changed_keys
    .toSorted((a, b) => new Date(b.at) - new Date(a.at))
    .slice(0, CHANGED_KEYS_SHOWN);
  const remedy = el(
    "p.card-note",
    {},
    "A new key is a new action, so each of these was sent again. If they were retries, derive the key from the job with ",
    el("code", {}, "key.from"),
    ", or make the caller keep its key across retries.",
  );
  return (
    total > 0 &&
    card(
      "Same request, different key",
      badge("warn", plural(total, "request")),
      remedy,
      table(CHANGED_KEY_COLUMNS, latest),
    )
  );
}

export function observations(stats) {
  const rows = stats.upstreams
    .flatMap(({ name, observed }) =>
      Object.entries(observed).map(([finding, number]) => ({ upstream: name, finding, number })),
    )
    .filter((row) => row.number > 0);
  const note = el(
    "p.card-note",
    {},
    "Routes with ",
    el("code", {}, "mode: observe"),
    " forward everything, duplicates included. This is what enforcing would have done.",
  );
  return (
    rows.length > 0 &&
    card("Observed", badge("info", "Not protected"), note, table(FINDING_COLUMNS, rows))
  );
}
