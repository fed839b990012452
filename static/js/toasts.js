// Short messages, and words for screen readers only.

import { followBar, placeToasts } from "./toast-place.js";

const SHOWN_MS = 6000;
const MS_PER_LETTER = 60; // a long message stays until it can have been read
const LOOK_AGAIN_MS = 2000;
const toasts = document.getElementById("toasts");
const lastToast = document.getElementById("last-toast");
// After a tap, a touch screen goes on hovering there.
const IN_USE = matchMedia("(hover: hover)").matches ? ":hover, :focus-within" : ":focus-within";

let putAway = null;

/** Whether it has a button that the page's own Undo does not stand in for. */
function hasOwnAction(element) {
  const [form, undo] = [element.querySelector("form"), document.getElementById("undo")];
  if (form) return !form.action.endsWith(`/undo/${undo?.dataset.change}/`);
  return !undo && Boolean(element.querySelector("button:not([data-close-toast])"));
}

function keepForLater(element) {
  putAway = element;
  lastToast.hidden = !element;
}

function fade(element) {
  if (!element.isConnected) return;
  if (document.hidden || element.matches(IN_USE)) return setTimeout(fade, LOOK_AGAIN_MS, element);
  if (hasOwnAction(element)) {
    if (!lastToast?.parentElement.offsetParent) return; // nowhere to keep it
    keepForLater(element);
  }
  element.remove();
}

/** Close a toast after a while, unless it tells of an error or of work under way. */
function fadeLater(element) {
  if (element.matches(".error, :has(progress)")) return;
  setTimeout(fade, Math.max(SHOWN_MS, MS_PER_LETTER * element.firstElementChild.textContent.length), element);
}

/** For a page that has just put something else where a message may stand. */
export const placeAgain = () => placeToasts(toasts);

function welcome(elements) {
  for (const element of elements) {
    if (putAway && hasOwnAction(element)) keepForLater(null);
    fadeLater(element);
  }
  placeAgain();
}

// Toasts come with the page, from `toast`, and in htmx's answers.
welcome(toasts.children);
new MutationObserver((changes) => {
  welcome(changes.flatMap(({ addedNodes }) => [...addedNodes]).filter((node) => node.matches?.(".toast")));
}).observe(toasts, { childList: true });
addEventListener("resize", placeAgain);
addEventListener("scroll", () => followBar(toasts));
// Not on a press, or a message could move under the pointer before the click.
document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible:not(#toasts *)") && placeAgain());
lastToast?.addEventListener("click", () => {
  toasts.append(putAway);
  putAway.querySelector("button").focus();
});

/**
 * Show `text` in place of the last such message. `action` is `{label, run}`; `tone` is "warning" or "error".
 * One that is `working` has a progress bar, and stays until it is replaced or removed.
 */
export function toast(text, { tone, action, working } = {}) {
  const element = document.getElementById("toast-template").content.firstElementChild.cloneNode(true);
  element.firstElementChild.textContent = text;
  if (tone) element.classList.add(tone);
  if (action) {
    const button = document.createElement("button");
    button.className = "button small";
    button.textContent = action.label;
    button.addEventListener("click", () => {
      element.remove();
      action.run();
    });
    element.firstElementChild.after(button);
  }
  // News of a later success must not hide that something failed and can be tried again.
  element.dataset.kind = tone === "error" && action ? "failure" : "news";
  toasts.querySelector(`[data-kind="${element.dataset.kind}"]`)?.remove();
  toasts.append(element);
  if (working) element.firstElementChild.append(Object.assign(document.createElement("progress"), { ariaLabel: text }));
  return element;
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
