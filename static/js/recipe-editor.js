// The recipe editor: corrections of single lines, kept as JSON in a hidden field until the recipe is saved.

const editor = document.getElementById("editor");
const readings = document.getElementById("readings");
const dialog = document.getElementById("correction");
const title = document.getElementById("correction-title");
const form = dialog.querySelector("form");
const stored = editor.elements.corrections;

const corrections = () => new Map(Object.entries(JSON.parse(stored.value || "null") ?? {}));
let unsaved = false;

readings.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-correct]");
  if (!button) return;
  const { correct: line, name, grams } = button.dataset;
  title.textContent = line;
  document.getElementById("food-choices").replaceChildren();
  form.elements.food_search.value = name;
  form.elements.grams.value = corrections().get(line)?.grams ?? "";
  form.elements.grams.placeholder = grams;
  form.elements.forget.hidden = !corrections().has(line);
  dialog.showModal();
  htmx.trigger(form.elements.food_search, "look-up");
});

form.addEventListener("submit", ({ submitter }) => {
  const all = corrections();
  const line = title.textContent;
  const given = new FormData(form);
  const food_key = given.get("food") ?? all.get(line)?.food_key ?? null;
  const grams = given.get("grams") === "" ? null : Number(given.get("grams"));
  if (submitter.value === "forget" || (food_key === null && grams === null)) all.delete(line);
  else all.set(line, { food_key, grams });
  stored.value = JSON.stringify(Object.fromEntries(all));
  unsaved = true;
  htmx.trigger(readings, "reread");
});

editor.addEventListener("input", () => (unsaved = true));
document.addEventListener("submit", ({ target }) => (unsaved &&= target === form));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
