// The planner's controls: dragging, and its equivalents by button and by key.

import { enableDragging } from "../drag.js";
import { announce } from "../toasts.js";
import "./browse.js";
import { change, changeInTurn, chosenMeal, refresh } from "./day.js";
import { chooseFood, typeAmount } from "./dialogs.js";
import { clearPreview, preview } from "./preview.js";
import { closeSheet, isPhone, openSheet } from "./sheet.js";

const MEALS = ["breakfast", "lunch", "dinner", "snack"];
const OUT = "out";
const byId = (id) => document.getElementById(id);
const planner = byId("planner");

let dragging = false;

/** The fields that name an entry, or a dish that could become one. */
function fieldsOf(item) {
  const { entry, fields } = item.dataset;
  return entry ? { entry } : { ...JSON.parse(fields), meal: chosenMeal() };
}

/** Put `item` in a meal, or take it out of the day. */
function place(item, where) {
  const from = item.dataset.meal;
  if (where === from || (where === OUT && !from)) return;
  const action = where === OUT ? { action: "remove" } : { action: from ? "move" : "add", meal: where };
  closeSheet();
  change(item, { ...fieldsOf(item), ...action });
}

function describeDrop(item, where) {
  const from = item.dataset.meal;
  if (from && where === OUT) {
    preview(item, null);
    return { text: `Take out of ${from}`, tone: "danger" };
  }
  const overMeal = MEALS.includes(where);
  const problems = preview(item, overMeal ? where : (from ?? chosenMeal()));
  if (problems.length) return { text: problems.join(" · "), tone: "danger" };
  if (!overMeal || where === from) return { text: from ? "Drag to another meal, or out" : "Drag into a meal" };
  return { text: `${from ? "Move" : "Add"} to ${where}`, tone: "good" };
}

enableDragging(planner, {
  sources: "[data-drag]:not(dialog *)",
  targets: "[data-drop]",
  label: (item) => item.dataset.title,
  onStart: () => (dragging = true),
  onOver: (item, target) => describeDrop(item, target?.dataset.drop),
  onDrop: (item, target) => place(item, target.dataset.drop),
  onEnd() {
    dragging = false;
    clearPreview();
  },
});

function act(button) {
  const item = button.closest("[data-drag], [data-fields]");
  const fieldsFor = ({ name, value, dataset }) => ({ ...fieldsOf(item), action: dataset.action, ...(name && { [name]: value }) });
  if (button.dataset.action === "resize") {
    return changeInTurn(() => byId(button.id)?.value && fieldsFor(byId(button.id)));
  }
  button.closest("dialog")?.close();
  if (button.dataset.action === "add") closeSheet();
  change(item, fieldsFor(button));
}

async function choose(button) {
  const meal = button.dataset.choose;
  const goesThere = "goThere" in button.dataset;
  if (goesThere && isPhone()) return openSheet(button, "suggestions", meal);
  await refresh({ meal });
  if (goesThere) goTo(byId("suggestions-heading") ?? byId("search"));
  else announce(`${planner.querySelectorAll("[data-token] > li").length} suggestions for ${chosenMeal()}.`);
}

function goTo(there) {
  there.focus({ preventScroll: true });
  const side = there.closest(".side");
  if (getComputedStyle(side).position !== "sticky") side.scrollIntoView();
  there.scrollIntoView({ block: "nearest" });
}

byId("to-suggestions")?.addEventListener("click", (event) => {
  event.preventDefault();
  goTo(byId("suggestion-1") ?? byId("suggestions-heading") ?? byId("search"));
});

planner.addEventListener("click", (event) => {
  // By the second half of a double click, another dish may have moved under the pointer.
  const isRepeat = event.detail > 1;
  if (isRepeat && event.target.closest("a.item-title")) event.preventDefault();
  const button = event.target.closest("button");
  if (!button || (isRepeat && button.dataset.action !== "resize")) return;
  const { dataset } = button;
  if (dataset.action) act(button);
  else if (dataset.choose) choose(button);
  else if (button.id === "bar-search") openSheet(button, "browse");
  else if (dataset.addFood) chooseFood(dataset.addFood);
  else if (dataset.servings) typeAmount(button.closest("[data-entry]"), dataset);
  else if (dataset.longer) refresh({ k: dataset.longer });
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target.closest("input, dialog") || event.altKey || event.ctrlKey || event.metaKey || dragging) return;
  const item = target.closest("[data-drag]");
  const where = key === "Delete" || key === "Backspace" ? OUT : MEALS[Number(key) - 1];
  if (!item || !(where || (key === "Enter" && event.repeat))) return;
  event.preventDefault();
  if (!event.repeat) place(item, where);
});

/** Preview the dish that `element` belongs to, or else the one that has the keyboard's focus. */
function previewAt(element) {
  if (dragging) return null;
  const item = element?.closest("[data-fields]") ?? planner.querySelector("[data-fields]:has(:focus-visible)");
  return item ? preview(item, chosenMeal()) : clearPreview();
}

planner.addEventListener("focusin", ({ target }) => {
  if (!target.matches(":focus-visible")) return;
  const problems = previewAt(target);
  if (problems?.length) announce(`Does not fit. ${problems.join(". ")}.`);
});
planner.addEventListener("focusout", () => dragging || clearPreview());
// Only a pointer that moves: one resting where a new dish is drawn has not asked about it.
let pointedAt = null;
document.addEventListener("pointermove", ({ target, pointerType }) => {
  const item = target.closest?.("[data-fields]") ?? null;
  if (pointerType !== "touch" && item !== pointedAt) previewAt((pointedAt = item));
});

// Ratings, the diet or the plan may have changed in another tab meanwhile.
document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !document.querySelector("dialog[open]")) refresh({}, { quietly: true });
});
