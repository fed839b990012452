// A page that was opened from a stored copy says so, and what it cannot do.

import { toast } from "../toasts.js";
import { isReachable } from "./connection.js";

const note = document.getElementById("stored-note");

/** When this copy was made; 0 for a page that has come from the server. */
export const storedAt = Number(document.body.dataset.stored ?? 0);

export function sayStoredAt(at) {
  const date = new Date(at);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? "today" : date.toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short" });
  const textContent = `${day}, ${date.toLocaleTimeString([], { timeStyle: "short" })}`;
  Object.assign(note.querySelector("time"), { dateTime: date.toISOString(), textContent });
  note.hidden = false;
}

export const sayUpToDate = () => (note.hidden = true);

export const sayNeedsConnection = () => toast("That needs a connection. Nothing was changed.", { tone: "warning" });

let checked = null;

// A form that is sent into the void gives the browser's error page, and loses what was typed.
addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || form === checked || form.getAttribute("method") !== "post") return;
  if (!storedAt && navigator.onLine) return;
  event.preventDefault();
  if (!(await isReachable())) return sayNeedsConnection();
  checked = form;
  form.requestSubmit(submitter);
  checked = null;
});

if (storedAt) {
  sayStoredAt(storedAt);
  // These were news when the copy was made.
  document.getElementById("toasts").replaceChildren();
  // What a page loads by itself is an extra, and its failure no news.
  document.addEventListener("htmx:beforeRequest", (event) => {
    if (!event.detail.requestConfig.triggeringEvent) event.preventDefault();
  });
  // Six servings must not stand above the amounts for four.
  for (const failure of ["htmx:sendError", "htmx:responseError"]) {
    document.addEventListener(failure, ({ target }) => target.closest("form")?.reset());
  }
}
