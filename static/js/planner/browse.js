// The tree loads a branch when it is opened, and a long list a page at a time.

import { announce } from "../toasts.js";

const browse = document.getElementById("browse");

async function loadBranch(details) {
  const body = details.lastElementChild;
  const isLoaded = body.firstElementChild && !("changing" in details.dataset);
  if (!details.open || isLoaded || details.ariaBusy) return;
  details.ariaBusy = "true";
  await htmx.ajax("GET", details.dataset.load, { source: details, target: body }).catch(() => {});
  details.ariaBusy = null;
  // After a failure, opening it again tries again.
  if (!body.firstElementChild) details.open = false;
}

async function loadMore(button) {
  const row = button.parentElement;
  const lastShown = row.previousElementSibling;
  if (row.ariaBusy) return;
  row.ariaBusy = "true";
  await htmx.ajax("GET", button.dataset.more, { source: button, target: row, swap: "outerHTML" }).catch(() => {});
  row.ariaBusy = null;
  lastShown?.nextElementSibling?.querySelector("a")?.focus();
}

browse.addEventListener("toggle", ({ target }) => target.dataset.load && loadBranch(target), true);
browse.addEventListener("click", ({ target }) => target.dataset.more && loadMore(target));
browse.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "found") announce(target.querySelector("[data-count]")?.textContent ?? "");
});
