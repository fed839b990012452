// What the meters would show if a dish were added, moved or taken out. The server has the last word.

const TOLERANCE = 1e-6;
const planner = document.getElementById("planner");

let undoPreview = [];

function figure(value) {
  return value.toLocaleString("en-GB", { maximumFractionDigits: value < 0.1 ? 2 : value < 10 ? 1 : 0 });
}

function setUntilCleared(object, property, value) {
  const before = object[property];
  undoPreview.push(() => (object[property] = before));
  object[property] = value;
}

function widenUntilCleared(bar, share) {
  setUntilCleared(bar.style, "width", `${Math.max(0, Math.min(100, 100 * share))}%`);
}

function judge(total, { min, max }, inWords) {
  if (max !== null && total > max + TOLERANCE) return ["over", `${inWords(total - max)} over`];
  if (min !== null && total < min - TOLERANCE) return ["under", `${inWords(min - total)} to go`];
  return ["within", max === null ? "Target reached" : `${inWords(Math.max(max - total, 0))} left`];
}

/** Returns the problem that this change would cause for the meter's rule, if any. */
function previewMeter(meter, change) {
  const figures = JSON.parse(meter.dataset.figures);
  const label = meter.getAttribute("aria-label");
  const show = (state, verdict, difference) => {
    setUntilCleared(meter.dataset, "state", state);
    setUntilCleared(meter.querySelector(".meter-verdict"), "textContent", verdict);
    setUntilCleared(meter.querySelector(".meter-change"), "textContent", difference);
  };
  if (change === null) {
    show("unknown", "Total unknown", "?");
    return figures.max === null ? null : `${label}: no figure for this dish`;
  }
  const total = Math.max(figures.total + change, 0);
  const inWords = (amount) => `${figure(amount * figures.factor)} ${meter.dataset.unit}`.replace(/^1 units/, "1 unit");
  const [state, verdict] = judge(total, figures, inWords);
  const difference = `${change > 0 ? "+" : "−"}${figure(Math.abs(change) * figures.factor)}`;
  if (meter.dataset.state === "unknown" && state !== "over") show("unknown", "Total unknown", difference);
  else show(state, verdict, difference);
  widenUntilCleared(meter.querySelector(".meter-preview"), Math.max(total, figures.total) / figures.scale);
  if (change < 0) widenUntilCleared(meter.querySelector(".meter-planned"), total / figures.scale);
  return state === "over" && change > 0 ? `${label}: ${verdict}` : null;
}

export function clearPreview() {
  for (const undo of undoPreview.reverse()) undo();
  undoPreview = [];
  planner.classList.remove("is-previewing");
}

/** Show `item` in `meal`, or with no meal, out of the day. Returns the problems that it would cause. */
export function preview(item, meal) {
  clearPreview();
  const { title, warning, meal: from } = item.dataset;
  const nutrition = JSON.parse(item.dataset.nutrition);
  const problems = [warning];
  for (const meter of planner.querySelectorAll(".meter")) {
    const counts = (place) => Number(Boolean(place) && ["", place].includes(meter.dataset.meal));
    const direction = counts(meal) - counts(from);
    const amount = nutrition[meter.dataset.measure];
    if (amount === null && direction > 0) problems.push(previewMeter(meter, null));
    else if (amount && direction) problems.push(previewMeter(meter, direction * amount));
  }
  if (!from || !meal) {
    setUntilCleared(document.getElementById("preview-name"), "textContent", `${meal ? "with" : "without"} ${title}`);
    planner.classList.add("is-previewing");
  }
  return problems.filter(Boolean);
}
