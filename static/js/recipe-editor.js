// The recipe editor: fixes wait in the form, and are read again at once, until the recipe is saved.

import { addLine, offerFixes } from "./recipe-fixes.js";

const editor = document.getElementById("editor");
const readings = document.getElementById("readings");
let unsaved = "unsaved" in editor.dataset;

function changed() {
  unsaved = true;
  htmx.trigger(readings, "reread");
}

// Leaves the cursor where the amount goes.
function startLine(name) {
  const field = editor.elements.lines;
  addLine(editor, ` ${name}`);
  const start = field.value.length - name.length - 1;
  field.focus();
  field.setSelectionRange(start, start);
  changed();
}

offerFixes(editor, changed);
if (editor.dataset.lineToAdd) startLine(editor.dataset.lineToAdd);
readings.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-add-line]");
  if (button) startLine(button.dataset.addLine);
});

editor.addEventListener("input", () => (unsaved = true));
document.addEventListener("submit", ({ target }) => (unsaved &&= target.method === "dialog"));
window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
