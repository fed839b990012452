// The diet forms: adding and removing rules, and the shortcuts that fill in other fields.

import { editExclusions } from "./exclusions.js";
import { toast } from "./toasts.js";
import { guardUnsavedChanges } from "./unsaved.js";

const KJ_PER_KCAL = 4.184;
const all = (selector) => [...document.querySelectorAll(selector)];

function editRules(rules) {
  const add = document.getElementById("add-rule");
  const total = add.form.elements["rules-TOTAL_FORMS"];
  add.addEventListener("click", () => {
    rules.insertAdjacentHTML("beforeend", document.getElementById("new-rule").innerHTML.replaceAll("__prefix__", total.value++));
    rules.lastElementChild.querySelector("select").focus();
  });
  rules.addEventListener("click", ({ target }) => {
    const rule = target.closest("[data-remove-rule]")?.closest(".rule");
    if (!rule) return;
    const setRemoved = (removed) => {
      rule.hidden = removed;
      add.form.dispatchEvent(new Event("unsaved"));
      rule.querySelector("[name$=DELETE]").value = removed ? "on" : "";
      (removed ? add : rule.querySelector("select")).focus();
    };
    setRemoved(true);
    toast("The rule goes when you save.", { action: { label: "Undo", run: () => setRemoved(false) } });
  });
}

function offerCookingLevels(levels) {
  const limits = all("[name^=max_]");
  const show = () => levels.forEach((level) => (level.checked = level.value === limits.map((limit) => limit.value).join()));
  for (const level of levels) {
    level.addEventListener("change", () => level.value.split(",").forEach((value, place) => (limits[place].value = value)));
  }
  for (const limit of limits) limit.addEventListener("input", show);
  show();
}

function followEnergyUnit(energy) {
  const units = energy.form.elements.energy_unit;
  energy.placeholder = units.value;
  for (const unit of units) {
    unit.addEventListener("change", () => {
      energy.placeholder = unit.value;
      if (energy.value) energy.value = Math.round(energy.value * (unit.value === "kJ" ? KJ_PER_KCAL : 1 / KJ_PER_KCAL));
    });
  }
}

all("#rules").forEach(editRules);
all("[name=energy]").forEach(followEnergyUnit);
all("#exclusions").forEach(editExclusions);
all("form:has(#exclusions)").forEach((form) => guardUnsavedChanges(form, ["exclude"]));
offerCookingLevels(all("[name=level]"));

// The Back button can bring a page back as it was left, with a diet that has since changed.
window.addEventListener("pageshow", ({ persisted }) => persisted && document.querySelector("[name=base]") && location.reload());
