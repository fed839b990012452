// Every page's part in working offline: it keeps the worker's copies up to date, and sends what has waited.

import { toast } from "../toasts.js";
import { clearOthers, watchForLeaving } from "./leaving.js";
import { recall } from "./memory.js";
import { NO_CONNECTION, sendInBackground, sendWaiting } from "./outbox.js";
import { storedAt } from "./stored.js";

const QUIET_MS = 2000;
const { person } = document.body.dataset;
const isList = Boolean(document.getElementById("shopping"));
let due = null;

function refreshCopies() {
  clearTimeout(due);
  due = null;
  navigator.serviceWorker?.controller?.postMessage("refresh");
}

/** The list's own page does this by itself, and shows the notes. */
async function sendFromElsewhere() {
  const before = (await recall(person)).notes.length;
  if ((await sendWaiting(person)) === NO_CONNECTION) sendInBackground();
  if ((await recall(person)).notes.length <= before) return;
  const action = { label: "See the list", run: () => location.assign("/shopping/") };
  toast("Not all of your changes to the shopping list went as you made them.", { tone: "warning", action });
}

async function catchUp() {
  if (!isList) await sendFromElsewhere();
  refreshCopies();
}

if (person !== undefined && !storedAt) clearOthers(person);

if (person) {
  watchForLeaving(person);
  // It fails where the browser refuses workers, which the list's page says.
  if (!storedAt) navigator.serviceWorker?.register("/service-worker.js", { type: "module", updateViaCache: "none" }).catch(() => {});
  catchUp();
  addEventListener("online", catchUp);
  navigator.serviceWorker?.addEventListener("controllerchange", refreshCopies);
  document.addEventListener("visibilitychange", () => (document.hidden ? due && refreshCopies() : catchUp()));
  // A page that changes the plan without a page load raises this.
  addEventListener("plan-changed", () => {
    clearTimeout(due);
    due = setTimeout(refreshCopies, QUIET_MS);
  });
}
