// What the meters would show if a dish were added, moved or taken out. The server has the last word.

const TOLERANCE = 1e-6;
const planner = document.getElementById("planner");

let undoPreview = [];

function figure(value, isTrace) {
  const size = isTrace ? value / 10 : value;
  return value.toLocaleString("en-GB", { maximumFractionDigits: size < 0.1 ? 2 : size < 10 ? 1 : 0 });
}

function setUntilCleared(object, property, value) {
  const before = object[property];
  undoPreview.push(() => (object[property] = before));
  object[property] = value;
}

function widenUntilCleared(bar, share) {
  setUntilCleared(bar.style, "width", `${Math.max(0, Math.min(100, 100 * share))}%`);
}

/** As `RuleStatus.state`: the true amount is from `total` to `total + slack`, or more if some is `unknown`. */
function judge({ total, slack, unknown, min, max }, inWords) {
  if (max !== null && total > max + TOLERANCE) return ["over", `${inWords(total - max)} over`];
  if (unknown && (max !== null || !total)) return ["unknown", "Total unknown"];
  if (min !== null && total < min - TOLERANCE) {
    const gap = inWords(min - total);
    return unknown || total + slack >= min ? ["unknown", `Up to ${gap} to go`] : ["under", `${gap} to go`];
  }
  if (max === null) return ["within", "Target reached"];
  if (total + slack > max + TOLERANCE) return ["unknown", "May be over"];
  return ["within", `${inWords(Math.max(max - total - slack, 0))} left`];
}

/** `nutrition` is as `Nutrition.as_stored` gives it. */
function amountIn(nutrition, measure) {
  const unknown = nutrition[measure] === null;
  const least = nutrition[measure] ?? nutrition[`${measure}_at_least`] ?? 0;
  return { least, unknown, slack: unknown ? 0 : (nutrition[`${measure}_at_most`] ?? least) - least };
}

/** Add the amount, or with a `direction` of -1 take it out. Returns the problem that this would cause, if any. */
function previewMeter(meter, amount, direction) {
  const before = JSON.parse(meter.dataset.figures);
  const change = direction * amount.least;
  const after = {
    ...before,
    total: Math.max(before.total + change, 0),
    slack: Math.max(before.slack + direction * amount.slack, 0),
    unknown: before.unknown || amount.unknown,
  };
  const figureOf = (value) => figure(value * before.factor, before.trace);
  const [state, verdict] = judge(after, (value) => `${figureOf(value)} ${meter.dataset.unit}`.replace(/^1 units/, "1 unit"));
  const difference = change ? `${change > 0 ? "+" : "−"}${figureOf(Math.abs(change))}` : "?";
  setUntilCleared(meter.dataset, "state", state);
  setUntilCleared(meter.querySelector(".meter-verdict"), "textContent", verdict);
  setUntilCleared(meter.querySelector(".meter-change"), "textContent", difference);
  widenUntilCleared(meter.querySelector(".meter-preview"), Math.max(after.total, before.total) / before.scale);
  if (change < 0) widenUntilCleared(meter.querySelector(".meter-planned"), after.total / before.scale);

  if (direction < 0 || before.max === null || "reference" in meter.dataset) return null;
  const label = meter.getAttribute("aria-label");
  if (state === "over" || verdict === "May be over") return `${label}: ${verdict}`;
  return amount.unknown ? `${label}: no figure for this dish` : null;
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
    const amount = amountIn(nutrition, meter.dataset.measure);
    const shows = amount.least || (direction > 0 && (amount.unknown || amount.slack));
    if (direction && shows) problems.push(previewMeter(meter, amount, direction));
  }
  if (!from || !meal) {
    setUntilCleared(document.getElementById("preview-name"), "textContent", `${meal ? "with" : "without"} ${title}`);
    planner.classList.add("is-previewing");
  }
  return problems.filter(Boolean);
}
