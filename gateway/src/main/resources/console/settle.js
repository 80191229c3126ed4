// The operator's two verdicts. Each names the revision that was on screen when its form opened.
import { post } from "./api.js";
import { el, fill } from "./dom.js";
import { moment } from "./format.js";
import { field, keyOf, notice, openDialog } from "./widgets.js";

const ACTOR_KEY = "oncegate-actor";
const BODILESS_STATUSES = [204, 205, 304];

function parseHeaders(text) {
  const headers = new Map();
  for (const line of text.split("\n").filter((each) => each.trim())) {
    const [, name, value] = line.match(/^\s*([^:\s]+)\s*:(.*)$/s) ?? [];
    if (!name) {
      throw new Error(`Write each header as Name: value, not "${line.trim()}".`);
    }
    if ([...headers.keys()].some((earlier) => earlier.toLowerCase() === name.toLowerCase())) {
      throw new Error(`${name} is given twice. Join its values with a comma.`);
    }
    headers.set(name, value.trim());
  }
  return headers;
}

/** The answer can never be changed, so a body that its callers could not parse is stopped here. */
function readAnswer(form) {
  const status = Number(form.status);
  const headers = parseHeaders(form.headers);
  const isJson = [...headers].some(
    ([name, value]) => /^content-type$/i.test(name) && /[/+]json\s*(;|$)/i.test(value),
  );
  if (isJson && !BODILESS_STATUSES.includes(status)) {
    try {
      JSON.parse(form.body);
    } catch {
      throw new Error("The body is not valid JSON. Correct it, or change Content-Type.");
    }
  }
  return { status, headers: Object.fromEntries(headers), body: form.body };
}

function openVerdict({ action, verb, content, read }, record, onSettled, signal) {
  const problem = el("div.stack", { role: "alert" });
  const submit = el("button.primary", {}, verb);

  async function onSubmit(form) {
    if (submit.ariaDisabled) {
      return;
    }
    submit.ariaDisabled = "true";
    localStorage.setItem(ACTOR_KEY, form.actor);
    try {
      const verdict = {
        ...read(form),
        reason: form.reason,
        actor: form.actor,
        revision: record.revision,
      };
      const settled = await post(`records/${record.id}/${action}`, verdict);
      dialog.close();
      onSettled(settled);
    } catch (error) {
      fill(problem, notice("bad", error.message));
      submit.ariaDisabled = null;
    }
  }

  const dialog = openDialog(
    `${verb} this record`,
    onSubmit,
    content,
    el(
      "div.pair.reason",
      {},
      field(
        "Reason",
        el("input", {
          name: "reason",
          required: true,
          maxlength: 1000,
          autocomplete: "off",
          placeholder: "What you found at the provider",
        }),
      ),
      field(
        "Your name",
        el("input", {
          name: "actor",
          maxlength: 100,
          value: localStorage.getItem(ACTOR_KEY),
          placeholder: "Optional",
        }),
      ),
    ),
    problem,
    el(
      "div.actions",
      {},
      el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      submit,
    ),
  );
  signal.addEventListener("abort", () => dialog.close());
}

export function openResolve(record, onSettled, signal) {
  const content = [
    el(
      "p.muted",
      {},
      "Every retry of ",
      keyOf(record),
      " will get this answer. It cannot be changed afterwards.",
    ),
    el(
      "div.pair.status",
      {},
      field(
        "Status",
        el("input", {
          name: "status",
          type: "number",
          min: 200,
          max: 599,
          value: 200,
          required: true,
        }),
      ),
      field(
        "Headers, one per line",
        el(
          "textarea",
          { name: "headers", rows: 1, spellcheck: "false" },
          "Content-Type: application/json",
        ),
      ),
    ),
    field(
      "Body",
      el("textarea", { name: "body", rows: 5, spellcheck: "false" }, "{}"),
      "What the provider would have answered.",
    ),
  ];
  openVerdict(
    { action: "resolve", verb: "Resolve", content, read: readAnswer },
    record,
    onSettled,
    signal,
  );
}

export function openRelease(record, onSettled, signal) {
  const early = new Date(record.release_after) > new Date();
  const content = [
    el(
      "p.muted",
      {},
      "The next retry of ",
      keyOf(record),
      " will be sent. If the provider did act, it will act twice.",
    ),
    early &&
      notice(
        "warn",
        `The provider may still act until ${moment(record.release_after)}. A release is refused before then.`,
      ),
  ];
  openVerdict(
    { action: "release", verb: "Release", content, read: () => ({}) },
    record,
    onSettled,
    signal,
  );
}
