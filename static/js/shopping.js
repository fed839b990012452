// The shopping list. A change shows at once, and is kept on the device until the server has it.

import { isLasting, onChange, recall, update } from "./offline/memory.js";
import * as outbox from "./offline/outbox.js";
import { sayNeedsConnection, sayStoredAt, sayUpToDate, storedAt } from "./offline/stored.js";
import { draw, labelOf, textOfRows } from "./shopping/rows.js";
import { showStatus, showWhatWorks } from "./shopping/status.js";
import { toast } from "./toasts.js";

const RETRY_MS = 3000;
const REFRESH_MS = 15000;
const SLOW_MS = 3000;

const page = document.getElementById("shopping");
const form = document.getElementById("add-item");
const { person } = document.body.dataset;
const { days } = page.dataset;
const loadedAt = storedAt || Date.now() - performance.now();

let record = { waiting: [], notes: [], lists: {} };
let unwritten = []; // changes on their way into the record
let trouble = storedAt ? outbox.NO_CONNECTION : null;
let isOld = Boolean(storedAt);
let asking = 0;
let retry;

const waiting = () => [...record.waiting, ...unwritten.filter(({ id }) => !record.waiting.some((each) => each.id === id))];

function show() {
  const kept = record.lists[days];
  const isClockPutBack = loadedAt > Date.now();
  const newer = kept?.at <= Date.now() && (kept.at >= loadedAt || isClockPutBack) ? kept : null;
  const changes = waiting();
  draw(newer?.html, changes);
  if (isOld) sayStoredAt(newer?.at ?? storedAt);
  else sayUpToDate();
  // A change counts as kept only once it is written, since a reload before that would lose it.
  showStatus({ trouble, waiting: record.waiting, notes: record.notes, isLasting: isLasting(person) });
  page.toggleAttribute("data-saving", changes.length + asking > 0);
}

async function load() {
  record = await recall(person);
  show();
}

function noteOutcome(found) {
  // What this page shows is not for whoever has signed in since.
  if (found === outbox.SOMEONE_ELSE) return location.reload();
  trouble = found ?? null;
  clearTimeout(retry);
  if (trouble === outbox.NO_CONNECTION) retry = setTimeout(catchUp, waiting().length ? RETRY_MS : REFRESH_MS);
  if (trouble === outbox.NO_CONNECTION && waiting().length) outbox.sendInBackground();
  show();
}

async function sendWaiting() {
  const slow = setTimeout(() => {
    trouble ??= outbox.NO_CONNECTION;
    show();
  }, SLOW_MS);
  const found = await outbox.sendWaiting(person);
  clearTimeout(slow);
  return found;
}

async function keepList(html, at) {
  isOld = false;
  await update(person, (stored) => outbox.keepList(stored, days, html, at));
  await load();
}

/** Housemates tick the same list, and the plan can change in another window. */
async function catchUp() {
  const found = await sendWaiting();
  if (found || document.hidden) return noteOutcome(found);
  const askedAt = Date.now();
  const answer = await outbox.fetchList(person, days);
  if (answer.html) await keepList(answer.html, askedAt);
  noteOutcome(answer.trouble);
}

/** For what can wait: ticks, and the person's own items. */
async function change(fields, label) {
  const made = outbox.newChange(days, fields, label);
  unwritten.push(made);
  show();
  await update(person, (stored) => stored.waiting.push(made));
  await load();
  unwritten = unwritten.filter((each) => each !== made);
  noteOutcome(await sendWaiting());
  // The stored lists of other days show the same ticks.
  if (!trouble) dispatchEvent(new Event("plan-changed"));
}

function remove(key, label) {
  change({ action: "remove", key, on: true }, label);
  toast(`Removed ${label}.`, { action: { label: "Undo", run: () => change({ action: "remove", key, on: false }, label) } });
}

/** For what only the server can work out. */
async function changeNow(fields) {
  if (trouble === outbox.NO_CONNECTION) return sayNeedsConnection();
  asking += 1;
  show();
  const found = await sendWaiting();
  const answer = found ? { trouble: found } : await outbox.post(person, outbox.newChange(days, fields));
  if (answer.html) await keepList(answer.html, Date.now());
  asking -= 1;
  noteOutcome(answer.trouble);
  if (answer.trouble === outbox.SIGNED_OUT) toast("Sign in to do that. Nothing was changed.", { tone: "warning" });
  else if (answer.trouble) toast("That needs a connection, and may not have been done.", { tone: "warning" });
  else if (answer.error) toast(answer.error, { tone: "error" });
  else if (answer.message) toast(answer.message, { action: answer.undo && { label: "Undo", run: () => changeNow(answer.undo) } });
}

outbox.useToken(form.elements.csrfmiddlewaretoken.value);
outbox.onPromptAnswer(({ fields, label }, { error, caution, message }) => {
  if (document.hidden) return false;
  if (error || caution) toast(`${label}: ${error || caution}`, { tone: error ? "error" : "warning" });
  else if (message && fields.action === "add") toast(message);
  if (error && fields.text) form.elements.text.value ||= fields.text;
  return true;
});

page.addEventListener("change", ({ target }) => {
  const row = target.closest(".shopping-item");
  if (row) change({ action: "tick", key: row.dataset.key, on: target.checked, amount: target.dataset.amount }, labelOf(row));
});

page.addEventListener("click", ({ target }) => {
  if (target.closest("[data-copy]") && waiting().length) document.getElementById("list-text").value = textOfRows(page.dataset.heading);
  if (target.closest("#notes-read")) update(person, (stored) => stored.notes.splice(0, record.notes.length));
  const button = target.closest("[data-action]");
  if (!button) return;
  button.closest(".menu")?.removeAttribute("open");
  const fields = { ...button.dataset, key: button.closest("[data-key]")?.dataset.key ?? "" };
  if (fields.action === "add") change({ action: "add", text: fields.text }, fields.text);
  else if (fields.action === "remove") remove(fields.key, labelOf(button.closest(".shopping-item")));
  else changeNow(fields);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const text = form.elements.text.value.trim();
  form.elements.text.value = "";
  if (!text) return toast("Say what to buy.", { tone: "warning" });
  if (trouble) toast(`Added ${text}.`);
  change({ action: "add", text }, text);
});

addEventListener("beforeunload", (event) => {
  if (unwritten.length || (waiting().length && !isLasting(person))) event.preventDefault();
});

addEventListener("online", catchUp);
addEventListener("offline", () => noteOutcome(outbox.NO_CONNECTION));
addEventListener("pageshow", ({ persisted }) => persisted && load());
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) catchUp();
  else if (waiting().length) outbox.sendInBackground();
});
setInterval(() => document.hidden || trouble === outbox.NO_CONNECTION || catchUp(), REFRESH_MS);
onChange((whose) => whose === person && load());

await Promise.all([load(), showWhatWorks()]);
show();
if (storedAt || waiting().length) catchUp();
