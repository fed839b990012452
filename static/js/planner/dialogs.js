// Adding what the search finds or a meal out, and typing an exact amount.

import { change, refresh } from "./day.js";
import { isPhone, lendMeters, returnMeters } from "./sheet.js";

const GRAMS_PER_OUNCE = 28.349523125;
const KJ_PER_KCAL = 4.184;
const byId = (id) => document.getElementById(id);
const [foodDialog, foodSearch, amountDialog, amountInput] = ["food-dialog", "food-search", "amount-dialog", "amount-input"].map(byId);

let entered = null;

export function chooseFood(meal) {
  entered = null;
  foodSearch.value = "";
  byId("food-results").replaceChildren();
  mealOut.open = false;
  mealOut.querySelector("form").reset();
  foodDialog.dataset.meal = meal;
  if (isPhone()) lendMeters(foodDialog);
  foodDialog.showModal();
  htmx.trigger(foodSearch, "look");
  refresh({ meal });
}

foodDialog.addEventListener("close", () => {
  returnMeters();
  // The button that opened it has been drawn again meanwhile, so the browser cannot return the focus itself.
  byId(`food-${foodDialog.dataset.meal}`)?.focus();
});

// Enter goes to the best match for what is typed now, and a second Enter adds it.
foodSearch.form.addEventListener("submit", (event) => {
  event.preventDefault();
  entered = foodSearch.value;
  htmx.trigger(foodSearch, "look");
});
foodDialog.addEventListener("input", () => (entered = null));
foodDialog.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.requestConfig.parameters.q === entered) foodDialog.querySelector(".pick > button")?.focus();
});

const mealOut = byId("meal-out");
mealOut.addEventListener("submit", () => {
  const energy = byId("meal-out-energy");
  const kcal = energy.value / (energy.dataset.unit === "kJ" ? KJ_PER_KCAL : 1);
  change(null, { action: "add", meal: foodDialog.dataset.meal, energy_kcal: kcal, title: byId("meal-out-title").value });
});

export function typeAmount(entry, { servings, grams }) {
  const us = byId("planner").dataset.units === "us";
  const [label, each, most] = !grams ? ["Servings", 1, 50] : us ? ["Ounces", GRAMS_PER_OUNCE, 176] : ["Grams", 1, 5000];
  byId("amount-heading").textContent = entry.dataset.title;
  amountInput.labels[0].textContent = label;
  amountInput.max = most;
  amountInput.value = Number(((servings * (grams || 1)) / each).toFixed(2));
  amountInput.form.onsubmit = () => {
    const amount = grams ? { servings: 1, grams: amountInput.value * each } : { servings: amountInput.value };
    change(entry, { action: "resize", entry: entry.dataset.entry, ...amount });
  };
  amountDialog.showModal();
  amountInput.select();
}
