// Requests for the day or the week, one at a time, so that answers cannot arrive out of order.

import { wordsOfOutage } from "../offline/connection.js";
import { solves } from "../solving.js";

const TIMEOUT_MS = 30000;
const SOLVING_TIMEOUT_MS = 600000; // a solve may wait in line
const { changeUrl, eventsUrl, csrf } = document.querySelector("[data-change-url]").dataset;

let queue = Promise.resolve();

/** Run `task` once those before it have ended. */
export function inTurn(task) {
  const result = queue.then(task);
  queue = result.catch(() => {});
  return result;
}

/** The server adds once for each key, so a request whose answer was lost can be sent again. */
export function newKey() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** Post `fields`, or just fetch the day. Throws an Error with words for the person if no day came back. */
export async function ask(view, fields) {
  let response;
  try {
    response = await fetch(`${fields ? changeUrl : location.pathname}?${new URLSearchParams(view)}`, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { Accept: "application/json", "X-CSRFToken": csrf },
      signal: AbortSignal.timeout(solves(fields?.action) ? SOLVING_TIMEOUT_MS : TIMEOUT_MS),
    });
  } catch {
    throw new Error("The server could not be reached.");
  }
  if (response.redirected || response.status === 403) {
    throw Object.assign(new Error("You have been signed out since this page was loaded."), { needsReload: true });
  }
  const outage = await wordsOfOutage(response);
  if (outage) throw new Error(outage);
  const answer = await response.json().catch(() => ({}));
  if (fields) dispatchEvent(new Event("plan-changed"));
  if (answer.html) return answer;
  if (response.status === 429) throw new Error("That was too many requests at once. Wait a moment.");
  throw new Error(`The server had a problem (error ${response.status}).`);
}

/** Resolves to whether the server took note. */
export function reportShown(token) {
  return fetch(eventsUrl, {
    method: "POST",
    body: JSON.stringify({ kind: "shown", token }),
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf },
    keepalive: true,
  }).then(
    (response) => response.ok,
    () => false,
  );
}
