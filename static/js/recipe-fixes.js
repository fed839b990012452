// Putting a reading right, in the editor and on a recipe's page: each fix is written into the form's fields.

const lineList = (form) => form.elements.lines.value.split("\n");
const tidy = (line) => line.trim().replace(/\s+/g, " ");
const read = (field) => new Map(Object.entries(JSON.parse(field.value || "null") ?? {}));

function write(field, key, value) {
  const all = read(field);
  if (value === undefined) all.delete(key);
  else all.set(key, value);
  field.value = JSON.stringify(Object.fromEntries(all));
}

export function addLine(form, line) {
  const field = form.elements.lines;
  field.value = [field.value.trimEnd(), line].filter(Boolean).join("\n");
}

function open(dialog, search, text) {
  dialog.querySelector("[role=radiogroup]").replaceChildren();
  search.value = text;
  dialog.showModal();
  htmx.trigger(search, "look-up");
}

// A search that answers late must not undo a choice from the list before it.
function keepChoice(list) {
  let chosen;
  list.addEventListener("htmx:beforeSwap", () => (chosen = list.querySelector(":checked")?.value));
  list.addEventListener("htmx:afterSwap", () => {
    for (const radio of list.querySelectorAll("input")) radio.checked = radio.value === chosen;
  });
}

// Enter goes to the best match for what is typed now, and a second Enter takes it.
function enterFinds(list) {
  const search = list.closest("dialog").querySelector("[type=search]");
  let entered = null;
  search.addEventListener("input", () => (entered = null));
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    entered = search.value;
    htmx.trigger(search, "look-up");
  });
  // A search that was still waiting draws the list once more, which would drop the focus.
  let hadFocus;
  list.addEventListener("htmx:beforeSwap", () => (hadFocus = list.contains(document.activeElement)));
  list.addEventListener("htmx:afterSwap", ({ detail }) => {
    const isAnswer = detail.requestConfig.parameters[search.name] === entered;
    const best = list.querySelector(":checked") ?? list.querySelector("input");
    if (isAnswer) entered = null;
    if (isAnswer && best) best.checked = true;
    if (isAnswer || hadFocus) best?.focus();
  });
}

function correcting(form, changed) {
  const dialog = document.getElementById("correction");
  const title = document.getElementById("correction-title");
  const ownFood = document.getElementById("own-food");
  const fields = dialog.querySelector("form").elements;
  const stored = form.elements.corrections;

  // The food is added in another tab, so look again on coming back.
  ownFood.addEventListener("click", () => {
    ownFood.search = new URLSearchParams({ name: fields.food_search.value });
    window.addEventListener("focus", () => htmx.trigger(fields.food_search, "look-up"), { once: true });
  });

  dialog.addEventListener("submit", ({ submitter, target }) => {
    const line = title.textContent;
    const given = new FormData(target);
    const food_key = given.get("food") ?? read(stored).get(line)?.food_key ?? null;
    const grams = given.get("grams") === "" ? null : Number(given.get("grams"));
    if (submitter.value === "ignore") write(stored, line, { food_key: null, grams: null, ignored: true });
    else if (submitter.value === "forget") write(stored, line);
    else if (food_key !== null || grams !== null) write(stored, line, { food_key, grams });
    else if (read(stored).has(line) && !read(stored).get(line).ignored) write(stored, line);
    else return;
    changed();
  });

  return ({ correct: line, name, grams, linked }) => {
    const fix = read(stored).get(line);
    title.textContent = line;
    fields.grams.value = fix?.grams ?? "";
    fields.grams.placeholder = grams;
    fields.which_food.hidden = linked !== undefined;
    fields.forget.hidden = !fix;
    fields.ignore.hidden = Boolean(fix?.ignored);
    open(dialog, fields.food_search, name);
  };
}

function picking(form, changed) {
  const dialog = document.getElementById("picker");
  const error = document.getElementById("picker-error");
  const fields = dialog.querySelector("form").elements;
  let relinked;

  function addLink({ value, dataset }) {
    const links = read(form.elements.links);
    const text = `${form.elements.lines.value}\n${form.elements.steps.value}`.toLowerCase();
    let { key, link } = dataset;
    // A title that the recipe already uses may stand for another recipe.
    for (let count = 2; text.includes(link.toLowerCase()) && links.get(key) !== Number(value); count++) {
      key = `${dataset.key} (${count})`;
      link = `${dataset.link.slice(0, -1)} (${count})]`;
    }
    const amount = fields.amount.valueAsNumber;
    const unit = fields.unit.value === "serving" && amount > 1 ? "servings" : fields.unit.value;
    addLine(form, tidy(`${amount} ${unit} ${link}`));
    return key;
  }

  dialog.addEventListener("submit", (event) => {
    const chosen = dialog.querySelector("[name=part]:checked");
    if (!chosen) {
      error.textContent = "Choose a recipe from the list.";
      return event.preventDefault();
    }
    write(form.elements.links, relinked ?? addLink(chosen), Number(chosen.value));
    changed();
  });

  return ({ relink, name = "" }) => {
    relinked = relink;
    error.textContent = "";
    fields.how_much.hidden = fields.how_much.disabled = relink !== undefined;
    open(dialog, fields.part_search, name);
  };
}

export function offerFixes(form, changed) {
  for (const list of document.querySelectorAll(".food-choices")) {
    keepChoice(list);
    enterFinds(list);
  }
  const pick = picking(form, changed);
  const fixes = {
    "data-correct": correcting(form, changed),
    "data-relink": pick,
    "data-add-link": pick,
    "data-split": ({ split, into }) => {
      const items = JSON.parse(into).map(tidy);
      form.elements.lines.value = lineList(form).flatMap((line) => (tidy(line) === split ? items : line)).join("\n");
      // A correction of the whole line was one of its first food.
      const fix = read(form.elements.corrections).get(split);
      if (fix) write(form.elements.corrections, items[0], fix);
      changed();
    },
    "data-rule": ({ rule, wording }) => {
      write(form.elements.not_in_dish, rule, wording?.split(" "));
      changed();
    },
  };
  document.addEventListener("click", ({ target }) => {
    for (const [attribute, fix] of Object.entries(fixes)) {
      const button = target.closest(`[${attribute}]`);
      if (button) fix(button.dataset);
    }
  });
}
