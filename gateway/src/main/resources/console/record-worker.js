// The card of a record's page that says what the worker did and will do, or why it does nothing.
import { el } from "./dom.js";
import { moment } from "./format.js";
import { countdown, effort, isHeldAbsent, isResending, planOf, settledByWorker } from "./worker.js";

const STEPS = {
  resend:
    "It sends the same request under the same provider key, so the provider acts at most once.",
  lookup: "It asks the provider what became of the request, and sends nothing.",
};

function planned(record, plan) {
  const next = [countdown(plan), moment(record.background.next.at)];
  if (plan.late) {
    const text =
      "It waits while the upstream's breaker is open, callers need the connections, or other records are due before this one.";
    return { tone: "warn", title: "The worker is held up", text, next };
  }
  if (isHeldAbsent(record)) {
    const text =
      "The route has on_absent: hold, so the release is left to you. The worker goes on asking.";
    return { tone: "warn", title: "The worker found nothing at the provider", text, next };
  }
  return plan.doubtful
    ? { tone: "warn", title: "The worker has no result yet", text: STEPS[plan.step], next }
    : { tone: "info", title: "The worker is settling this", text: STEPS[plan.step], next };
}

function status(record) {
  const plan = planOf(record);
  if (plan) {
    return planned(record, plan);
  }
  if (isResending(record)) {
    const next = ["Resend under way", moment(record.history.at(-1).at)];
    return { tone: "info", title: "The worker is settling this", text: STEPS.resend, next };
  }
  if (settledByWorker(record)) {
    const text =
      record.state === "released"
        ? "A lookup showed that the provider did not act. The worker does not send the request; its caller must."
        : "It got the provider's answer. No verdict is needed.";
    return { tone: "good", title: "Settled by the worker", text };
  }
  return (
    record.state === "unknown" &&
    record.background?.reason && { tone: "warn", title: "The worker cannot settle this" }
  );
}

export function workerCard(record) {
  const { tone, title, text, next } = status(record) || {};
  const reason = record.background?.reason;
  return (
    title &&
    el(
      `section.card.worker.${tone}`,
      { id: "worker" },
      el(
        "div",
        {},
        el("h2", {}, title),
        text && el("p", {}, text),
        reason && el("p", {}, reason.text),
        effort(record) && el("p.muted", {}, `It has made ${effort(record)}.`),
      ),
      next && el("div", { role: "timer" }, el("strong", {}, next[0]), el("p.muted", {}, next[1])),
    )
  );
}
