// The wait for the solver: "2 ahead of you", and then what is being planned.

import { toast } from "./toasts.js";

const FIRST_LOOK_MS = 400;
const LOOK_EVERY_MS = 1000;
const ACTIONS = new Set(["autoplan", "another", "swap", "mend"]);

/** Whether this action may have to wait in the solver's line, so that a long silence is no fault. */
export const solves = (action) => ACTIONS.has(action);

/** Show `words` with a progress bar, or the place in line while there is one. Call the result to end it. */
export function showSolving(words = "Planning…") {
  const shown = toast(words, { working: true });
  const text = shown.firstElementChild.firstChild;
  const { waitUrl } = document.querySelector("[data-wait-url]").dataset;

  async function look() {
    if (!shown.isConnected) return;
    const answer = await fetch(waitUrl, { headers: { Accept: "application/json" } })
      .then((response) => response.json())
      .catch(() => ({}));
    const now = answer.ahead ? `Waiting to plan: ${answer.ahead} ahead of you` : words;
    if (text.data !== now) text.data = shown.querySelector("progress").ariaLabel = now;
    setTimeout(look, LOOK_EVERY_MS);
  }

  setTimeout(look, FIRST_LOOK_MS);
  return () => shown.remove();
}
