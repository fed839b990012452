// Signing out, or deleting the account, clears what this device holds of the person.

import { toast } from "../toasts.js";
import { after, isReachable } from "./connection.js";
import { forget, forgetListsExcept, recall } from "./memory.js";
import { inWords, sendWaiting } from "./outbox.js";
import { clearShelvesExcept } from "./shelf.js";

const LAST_TRY_MS = 4000;
const NAMED = 6;
const LEAVING = "leaving";

/** A browser that stores nothing throws at the first touch, and has nothing to clear. */
function ifStoring(work) {
  try {
    return work();
  } catch {
    return null;
  }
}

async function clear(person) {
  ifStoring(() => localStorage.clear());
  await Promise.all([forget(person), clearShelvesExcept("")]);
}

function agreesToLose(waiting) {
  const dialog = document.getElementById("unsent-template").content.firstElementChild.cloneNode(true);
  const lines = waiting.slice(0, NAMED).map(inWords);
  if (waiting.length > NAMED) lines.push(`And ${waiting.length - NAMED} more`);
  dialog.querySelector("ul").append(...lines.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "leave");
    });
  });
}

/** Whether the changes that were waiting are saved now, or given up. */
async function mayLeave(person) {
  if (!(await recall(person)).waiting.length) return true;
  const saving = toast("Saving your shopping list…", { working: true });
  await Promise.race([sendWaiting(person), after(LAST_TRY_MS)]);
  saving.remove();
  const { waiting } = await recall(person);
  return !waiting.length || agreesToLose(waiting);
}

async function signOut(form, person) {
  if (!(await mayLeave(person))) return;
  await clear(person);
  if (await isReachable(LAST_TRY_MS)) return form.submit();
  toast("You are still signed in: signing out needs a connection. What was stored on this device is removed.", { tone: "error" });
}

/** `person` is who the server says is signed in: "" for nobody. */
export async function clearOthers(person) {
  const left = ifStoring(() => sessionStorage.getItem(LEAVING));
  ifStoring(() => sessionStorage.removeItem(LEAVING));
  if (left && !person) await clear(left);
  await Promise.all([clearShelvesExcept(person), forgetListsExcept(person)]);
}

export function watchForLeaving(person) {
  document.addEventListener("submit", (event) => {
    const { leaves } = event.target.dataset;
    // The password may be wrong, so only the next page knows whether the account has gone.
    if (leaves) ifStoring(() => sessionStorage.setItem(LEAVING, person));
    if (leaves !== "sign-out") return;
    event.preventDefault();
    signOut(event.target, person);
  });
}
