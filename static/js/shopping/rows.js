// Draws the list as the server last gave it, with the changes that still wait laid over it.

const page = document.getElementById("shopping");
const items = document.getElementById("items");
const byId = (id) => document.getElementById(id);
const rows = () => [...items.querySelectorAll(".shopping-item")];
const boxOf = (row) => row.querySelector("input");
const plain = (text) => text.trim().replace(/\s+/g, " ");
let drawn = null;

export const labelOf = (row) => plain(row.querySelector(".what").textContent);

function replaceList(html) {
  const focused = items.contains(document.activeElement) && document.activeElement.id;
  const open = [...items.querySelectorAll("details[open] > summary")].map(({ id }) => id);
  const hidesTicked = byId("hide-ticked").checked;
  items.innerHTML = drawn = html;
  for (const id of open) byId(id)?.parentElement.setAttribute("open", "");
  byId("hide-ticked").checked = hidesTicked;
  if (focused) byId(focused)?.focus({ preventScroll: true });
}

function newRow(key, label) {
  const row = byId("new-item").content.firstElementChild.cloneNode(true);
  row.dataset.key = key;
  row.querySelector(".name").textContent = label;
  Object.assign(row.querySelector("button"), { id: `remove-${key}`, ariaLabel: `Remove ${label}` });
  boxOf(row).id = `tick-${key}`;
  byId("just-added").append(row);
  return row;
}

/** A tick on the list of other days counts here only if it is for the same amount, of days that overlap. */
function isForThisList({ days, fields }, row) {
  if (days === page.dataset.days || "own" in row.dataset) return true;
  const [theirs, ours] = [days, page.dataset.days].map((query) => Object.fromEntries(new URLSearchParams(query)));
  return theirs.from <= ours.to && ours.from <= theirs.to && fields.amount === boxOf(row).dataset.amount;
}

/** How each row stands once the changes are made. As on the server, what is on the list is not added again. */
function standing(waiting) {
  const listed = rows().filter((row) => !row.closest("#just-added"));
  const byKey = new Map(listed.map((row) => [row.dataset.key, { row, checked: boxOf(row).defaultChecked }]));
  const added = (key, label) => {
    const row = [...byId("just-added").children].find((each) => each.dataset.key === key) ?? newRow(key, label);
    return { row, checked: false, waits: true };
  };
  for (const change of waiting) {
    const { action, key = `new:${change.id}`, on } = change.fields;
    const isSame = ({ row, checked, removed }) => "own" in row.dataset && !checked && !removed && labelOf(row).toLowerCase() === plain(change.label).toLowerCase();
    if (action === "add") byKey.set(key, [...byKey.values()].find(isSame) ?? added(key, change.label));
    if (action === "remove" && !on && !byKey.has(key)) byKey.set(key, added(key, change.label));
    const item = byKey.get(key);
    if (action === "remove" && item) item.removed = on;
    if (action === "tick" && item && isForThisList(change, item.row)) Object.assign(item, { checked: on, waits: true });
  }
  return new Map([...byKey.values()].map((item) => [item.row, item]));
}

function count() {
  const boxes = rows().filter((row) => !row.hidden).map(boxOf);
  const ticked = boxes.filter((box) => box.checked).length;
  Object.assign(items.querySelector("progress"), { max: boxes.length || 1, value: ticked });
  byId("ticked-count").textContent = ticked === boxes.length ? "All done" : `${ticked} of ${boxes.length}`;
}

/** Without `html`, the list stays the one that came with the page. */
export function draw(html, waiting) {
  if (html && html !== drawn) replaceList(html);
  const states = standing(waiting);
  for (const row of rows()) {
    const item = states.get(row);
    if (!item) row.remove();
    row.hidden = Boolean(item?.removed);
    row.classList.toggle("waits", Boolean(item?.waits));
    boxOf(row).checked = Boolean(item?.checked);
  }
  count();
}

/** What is still to buy, like the server's text but with the changes that wait. */
export function textOfRows(heading) {
  const lineOf = (row) => {
    const remarks = [...row.querySelectorAll(".reminder, .more, .advice, .note")].map(({ textContent }) => plain(textContent));
    return `- ${labelOf(row)}${remarks.length ? ` (${remarks.join("; ")})` : ""}`;
  };
  const blocks = [...items.querySelectorAll(".aisle")].map((aisle) => [
    aisle.querySelector("h2").textContent,
    ...[...aisle.querySelectorAll(".shopping-item:not([hidden], :has(:checked))")].map(lineOf),
  ]);
  const toCheck = [...items.querySelectorAll("#in-kitchen li:has(.reminder, .advice)")].map(lineOf);
  blocks.push(["Already in your kitchen", ...toCheck]);
  return `${[heading, ...blocks.filter((lines) => lines.length > 1).map((lines) => lines.join("\n"))].join("\n\n")}\n`;
}
