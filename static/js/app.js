// Behaviour that every page gets from data attributes, since the security policy forbids inline handlers.

import "./menus.js";
import { toast } from "./toasts.js";

async function copy(selector) {
  const source = document.querySelector(selector);
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent.trim());
    toast("Copied.");
  } catch {
    toast("The browser would not copy this. Select the text and copy it yourself.", { tone: "warning" });
  }
}

const CLICKS = {
  "data-close-toast": (element) => element.closest(".toast").remove(),
  "data-open-dialog": (_, id) => document.getElementById(id).showModal(),
  "data-close-dialog": (element) => element.closest("dialog").close(),
  "data-print": () => window.print(),
  "data-reload": () => location.reload(),
  "data-copy": (_, selector) => copy(selector),
};

document.addEventListener("click", ({ target }) => {
  for (const [attribute, run] of Object.entries(CLICKS)) {
    const element = target.closest(`[${attribute}]`);
    if (element) run(element, element.getAttribute(attribute));
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.closest("[data-submit-on-change]")) target.form?.requestSubmit();
});

// A face is marked as soon as it is tapped. If the rating is then not saved, the saved one is marked again.
document.addEventListener("htmx:afterRequest", ({ target: form, detail }) => {
  if (!form.matches?.("form.rating")) return;
  if (detail.successful) form.dataset.saved = detail.requestConfig.parameters.value ?? "";
  else for (const face of form.elements.value) face.checked = face.value === form.dataset.saved;
});

document.addEventListener("htmx:sendError", ({ target }) => {
  const outcome = target.closest?.("form.rating") ? "Your rating was not saved. " : "";
  toast(`${outcome}The server could not be reached. Check your connection and try again.`, { tone: "error" });
});

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  const explained = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  toast(explained ? xhr.responseText : `That did not work (error ${xhr.status}). Reload the page and try again.`, {
    tone: "error",
  });
});

// A view raises a toast with the header HX-Trigger: {"toast": "Saved."}.
document.addEventListener("toast", ({ detail }) => toast(detail.value));
