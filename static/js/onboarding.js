// Onboarding: the browser's time zone, and a count of the recipes rated so far.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

for (const field of zone ? document.querySelectorAll("[data-detect-time-zone]") : []) {
  if (field.options && ![...field.options].some((option) => option.value === zone)) field.add(new Option(zone, zone), 0);
  field.value = zone;
}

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
