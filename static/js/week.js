// The week page: dragging between days, and the dialogs that do the same by button and by key.

import { enableDragging } from "./drag.js";
import { closeMenuOf, enableChanges, replacePart } from "./planner/changes.js";
import { ask, inTurn } from "./planner/server.js";

const byId = (id) => document.getElementById(id);
const week = byId("week");

function draw(html) {
  const focused = document.activeElement;
  const slot = focused.closest(".slot");
  const inSlot = slot && `add-${slot.dataset.day}-${slot.dataset.meal}`;
  const inTools = focused.closest("#week-tools") && "try-another";
  const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  for (const part of [...fresh.children]) replacePart(part);
  if (focused.isConnected) return;
  [focused.id, inSlot, inTools, "week-heading"].map(byId).find(Boolean).focus({ preventScroll: true });
}

const { change } = enableChanges(week, {}, draw);

/** Where a drop would put `item`. The dock names only a day, so there a dish keeps its meal. */
function placeOf(item, target) {
  const from = item.closest(".slot")?.dataset;
  const { day, name, meal = from?.meal ?? "dinner" } = target.dataset;
  return from?.day === day && from.meal === meal ? null : { day, meal, name };
}

enableDragging(week, {
  sources: "[data-drag]:not(dialog *)",
  targets: "[data-drop]",
  label: (item) => item.dataset.title,
  onOver(item, target) {
    const place = target && placeOf(item, target);
    if (!place) return { text: "Drag to a day and a meal" };
    if (item.dataset.warning) return { text: item.dataset.warning, tone: "danger" };
    return { text: `${item.dataset.entry ? "Move" : "Add"} to ${place.name}’s ${place.meal}`, tone: "good" };
  },
  onDrop(item, target) {
    const { day, meal } = placeOf(item, target) ?? {};
    const { entry, fields } = item.dataset;
    if (day) change(item, { ...(entry ? { action: "move", entry } : { action: "add", ...JSON.parse(fields) }), day, meal });
  },
});

// Pointing at a dish shows the other meals of its pot.
function showPot({ target }) {
  const pot = target.closest(".dish")?.dataset.pot;
  const same = pot ? [...week.querySelectorAll(`.dish[data-pot="${pot}"]`)] : [];
  for (const dish of week.querySelectorAll(".dish")) dish.classList.toggle("same-pot", same.length > 1 && same.includes(dish));
}
for (const type of ["mouseover", "focusin"]) week.addEventListener(type, showPot);

/** What the open dialog was given, to be sent with whatever its form adds. */
let given = {};

function open(id, heading, fields) {
  const dialog = byId(id);
  const form = dialog.querySelector("form");
  given = fields;
  dialog.querySelector("h2").textContent = heading;
  form?.reset();
  for (const control of form?.elements ?? []) {
    const value = fields[control.name];
    if (control.dataset.needs) control.hidden = control.disabled = !fields[control.dataset.needs];
    else if (control.type === "checkbox") control.checked = control.value === value;
    else if (value && control.matches("input, select")) control.value = value;
  }
  dialog.showModal();
}

function pick(slot) {
  const { day, meal, name } = slot.dataset;
  byId("pick-search").value = "";
  byId("barcode-form").action = byId("barcode-form").action.replace(/\d{4}-\d\d-\d\d(?!.*\d)/, day);
  byId("found").replaceChildren();
  byId("at-hand").replaceChildren(
    ...[...week.querySelectorAll("[data-shelf]")].flatMap((shelf) => [
      Object.assign(document.createElement("h3"), { className: "eyebrow", textContent: shelf.dataset.shelf }),
      shelf.firstElementChild.cloneNode(true),
    ]),
  );
  open("pick-dialog", `Add to ${name}’s ${meal}`, { day, meal });
}

function add(button) {
  const item = button.closest("[data-fields]");
  const fields = { action: "add", ...JSON.parse(item.dataset.fields), ...(button.name && { [button.name]: button.value }) };
  const dialog = button.closest("dialog");
  if (!dialog) return open("place-dialog", item.dataset.title, fields);
  dialog.close();
  change(null, { ...fields, ...given });
}

week.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const { ask: dialog, heading, ...fields } = button.dataset;
  if (dialog) {
    closeMenuOf(button);
    open(dialog, heading, fields);
  } else if ("pick" in fields) pick(button.closest(".slot"));
  else if (fields.action === "add") add(button);
  else if (fields.setDay) byId("place-day").value = fields.setDay;
  else if (fields.more) htmx.ajax("GET", fields.more, { source: button, target: button.parentElement, swap: "outerHTML" });
});

week.addEventListener("submit", ({ target: form, submitter }) => {
  if (form.getAttribute("method") !== "dialog") return;
  const answers = new FormData(form, submitter);
  const names = [...form.elements].map(({ name }) => name).filter((name) => name && name !== "action");
  const fields = Object.fromEntries(names.map((name) => [name, answers.getAll(name).join(",")]));
  change(null, { ...given, ...fields, action: answers.get("action") ?? given.action });
});

// The plan may have changed in another tab meanwhile.
document.addEventListener("visibilitychange", () => {
  if (document.hidden || document.querySelector("dialog[open]")) return;
  inTurn(async () => {
    const answer = await ask({}).catch(() => null);
    if (answer) answer.date === week.dataset.date ? draw(answer.html) : location.reload();
  });
});

// Set-up's last button leads here.
if (sessionStorage.getItem("plan-first-week")) {
  sessionStorage.removeItem("plan-first-week");
  byId("fill-week")?.click();
}
