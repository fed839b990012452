// Every page's part in working offline: it keeps the worker's copies up to date, and sends what has waited.

import { toast } from "../toasts.js";
import { clearOthers, watchForLeaving } from "./leaving.js";
import { onChange, recall, update } from "./memory.js";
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

/** Whichever page or worker sent the change, the first page in view tells. The list's page shows the notes itself. */
async function tellOfNewNotes() {
  if (document.hidden || !(await recall(person)).hasNewNotes) return;
  await update(person, (record) => (record.hasNewNotes = false));
  const action = { label: "See the list", run: () => location.assign("/shopping/") };
  if (!isList) toast("Not all of your changes to the shopping list went as you made them.", { tone: "warning", action });
}

let telling = Promise.resolve();
const tellInTurn = () => (telling = telling.then(tellOfNewNotes));

async function catchUp() {
  tellInTurn();
  // The list's page sends by itself.
  if (!isList && (await sendWaiting(person)) === NO_CONNECTION) sendInBackground();
  refreshCopies();
}

if (person !== undefined && !storedAt) clearOthers(person);

if (person) {
  watchForLeaving(person);
  // It fails where the browser refuses workers, which the list's page says.
  if (!storedAt) navigator.serviceWorker?.register("/service-worker.js", { type: "module", updateViaCache: "none" }).catch(() => {});
  onChange(tellInTurn);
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
