// Onboarding: the browser's time zone, and the way on to the first week.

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
