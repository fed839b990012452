// Drawing the day again after a change, without losing the focus or the place in the suggestions.

import { enableChanges, fail, replacePart } from "./changes.js";
import { clearPreview } from "./preview.js";
import { ask, inTurn } from "./server.js";
import { watchList } from "./shown.js";

const byId = (id) => document.getElementById(id);
const planner = byId("planner");
const view = { meal: byId("meals").dataset.chosen };

export const chosenMeal = () => view.meal;

const watchSuggestions = () => watchList(planner.querySelector("[data-token]"));

/** Where the focus should go, best first, if the element that has it is about to be replaced. */
function focusCandidates(element) {
  const entry = element.closest("[data-entry]");
  if (entry) return [element.id, `menu-${entry.dataset.entry}`, `choose-${entry.dataset.meal}`];
  const meal = element.closest(".meal");
  if (meal) return [element.id, `choose-${meal.dataset.drop}`];
  if (element.id === "mend" || element.id === "fill-rest") return [element.id, "fill-day"];
  const firstNew = element.id === "longer" && `suggestion-${planner.querySelectorAll(".suggestion").length + 1}`;
  return [firstNew, element.id, element.closest("[role=dialog]") && "sheet-heading", "suggestions-heading"];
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
    replacePart(part);
    if (part.id === "suggestions") watchSuggestions();
  }
  if (sameMeal) planner.querySelector(".suggestions .side-body")?.scrollTo(0, scrolled);
  if (!focused.isConnected) candidates.map(byId).find(Boolean)?.focus({ preventScroll: !focused.closest(".entry") });
}

export const { change, changeInTurn } = enableChanges(planner, view, draw);

/** Fetch the day again, with another meal or more suggestions if `changes` says so. */
export function refresh(changes = {}, { quietly = false } = {}) {
  if (changes.meal && changes.meal !== view.meal) delete view.k;
  Object.assign(view, changes);
  for (const name of planner.querySelectorAll("[data-chosen-meal]")) name.textContent = view.meal;
  for (const field of planner.querySelectorAll("[data-for-chosen-meal]")) field.value = view.meal;
  if (changes.meal) history.replaceState(history.state, "", `?meal=${view.meal}`);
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
