// The shopping list. A tick shows at once; changes are sent in order, and wait out a lost connection.

import { toast } from "./toasts.js";

const RETRY_MS = 3000;
const REFRESH_MS = 15000;
const TIMEOUT_MS = 15000;

const page = document.getElementById("shopping");
const items = document.getElementById("items");
const form = document.getElementById("add-item");
const unsaved = document.getElementById("unsaved");
const waiting = [];
let changesMade = 0;
let drawn = "";

function draw(html) {
  if (html === drawn) return;
  const focused = items.contains(document.activeElement) && document.activeElement.id;
  const pantryOpen = items.querySelector("#pantry")?.open;
  const hideTicked = items.querySelector("#hide-ticked")?.checked;
  items.innerHTML = drawn = html;
  items.querySelector("#pantry")?.toggleAttribute("open", Boolean(pantryOpen));
  items.querySelector("#hide-ticked")?.toggleAttribute("checked", Boolean(hideTicked));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** The server's answer, or null if it is worth asking again. */
async function ask(url, options = {}) {
  try {
    const headers = { Accept: "application/json", "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
    const response = await fetch(url, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) });
    if (response.status > 500 || response.status === 429) return null;
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    return { error: "That was not saved. Reload the page and try again." };
  } catch {
    return null;
  }
}

async function refresh() {
  if (document.hidden || waiting.length || items.querySelector(".menu[open]")) return;
  const before = changesMade;
  const answer = await ask(page.dataset.list);
  if (answer?.html && changesMade === before) draw(answer.html);
}

async function sendWaiting() {
  while (waiting.length) {
    const answer = await ask(page.dataset.change, { method: "POST", body: new URLSearchParams(waiting[0]) });
    unsaved.hidden = Boolean(answer);
    if (!answer) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    const sent = waiting.shift();
    if (answer.error) {
      toast(answer.error, { tone: "error" });
      if (sent.text) form.elements.text.value ||= sent.text;
      refresh();
      continue;
    }
    // An answer from before the last change would take a newer tick away again.
    if (!waiting.length) draw(answer.html);
    if (answer.message) toast(answer.message, { action: answer.undo && { label: "Undo", run: () => send(answer.undo) } });
  }
  page.removeAttribute("data-saving");
}

function send(fields) {
  changesMade += 1;
  drawn = "";
  page.setAttribute("data-saving", "");
  if (waiting.push(fields) === 1) sendWaiting();
}

const keyOf = (element) => element.closest("[data-key]")?.dataset.key ?? "";

items.addEventListener("change", ({ target }) => {
  if (keyOf(target)) send({ action: "tick", key: keyOf(target), on: target.checked, amount: target.dataset.amount });
});

page.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (!button) return;
  button.closest(".menu")?.removeAttribute("open");
  send({ ...button.dataset, key: keyOf(button) });
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send({ action: "add", text: form.elements.text.value });
  form.elements.text.value = "";
});

window.addEventListener("beforeunload", (event) => {
  if (waiting.length) event.preventDefault();
});

// Housemates tick the same list, and the plan can change in another window.
document.addEventListener("visibilitychange", refresh);
setInterval(refresh, REFRESH_MS);
