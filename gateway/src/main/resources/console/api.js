// Calls the admin API. A failure is an Error whose message can be shown as it is.
import { askForToken, token } from "./token.js";

const TIMEOUT_MS = 20000;

export function get(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value);
  return call(`${path}?${new URLSearchParams(given)}`, {});
}

export const post = (path, body = {}) => call(path, { method: "POST", body: JSON.stringify(body) });

async function call(path, request) {
  const sent = token();
  const [response, json] = await exchange(path, request, sent);
  // A 401 is given before anything is done, so a change can be repeated too.
  if (response.status === 401) {
    await askForToken(sent);
    return call(path, request);
  }
  if (!response.ok) {
    throw new Error(json.detail ?? `The gateway answered ${response.status}.`);
  }
  return json;
}

async function exchange(path, request, bearer) {
  try {
    const response = await fetch(`api/${path}`, {
      ...request,
      headers: {
        "Content-Type": "application/json",
        ...(bearer && { Authorization: `Bearer ${bearer}` }),
      },
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return [response, await response.json()];
  } catch {
    const doubt = request.method ? " The change may have been made all the same." : "";
    throw new Error(`The gateway does not answer.${doubt}`);
  }
}

/** Runs a step again and again, never two at once, until the signal aborts. */
export async function repeat(pauseMs, signal, step) {
  while (!signal?.aborted) {
    await step();
    await new Promise((wake) => setTimeout(wake, pauseMs));
  }
}
