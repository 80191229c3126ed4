// Requests per second as stacked bars, above a strip of duplicates prevented.
import { el } from "./dom.js";
import { clock, count, plural, sum } from "./format.js";
import { KINDS, tally } from "./outcomes.js";
import { HISTORY_MS } from "./stats.js";

const percent = (share) => `${(100 * share).toFixed(2)}%`;

/** What was counted between each two samples. A restart resets the counters, so it gives a gap. */
function intervals(samples, upstream) {
  const tallies = samples.map(({ stats }) =>
    tally(stats.upstreams.filter(({ name }) => !upstream || name === upstream)),
  );
  return samples
    .slice(1)
    .map((sample, index) => ({
      from: samples[index].at,
      to: sample.at,
      counts: Object.fromEntries(
        Object.entries(tallies[index + 1]).map(([kind, number]) => [
          kind,
          number - tallies[index][kind],
        ]),
      ),
    }))
    .filter(
      ({ from, to, counts }) => to > from && Object.values(counts).every((number) => number >= 0),
    );
}

const rate = ({ from, to, counts }, kind) => (1000 * counts[kind]) / (to - from);

/** The least of 1, 2, 4 and 6 times a power of ten that is not below the value. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return [1, 2, 4, 6, 10].map((step) => step * power).find((top) => top >= value);
}

function bar(interval, kinds, top, now) {
  const present = kinds.filter(({ id }) => interval.counts[id] > 0);
  const lines = present.map(({ id, title }) => `${title}: ${count(interval.counts[id])}`);
  const style = {
    right: percent((now - interval.to) / HISTORY_MS),
    width: percent((interval.to - interval.from) / HISTORY_MS),
  };
  return (
    present.length > 0 &&
    el(
      "div.bar",
      { style, title: [clock(interval.to), ...lines].join("\n") },
      present.map(({ id }) =>
        el(`i.kind-${id}`, { style: { height: percent(rate(interval, id) / top) } }),
      ),
    )
  );
}

function plot(name, series, kinds, measure, now) {
  const top = ceiling(Math.max(0, ...series.map((interval) => rate(interval, measure))));
  const total = sum(series.map(({ counts }) => counts[measure]));
  return el(
    `div.plot.plot-${measure}`,
    { role: "img", "aria-label": `${name}: ${plural(total, "request")} while this page watched` },
    el("h3", {}, `${name} per second`),
    el(
      "div.scale",
      {},
      [top, top / 2, 0].map((tick) => el("span", {}, count(tick))),
    ),
    el(
      "div.bars",
      {},
      series.map((interval) => bar(interval, kinds, top, now)),
    ),
  );
}

/** Draws one upstream, or all if it is empty. */
export function chart(samples, upstream) {
  const series = intervals(samples, upstream);
  const now = samples.at(-1).at;
  return [
    plot("Requests", series, KINDS, "total", now),
    plot(
      "Duplicates prevented",
      series,
      [{ id: "prevented", title: "Prevented" }],
      "prevented",
      now,
    ),
    el(
      "div.times",
      {},
      [HISTORY_MS, HISTORY_MS / 2, 0].map((ago) => el("span", {}, clock(now - ago))),
    ),
  ];
}

export const legend = () =>
  el(
    "ul.legend",
    {},
    KINDS.map(({ id, title }) => el("li", {}, el(`i.kind-${id}`, {}), title)),
  );

/** One line that shows each kind's share of all requests. */
export function shares(counts) {
  const present = KINDS.filter(({ id }) => counts[id] > 0);
  const label =
    present.map(({ id, title }) => `${title}: ${count(counts[id])}`).join(", ") || "No requests";
  return el(
    "div.shares",
    { role: "img", "aria-label": label, title: label },
    present.map(({ id }) => el(`i.kind-${id}`, { style: { flexGrow: counts[id] } })),
  );
}
