// The worker's part of a record, in words.
import { duration, plural } from "./format.js";

/** A step that has been due for this long is held up by something. */
const LATE_SECONDS = 30;
/** Most outages are shorter. Past this, a person may well be quicker than the worker. */
const PATIENCE_SECONDS = 15 * 60;

/** Reasons that make the next step fail too. Any other beside a step only rules out resends. */
const OBSTACLES = ["credentials_refused", "no_token"];

const STEPS = { resend: "Resend", lookup: "Lookup" };

/** An operator may be called "worker" too, but every step of theirs is a verdict. */
export const isWorkers = ({ actor, event }) => actor === "worker" && !event.startsWith("operator_");

/** Whether a closed record is as the worker left it. This takes its history, which lists lack. */
export function settledByWorker({ state, history = [] }) {
  const last = history.findLast(({ event }) => event !== "late_answer");
  return ["completed", "released"].includes(state) && Boolean(last) && isWorkers(last);
}

export const isResending = ({ state, history = [] }) =>
  state === "in_flight" && history.length > 0 && isWorkers(history.at(-1));

/** Its lookup found nothing once that counted, and the route leaves the release to a person. */
export function isHeldAbsent({ history = [], release_after }) {
  const last = history.at(-1);
  return (
    last?.event === "lookup_absent" &&
    isWorkers(last) &&
    Date.parse(last.at) > Date.parse(release_after)
  );
}

/**
 * What the worker will do about an unknown record, or null: `{step, seconds, late, doubtful}`. The
 * seconds are counted from the record's age, so by the store's clock and not the browser's.
 */
export function planOf(record) {
  const { state, background, unknown_since, age_seconds, first_claimed_at } = record;
  if (state !== "unknown" || !background?.next) {
    return null;
  }
  const secondsTo = (time) => (Date.parse(time) - Date.parse(unknown_since)) / 1000 - age_seconds;
  const seconds = Math.floor(secondsTo(background.next.at));
  return {
    step: background.next.step,
    seconds,
    late: -seconds >= LATE_SECONDS,
    doubtful:
      -secondsTo(first_claimed_at) >= PATIENCE_SECONDS ||
      OBSTACLES.includes(background.reason?.code) ||
      isHeldAbsent(record),
  };
}

/** Whether an operator can leave the record alone for now. */
export function isInHand(record) {
  const plan = planOf(record);
  return plan ? !plan.late && !plan.doubtful : isResending(record);
}

/** "Resend in 4 s" */
export function countdown({ step, seconds, late }) {
  const name = STEPS[step] ?? "Next step";
  if (late) {
    return `${name} ${duration(-seconds)} late`;
  }
  return seconds > 0 ? `${name} in ${duration(seconds)}` : `${name} now`;
}

/** "2 resends and 1 lookup", or nothing before the first. */
export const effort = ({ background }) =>
  [
    background?.resends > 0 && plural(background.resends, "resend"),
    background?.lookups > 0 && plural(background.lookups, "lookup"),
  ]
    .filter(Boolean)
    .join(" and ");
