// The review queue: the preview of an answer, and catching up with a recompute without losing what is typed.

const previewOf = (form) => form.querySelector(".import-preview");

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches("[data-answer]")) return;
  const preview = previewOf(target.form);
  preview.dataset.state = "outdated";
  preview.dispatchEvent(new Event("answered"));
});

// Enter in the search must not save the food that was chosen before it.
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("[data-answer] [type=search]")) event.preventDefault();
});

// An answer that changes other lines is sent only once they have been shown.
document.addEventListener("submit", (event) => {
  const preview = event.target.matches("[data-answer]") && previewOf(event.target);
  if (!preview || preview.dataset.state === "shown") return;
  event.preventDefault();
  preview.dataset.state = "awaited";
  preview.dispatchEvent(new Event("answered"));
});

document.addEventListener("htmx:afterSwap", ({ target: preview, detail }) => {
  if (!preview.matches(".import-preview")) return;
  const [form, sent] = [preview.closest("form"), detail.requestConfig.formData];
  const now = new FormData(form);
  if (["food", "piece_grams"].some((name) => now.get(name) !== sent.get(name))) return; // another is on its way
  const isAwaited = preview.dataset.state === "awaited";
  preview.dataset.state = "shown";
  if (isAwaited && !preview.querySelector("[data-changes-others]")) form.requestSubmit();
});

// A job that ends asks for a reload.
document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (!event.target.closest("#queue-job") || !event.detail.xhr.getResponseHeader("HX-Refresh")) return;
  event.preventDefault();
  catchUp();
});

async function catchUp() {
  const response = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!fresh.getElementById("queue")) return;
  swap("queue-count", fresh);
  swap("queue-job", fresh);
  if (document.querySelector("#queue details[open]")) dropSettled(fresh);
  else swap("queue", fresh);
}

function swap(id, fresh) {
  const [shown, next] = [document.getElementById(id), fresh.getElementById(id)];
  if (!next) return shown?.remove();
  shown?.replaceWith(next);
  window.htmx.process(next);
}

/** Rows that are being answered stay as they are. */
function dropSettled(fresh) {
  const open = new Set([...fresh.querySelectorAll("[data-question]")].map((row) => row.dataset.question));
  for (const row of document.querySelectorAll("[data-question]:not(:has(details[open]))")) {
    if (!open.has(row.dataset.question)) row.remove();
  }
}
