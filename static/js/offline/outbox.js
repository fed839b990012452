// Sends a person's changes to the list, in order. Any tab may, and the worker: each change has an id, and
// counts once however often it arrives.

import { isOutage, wordsOfOutage } from "./connection.js";
import { recall, update } from "./memory.js";

export const NO_CONNECTION = "no connection";
export const SIGNED_OUT = "signed out";
export const SOMEONE_ELSE = "someone else";
export const SYNC_TAG = "waiting changes";

const TIMEOUT_MS = 10000;
const LATE_MS = 5000;
const LISTS_KEPT = 4;
const TRIES_OF_A_FAULT = 3;
const VERBS = { tick: ["Untick", "Tick"], remove: ["Bring back", "Remove"], add: ["Add", "Add"] };

let token = "";
let sending = null;
/** Why the last request failed, if the site said. */
export let outage = "";

export const useToken = (fresh) => (token = fresh);

export const inWords = ({ fields, label }) => `${VERBS[fields.action][Number(Boolean(fields.on))]} “${label}”`;

/** `days` is the query of the list that the person had before them, and `label` the item's words there. */
export function newChange(days, fields, label) {
  return { id: crypto.getRandomValues(new Uint32Array(4)).join("-"), madeAt: Date.now(), days, fields, label };
}

/** The server's answer, or `{trouble}` where asking again later may help. */
async function ask(person, url, options = {}) {
  outage = "";
  try {
    const headers = { Accept: "application/json", "X-CSRFToken": token };
    const response = await fetch(url, { ...options, headers, redirect: "manual", signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.type === "opaqueredirect") return { trouble: SIGNED_OUT };
    if (response.status === 403) return { trouble: SIGNED_OUT, isTokenStale: true };
    if (response.headers.get("Content-Type") === "application/json") {
      const answer = await response.json();
      return answer.person === person ? answer : { trouble: SOMEONE_ELSE };
    }
    outage = await wordsOfOutage(response);
    // A shop's wi-fi may answer with a page of its own.
    if (response.ok || isOutage(response) || [408, 429].includes(response.status)) return { trouble: NO_CONNECTION };
    return { error: `The server had a problem (error ${response.status}).`, isFault: true };
  } catch {
    return { trouble: NO_CONNECTION };
  }
}

export async function post(person, { id, madeAt, days, fields }) {
  const send = () => {
    const age = Date.now() - madeAt;
    const body = new URLSearchParams({ ...fields, id, person, ...(age > LATE_MS && { age: age / 1000 }) });
    return ask(person, `/shopping/change/?${days}`, { method: "POST", body });
  };
  const answer = token && (await send());
  if (answer && !answer.isTokenStale) return answer;
  const session = await ask(person, "/offline/session/");
  if (!session.token) return { trouble: session.trouble ?? NO_CONNECTION };
  token = session.token;
  return send();
}

export function fetchList(person, days) {
  return ask(person, `/shopping/?${days}`);
}

/** `at` is a time when the list was so. One from the future was kept before the clock was put back. */
export function keepList(record, days, html, at) {
  const kept = record.lists[days];
  if (kept && kept.at > at && kept.at <= Date.now()) return;
  const others = Object.entries(record.lists).filter(([each]) => each !== days);
  record.lists = Object.fromEntries([...others, [days, { html, at }]].slice(-LISTS_KEPT));
}

/** The change leaves the queue in the same step as the list that holds it arrives. */
function settle(record, change, answer, isHeard) {
  const found = record.waiting.find(({ id }) => id === change.id);
  if (!found || (answer.isFault && (found.faults = (found.faults ?? 0) + 1) < TRIES_OF_A_FAULT)) return;
  record.waiting = record.waiting.filter((each) => each !== found);
  if (answer.html) keepList(record, change.days, answer.html, Date.now());
  for (const { fields } of record.waiting) if (answer.key && fields.key === `new:${change.id}`) fields.key = answer.key;
  if (isHeard || !(answer.error || answer.caution)) return;
  record.notes.push(answer.error ? `${inWords(change)} was not saved. ${answer.error}` : `${change.label}: ${answer.caution}`);
  record.hasNewNotes = true;
}

async function sendAll(person, hear) {
  for (;;) {
    const [change] = (await recall(person)).waiting;
    if (!change) return null;
    const answer = await post(person, change);
    if (answer.trouble) return answer.trouble;
    const isHeard = !answer.isFault && Date.now() - change.madeAt < LATE_MS && hear?.(change, answer);
    await update(person, (record) => settle(record, change, answer, isHeard));
  }
}

let hearer;

/** `hear(change, answer)` gets the answers that come at once, and says whether it has told the person. */
export const onPromptAnswer = (hear) => (hearer = hear);

/** Resolves to the trouble that stopped it, or to null once nothing waits. */
export function sendWaiting(person) {
  // A round that is just ending may have missed the newest change.
  if (sending) return sending.then((trouble) => trouble ?? sendWaiting(person));
  return (sending = sendAll(person, hearer).finally(() => (sending = null)));
}

/** Where the browser can, its worker sends what waits once there is a connection, with no page open. */
export function sendInBackground() {
  navigator.serviceWorker?.ready.then((registration) => registration.sync?.register(SYNC_TAG)).catch(() => {});
}
