// Calls the admin API.
import { localTimes } from "./format.js";
import { askForToken, token } from "./token.js";

const GET_TIMEOUT_MS = 20000;
const POST_TIMEOUT_MS = 120000;

/** A failed call, whose message can be shown as it is. `status` is 0 if no answer came. */
export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

const parseLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** `query` is an object or, where a name repeats, a list of pairs. Empty values are left out. */
export function get(path, query = {}) {
  const given = (Array.isArray(query) ? query : Object.entries(query)).filter(([, value]) => value);
  return call(`${path}?${new URLSearchParams(given)}`, { timeoutMs: GET_TIMEOUT_MS });
}

/**
 * `changes: false` is for a call that only reads, as a dry run does. `lines: true` is for a route
 * that answers with a line of JSON for each record. `timeoutMs` and `signal` end the wait.
 */
export const post = (path, body = {}, options = {}) =>
  call(path, {
    method: "POST",
    body: JSON.stringify(body),
    changes: !body.dry_run,
    timeoutMs: POST_TIMEOUT_MS,
    ...options,
  });

async function call(path, request) {
  const sent = token();
  const [response, json] = await exchange(path, request, sent);
  // A 401 is given before anything is done, so a change can be repeated too.
  if (response.status === 401) {
    await askForToken(sent);
    return call(path, request);
  }
  if (!response.ok) {
    const detail = json.detail ?? `The gateway answered ${response.status}.`;
    // A time in any other error is an example of what to type, or what was typed.
    throw new ApiError(response.status, response.status === 409 ? localTimes(detail) : detail);
  }
  return json;
}

async function exchange(path, { method, body, changes, lines, timeoutMs, signal }, bearer) {
  try {
    const response = await fetch(`api/${path}`, {
      method,
      body,
      headers: {
        "Content-Type": "application/json",
        ...(bearer && { Authorization: `Bearer ${bearer}` }),
      },
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), signal].filter(Boolean)),
    });
    return [
      response,
      response.ok && lines ? parseLines(await response.text()) : await response.json(),
    ];
  } catch {
    const doubt = changes ? " The change may have been made all the same." : "";
    throw new ApiError(0, `The gateway does not answer.${doubt}`);
  }
}

/** Runs a step again and again, never two at once, until the signal aborts. The pause may be a function. */
export async function repeat(pauseMs, signal, step) {
  while (!signal?.aborted) {
    await step();
    const waitMs = typeof pauseMs === "function" ? pauseMs() : pauseMs;
    await new Promise((wake) => setTimeout(wake, waitMs));
  }
}
