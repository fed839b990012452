// What the list's page says about the connection, and about changes that are not saved.

import { outage, SIGNED_OUT } from "../offline/outbox.js";
import { storedPage } from "../offline/shelf.js";

const byId = (id) => document.getElementById(id);
const LOOK_AGAIN_MS = 1000;
const LOOKS = 30;
let isStored = false;

function words(trouble, count, isLasting) {
  const changes = count === 1 ? "1 change is" : `${count} changes are`;
  const where = isLasting ? "on this device" : "on this page: keep it open";
  if (trouble === SIGNED_OUT) return `You are signed out.${count ? ` ${changes} not saved yet, and kept ${where}.` : ""}`;
  const kept = count ? `${changes} kept ${where}.` : `Ticks are kept ${where}.`;
  if (outage) return `${outage} ${kept}`;
  return `No connection. ${kept}${isStored || !isLasting ? "" : " Keep this page open: it cannot be loaded again until you are back."}`;
}

/** A screen reader speaks whatever is written again. */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function showStatus({ trouble, waiting, notes, isLasting }) {
  byId("shopping").toggleAttribute("data-trouble", Boolean(trouble));
  byId("unsaved").hidden = !trouble;
  byId("what-works").hidden = trouble === SIGNED_OUT;
  byId("sign-in-again").hidden = trouble !== SIGNED_OUT;
  write(byId("unsaved-words"), trouble ? words(trouble, waiting.length, isLasting) : "");
  const list = byId("late-notes").querySelector("ul");
  byId("late-notes").hidden = !notes.length;
  if (list.textContent === notes.join("")) return;
  list.replaceChildren(...notes.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
}

/** It promises that the list opens without a connection only once it has seen the copy. */
export async function showWhatWorks(looks = LOOKS) {
  isStored = Boolean(navigator.serviceWorker?.controller && (await storedPage(location.href).catch(() => null)));
  const state = isStored ? "stored" : !isSecureContext ? "plain" : looks && navigator.serviceWorker ? "storing" : "refused";
  for (const text of byId("what-works").children) text.hidden = text.dataset.when !== state;
  if (state === "storing") setTimeout(showWhatWorks, LOOK_AGAIN_MS, looks - 1);
}
