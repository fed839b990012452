// Onboarding: the browser's time zone, and a count of the recipes rated so far.

import { guardUnsavedChanges } from "./unsaved.js";

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

for (const field of zone ? document.querySelectorAll("[data-detect-time-zone]") : []) {
  if (field.options && ![...field.options].some((option) => option.value === zone)) field.add(new Option(zone, zone), 0);
  field.value = zone;
}

// The steps with exclusions guard their own forms.
for (const form of document.querySelectorAll("#step:not(:has([name=exclude]))")) guardUnsavedChanges(form);

// The week page then presses Auto-plan, and shows the wait as it always does.
document.getElementById("first-week")?.addEventListener("click", () => sessionStorage.setItem("plan-first-week", "yes"));

const rated = document.getElementById("rated");

function count() {
  const { length } = document.querySelectorAll(".rating :checked");
  rated.textContent = length ? `${length} of ${document.querySelectorAll(".rating").length} rated` : "Rating is optional";
}

if (rated) {
  document.addEventListener("htmx:afterRequest", count);
  document.addEventListener("htmx:afterSettle", count);
  count();
}
