// New keys at a fixed arrival rate. K6.java passes the plan, and reads the figures at the end.
import exec from "k6/execution";
import http from "k6/http";
import { Counter } from "k6/metrics";

const plan = JSON.parse(__ENV.PLAN);
const body = open(plan.body);
const counters = Object.fromEntries(
  ["answered", "wrong", "broken", "replayed"].map((name) => [name, new Counter(name)]),
);

export const options = {
  scenarios: {
    steady: {
      executor: "constant-arrival-rate",
      rate: plan.rate,
      duration: `${plan.millis}ms`,
      preAllocatedVUs: plan.callers,
    },
  },
  maxRedirects: 0,
  systemTags: [],
  summaryTrendStats: ["p(50)", "p(99)", "p(99.9)"],
};

export default function () {
  const key = plan.prefix + String(exec.scenario.iterationInTest).padStart(12, "0");
  const answer = http.post(plan.url, body.replace(plan.placeholder, key), {
    headers: Object.assign({ "Idempotency-Key": key }, plan.headers),
  });
  if (answer.status === 0) {
    counters.broken.add(1);
    return;
  }
  counters.answered.add(1);
  if (answer.status > 299 || (plan.answerBytes > 0 && answer.body.length !== plan.answerBytes)) {
    counters.wrong.add(1);
  }
  if (answer.headers["Idempotent-Replayed"]) {
    counters.replayed.add(1);
  }
}

export function handleSummary({ metrics }) {
  const count = (name) => (metrics[name] ? metrics[name].values.count : 0);
  const millis = metrics.http_req_duration.values;
  const figures = {
    sent: count("http_reqs"),
    keys: count("http_reqs"),
    seconds: plan.millis / 1000,
    answered: count("answered"),
    bytes: count("data_received"),
    wrong: count("wrong"),
    broken: count("broken"),
    replayed: count("replayed"),
    p50: millis["p(50)"],
    p99: millis["p(99)"],
    p999: millis["p(99.9)"],
  };
  const lines = Object.entries(figures).map(([name, value]) => `figure ${name}=${value}\n`);
  return { stdout: lines.join("") };
}
