// Short messages at the foot of the page, and words for screen readers only.

const SHOWN_MS = 6000;
const toasts = document.getElementById("toasts");

/** Close a toast after a while, unless it needs an answer or is being read. */
export function fadeLater(element) {
  if (element.matches(".error, :has(form)")) return;
  setTimeout(() => (element.matches(":hover, :focus-within") ? fadeLater(element) : element.remove()), SHOWN_MS);
}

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
  else fadeLater(element);
  return element;
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
