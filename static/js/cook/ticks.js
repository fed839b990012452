// Ticks on ingredients and steps, and which step is next.

import { toast } from "../toasts.js";
import { storedList } from "./memory.js";

const cook = document.getElementById("cook");
const boxes = [...cook.querySelectorAll("[data-tick]")];
const steps = [...cook.querySelectorAll(".cook-step")];
const untick = document.getElementById("untick");
const ticks = storedList(`ticks:${cook.dataset.pot}`, draw);

function draw() {
  for (const box of boxes) box.checked = ticks.items.includes(box.dataset.tick);
  const next = steps.find((step) => !step.querySelector(":checked"));
  for (const step of steps) step.ariaCurrent = step === next ? "step" : null;
  if (untick) untick.hidden = !boxes.some((box) => box.checked);
}

cook.addEventListener("change", ({ target }) => {
  const key = target.dataset.tick;
  if (key) ticks.set([...ticks.items.filter((other) => other !== key), ...(target.checked ? [key] : [])]);
});

cook.addEventListener("click", ({ target }) => {
  if (target.closest("button, label") || !getSelection().isCollapsed) return;
  target.closest(".cook-step")?.querySelector("[data-tick]").click();
});

untick?.addEventListener("click", () => {
  const before = ticks.items;
  ticks.set([]);
  document.getElementById("steps").focus();
  toast("Everything is unticked.", { action: { label: "Undo", run: () => ticks.set([...new Set([...before, ...ticks.items])]) } });
});

// Coming back from the ingredients, the cook wants the step that they are at.
document.getElementById("to-steps")?.addEventListener("click", (event) => {
  const next = cook.querySelector(".cook-step[aria-current]");
  if (!next || next === steps[0]) return;
  event.preventDefault();
  next.scrollIntoView();
  next.querySelector("[data-tick]").focus({ preventScroll: true });
});

draw();
