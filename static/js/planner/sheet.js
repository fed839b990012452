// On a phone, the page's own suggestions and search rise over the day as a sheet, under the day's meters.
//
// It is no <dialog>: a modal one would shut out the dock, the messages with their Undo, and the announcer.

import { placeAgain } from "../toasts.js";
import { chosenMeal, refresh } from "./day.js";

const byId = (id) => document.getElementById(id);
const [sheet, backdrop] = ["sheet", "sheet-backdrop"].map(byId);
const phone = matchMedia("(max-width: 50rem)");
const standIn = document.createElement("div");

let openerId = null;

export const isPhone = () => phone.matches;
const isOpen = () => sheet.hasAttribute("role");

/** Move the meters into `holder`. The day keeps their room, so that it does not jump. */
export function lendMeters(holder) {
  const summary = byId("summary");
  standIn.style.height = `${summary.offsetHeight}px`;
  summary.replaceWith(standIn);
  holder.querySelector("[data-for-meters]").append(summary);
}

export function returnMeters() {
  if (standIn.isConnected) standIn.replaceWith(byId("summary"));
}

function setOpen(open) {
  const role = { role: "dialog", "aria-labelledby": "sheet-heading" };
  for (const [name, value] of Object.entries(role)) open ? sheet.setAttribute(name, value) : sheet.removeAttribute(name);
  for (const behind of document.querySelectorAll(".skip-link, .banner, .top-bar, .day")) behind.inert = open;
  backdrop.hidden = !open;
  document.documentElement.classList.toggle("has-sheet", open);
  placeAgain();
}

function showSide(wanted) {
  const side = byId("suggestions").hidden ? "browse" : wanted;
  sheet.dataset.showing = side;
  for (const button of sheet.querySelectorAll("[data-side]")) button.ariaPressed = button.dataset.side === side;
  history.replaceState({ side, openerId }, "");
  byId(side === "browse" ? "search" : "sheet-heading").focus({ preventScroll: true });
}

function show(side) {
  lendMeters(sheet);
  setOpen(true);
  showSide(side);
}

function hide() {
  setOpen(false);
  returnMeters();
  byId(openerId)?.focus({ preventScroll: true });
}

/** `side` is "suggestions" or "browse". Resolves once the suggestions are that meal's. */
export async function openSheet(opener, side, meal = chosenMeal()) {
  const isDrawn = () => byId("meals").dataset.chosen === meal;
  // Another meal's list must be neither tapped nor counted as shown meanwhile.
  const fetched = isDrawn() && meal === chosenMeal() ? null : refresh({ meal });
  sheet.classList.toggle("is-waiting", Boolean(fetched));
  openerId = opener.id;
  history.pushState(null, "");
  show(side);
  await fetched;
  if (meal !== chosenMeal()) return;
  if (!isDrawn()) closeSheet();
  sheet.classList.remove("is-waiting");
}

export function closeSheet() {
  if (!isOpen()) return;
  hide();
  history.back();
}

/** Back closes the sheet, and coming back from a recipe finds it open. */
function followHistory() {
  const side = isPhone() && history.state?.side;
  if (side && !isOpen()) {
    ({ openerId } = history.state);
    show(side);
  } else if (!side && isOpen()) hide();
}

sheet.addEventListener("click", ({ target }) => {
  if (target.dataset.side) showSide(target.dataset.side);
  else if (target.closest("#close-sheet")) closeSheet();
});
backdrop.addEventListener("click", closeSheet);
// In the capture phase, to see a drag before this same key ends it.
addEventListener("keydown", ({ key, target }) => key === "Escape" && !target.value && !document.querySelector(".is-dragging") && closeSheet(), true);
phone.addEventListener("change", closeSheet);
addEventListener("popstate", followHistory);
followHistory();
