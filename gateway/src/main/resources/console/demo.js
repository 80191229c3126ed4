// The demo's page: one story, played without the gateway and with it.
import { get, post, repeat } from "./api.js";
import { el, fill } from "./dom.js";
import { lane } from "./lane.js";
import { STORIES } from "./stories.js";
import { heading, notice } from "./widgets.js";

const POLL_MS = 400;

const picker = (chosen) =>
  el(
    "nav.stories",
    { "aria-label": "Stories" },
    Object.entries(STORIES).map(([name, story]) =>
      el(
        "a.card",
        { href: `#/demo/${name}`, "aria-current": name === chosen && "page" },
        el("strong", {}, story.title),
        el("code", {}, story.policy),
        el("span.muted", {}, story.trait),
      ),
    ),
  );

export function showDemo(chosen, signal) {
  const name = Object.hasOwn(STORIES, chosen) ? chosen : "bank";
  const problem = el("div.stack", { role: "alert" });
  const [direct, gateway] = ["direct", "gateway"].map((way) =>
    lane(STORIES[name], way, (action) => act(`${way}/${action}`)),
  );
  let actions = 0;

  async function draw(state) {
    const before = actions;
    const jobs = (await state)[name];
    const found =
      jobs.gateway.tries.length > 0 &&
      (await get("records", { upstream: name, key: jobs.gateway.reference }));
    // A state that was read before the visitor's latest click is out of date.
    if (actions === before) {
      direct.draw(jobs.direct);
      gateway.draw(jobs.gateway, found.records?.[0]);
    }
  }

  async function act(path) {
    actions++;
    fill(problem);
    await draw(post(`demo/${name}/${path}`)).catch((error) =>
      fill(problem, notice("bad", error.message)),
    );
    actions++;
  }

  // The masthead reports a gateway that does not answer.
  repeat(POLL_MS, signal, () => draw(get("demo")).catch(() => {}));
  return [
    heading(
      "Cut the power",
      "The provider has acted, but its answer never arrives. What does a retry do? Every request and cut connection here is real.",
      el(
        "button",
        { type: "button", id: "start-over", onclick: () => act("start-over") },
        "Start over",
      ),
    ),
    picker(name),
    problem,
    el("div.lanes", {}, direct.element, gateway.element),
  ];
}
