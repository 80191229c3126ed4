// Shows the page that the URL's fragment names, and keeps the masthead current.
import { showDemo } from "./demo.js";
import { fill } from "./dom.js";
import { count, sum } from "./format.js";
import { showOverview } from "./overview.js";
import { showQueue } from "./queue.js";
import { showRecord } from "./record.js";
import { live, startPolling, watch } from "./stats.js";
import { signOut, token } from "./token.js";

const byId = (id) => document.getElementById(id);

let visit = null;
let back = "#/records";

function pageAt(hash) {
  const [, section, name = "", query] = hash.match(/^#\/(\w+)(?:\/([\w-]+))?(?:\?(.*))?$/) ?? [];
  if (section === "records" && name) {
    return {
      tab: "records",
      title: "Record",
      detail: true,
      show: (signal) => showRecord(name, back, signal),
    };
  }
  if (section === "records") {
    return {
      tab: "records",
      title: "Records",
      show: (signal) => showQueue(new URLSearchParams(query), signal),
    };
  }
  if (live.stats.demo && (section === "demo" || !hash)) {
    return { tab: "demo", title: "Demo", show: (signal) => showDemo(name, signal) };
  }
  return { tab: "overview", title: "Overview", show: showOverview };
}

function route() {
  const first = !visit;
  visit?.abort();
  visit = new AbortController();
  const page = pageAt(location.hash);
  document.title = `${page.title} · Oncegate`;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    link.ariaCurrent = link.id === `nav-${page.tab}` ? "page" : null;
  }
  byId("view").replaceChildren(...page.show(visit.signal));
  if (!page.detail) {
    back = location.hash || `#/${page.tab}`;
  }
  if (!first) {
    document.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function health({ stats, error }) {
  if (error) {
    return ["bad", "Offline", `${error} What you see may be out of date.`];
  }
  return stats.store.usable
    ? ["good", "Store ready", null]
    : [
        "bad",
        "Store down",
        "The record store cannot be used. Protected requests are refused, and none is sent.",
      ];
}

function updateMasthead({ stats }) {
  const [tone, label, outage] = health(live);
  byId("health").className = `health ${tone}`;
  fill(byId("health"), label);
  fill(byId("outage"), outage);
  byId("outage").hidden = !outage;
  byId("sign-out").hidden = !token();
  if (stats) {
    const unknown = sum(stats.upstreams.map((upstream) => upstream.unknown));
    Object.assign(byId("unknown-count"), {
      textContent: count(unknown),
      title: "Unknown records",
      hidden: !unknown,
    });
    byId("health").title = stats.store.description;
    byId("nav-demo").hidden = !stats.demo;
  }
}

byId("sign-out").addEventListener("click", signOut);
addEventListener("hashchange", () => live.stats && route());
watch(({ stats, error }) => {
  if (stats || error) {
    updateMasthead(live);
  }
  if (stats && !visit) {
    route();
  }
});
startPolling();
