// The recipe page: the servings stepper, and adding the recipe to a day.

import { toast } from "./toasts.js";

const scaling = document.getElementById("scaling");
const servings = scaling.elements.servings;

scaling.addEventListener("click", ({ target }) => {
  const step = Number(target.closest("[data-step]")?.dataset.step);
  if (!step) return;
  const now = servings.valueAsNumber || 1;
  const next = step > 0 ? Math.floor(now) + 1 : Math.ceil(now) - 1 || Math.min(now, 0.5);
  servings.value = Math.min(next, servings.max);
  servings.dispatchEvent(new Event("input"));
});

// The form's own action is the print view, which Enter in the field should not open.
servings.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

const plan = document.getElementById("plan-form");

async function call(method, route, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": plan.elements.csrfmiddlewaretoken.value };
  const response = await fetch(`/api/v1/${route}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server could not be reached. Check your connection and try again.");
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(Object.values(answer).flat().join(" ") || "That did not work. Reload the page.");
  dispatchEvent(new Event("plan-changed"));
  return { ...answer, changeId: response.headers.get("Change-Id") };
}

const complain = (error) => toast(error.message, { tone: "error" });

plan.addEventListener("submit", (event) => {
  event.preventDefault();
  const { day, meal, portion } = Object.fromEntries(new FormData(plan));
  const { recipe, token } = plan.dataset;
  plan.closest("dialog").close();
  call("POST", `days/${day}/entries/`, { meal, recipe: Number(recipe), servings: Number(portion), token }).then((entry) => {
    const when = new Date(`${day}T12:00`).toLocaleDateString("en", { weekday: "long", day: "numeric", month: "long" });
    const report = ({ left }) => toast(left.join(" ") || "Taken off the plan again.", { tone: left.length ? "warning" : undefined });
    const undo = () => call("POST", `changes/${entry.changeId}/undo/`).then(report, complain);
    toast([`Added to ${meal} on ${when}.`, ...entry.warnings].join(" "), {
      tone: entry.warnings.length ? "warning" : undefined,
      action: { label: "Undo", run: undo },
    });
  }, complain);
});
