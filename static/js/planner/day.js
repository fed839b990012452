// Changing the day: send, draw the answer, keep the focus, say what happened, and remember how to undo it.

import { announce, toast } from "../toasts.js";
import { clearPreview } from "./preview.js";
import { ask, inTurn, newKey } from "./server.js";
import { watchList } from "./shown.js";

const byId = (id) => document.getElementById(id);
const planner = byId("planner");
const view = { meal: byId("meals").dataset.chosen };
const undoable = [];

export const chosenMeal = () => view.meal;

const watchSuggestions = () => watchList(planner.querySelector("[data-token]"));

/** Where the focus should go, best first, if the element that has it is about to be replaced. */
function focusCandidates(element) {
  const entry = element.closest("[data-entry]");
  if (entry) return [element.id, `menu-${entry.dataset.entry}`, `choose-${entry.dataset.meal}`];
  const firstNew = element.id === "longer" && `suggestion-${planner.querySelectorAll(".suggestion").length + 1}`;
  return [firstNew, element.id, "suggestions-heading"];
}

function draw(html) {
  clearPreview();
  const focused = document.activeElement;
  const candidates = focusCandidates(focused);
  const scrolled = planner.querySelector(".suggestions .side-body")?.scrollTop;
  const sameMeal = byId("meals").dataset.chosen === view.meal;
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  for (const part of [...fresh.children]) {
    // The same suggestions again are no new list: they keep their tokens, and count as shown once.
    if (part.id === "suggestions" && part.textContent === byId(part.id).textContent) continue;
    byId(part.id).replaceWith(part);
    if (part.id === "suggestions") watchSuggestions();
  }
  if (sameMeal) planner.querySelector(".suggestions .side-body")?.scrollTo(0, scrolled);
  if (!focused.isConnected) candidates.map(byId).find(Boolean)?.focus({ preventScroll: !focused.closest(".entry") });
}

function fail(error, consequence, retry) {
  const action = error.needsReload ? { label: "Reload", run: () => location.reload() } : { label: "Try again", run: retry };
  toast(`${error.message} ${consequence}`, { tone: "error", action });
}

function remember(undo) {
  if (undo) undoable.push(undo);
  byId("undo").setAttribute("aria-disabled", undoable.length === 0);
}

/** Resolves to whether the server answered. */
async function post(fields, { isUndo = false, retry }) {
  let answer;
  try {
    answer = await ask(view, fields);
  } catch (error) {
    fail(error, "Your change may not be saved.", retry);
    return false;
  }
  draw(answer.html);
  if (answer.error) {
    toast(answer.error, { tone: "error" });
    return true;
  }
  if (fields.action !== "resize") byId(`entry-${answer.entry}`)?.classList.add("is-new");
  if (!isUndo) remember(answer.undo);
  toast([answer.message, ...answer.warnings].join(" "), {
    tone: answer.warnings.length ? "warning" : undefined,
    action: isUndo ? undefined : { label: "Undo", run: undo },
  });
  announce(byId("standing")?.textContent ?? "");
  return true;
}

/** Make a change, unless `item` is already waiting for one. */
export async function change(item, fields, key = newKey()) {
  if (item?.ariaBusy === "true") return;
  item?.setAttribute("aria-busy", "true");
  await inTurn(() => post({ ...fields, key }, { retry: () => change(item, fields, key) }));
  item?.removeAttribute("aria-busy");
}

/** For steps that build on each other: `fieldsNow` reads the page once the earlier ones are drawn. */
export function changeInTurn(fieldsNow) {
  return inTurn(() => {
    const fields = fieldsNow();
    return fields && post(fields, { retry: () => change(null, fields) });
  });
}

export function undo() {
  return inTurn(async () => {
    if (!undoable.length) return announce("There is nothing to undo.");
    if (await post(undoable.at(-1), { isUndo: true, retry: undo })) undoable.pop();
    remember(null);
  });
}

/** Fetch the day again, with another meal or more suggestions if `changes` says so. */
export function refresh(changes = {}, { quietly = false } = {}) {
  if (changes.meal && changes.meal !== view.meal) delete view.k;
  Object.assign(view, changes);
  for (const name of planner.querySelectorAll("[data-chosen-meal]")) name.textContent = view.meal;
  if (changes.meal) history.replaceState(null, "", `?meal=${view.meal}`);
  return inTurn(async () => {
    try {
      const answer = await ask(view);
      // "Today" has moved on while the page stood open.
      if (answer.date !== planner.dataset.date) return location.replace(location.pathname);
      draw(answer.html);
    } catch (error) {
      if (!quietly) fail(error, "The page may be out of date.", () => refresh());
    }
  });
}

watchSuggestions();
