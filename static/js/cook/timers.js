// Timers, for all of a person's dishes at once. Each is the moment when it ends, so it is right however long the page slept.

import { announce, toast } from "../toasts.js";
import { allowSound, canSound, ring } from "./alarm.js";
import { storedList } from "./memory.js";

const RINGS_MS = 5 * 60_000;
const FORGOTTEN_MS = 6 * 3600_000;
const cook = document.getElementById("cook");
const dock = document.getElementById("timers");
const title = document.title;
const rows = new Map();
const timers = storedList("timers", changed);
let wakeUp;

const idOf = (button) => `${cook.dataset.pot}-${button.dataset.timer}`;
const without = (id) => timers.items.filter((timer) => timer.id !== id);
const inWords = (seconds) => (seconds < 60 ? `${seconds} s` : `${Math.round(seconds / 6) / 10} min`);

function clock(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A range rings at its start, and `more` is the rest of it. */
function start(id, label, seconds, more = 0) {
  timers.set([...without(id), { id, label, more, ends: Date.now() + seconds * 1000 }]);
  announce(`Timer started: ${inWords(seconds)}.`);
}

function extend(id) {
  const longer = (timer) => ({ ...timer, more: 0, ends: Math.max(timer.ends, Date.now()) + (timer.more || 60) * 1000 });
  timers.set(timers.items.map((timer) => (timer.id === id ? longer(timer) : timer)));
}

function stop(id) {
  const stopped = timers.items.find((timer) => timer.id === id);
  timers.set(without(id));
  const run = () => timers.set([...without(id), stopped]);
  if (stopped.ends > Date.now()) toast("Timer stopped.", { action: { label: "Undo", run } });
}

function newRow(id) {
  const row = document.getElementById("timer-template").content.firstElementChild.cloneNode(true);
  row.querySelector("[data-more]").addEventListener("click", () => extend(id));
  row.querySelector("[data-stop]").addEventListener("click", () => stop(id));
  dock.firstElementChild.append(row);
  return rows.set(id, row).get(id);
}

function drawRow(timer, now) {
  const row = rows.get(timer.id) ?? newRow(timer.id);
  const [time, label, more, halt] = row.children;
  const left = Math.ceil((timer.ends - now) / 1000);
  row.classList.toggle("is-due", left <= 0);
  write(time, left > 0 ? clock(left) : timer.more ? "Check" : "Done");
  write(label, left <= -60 ? `${inWords(Math.floor(-left / 60) * 60)} ago. ${timer.label}` : timer.label);
  write(more, `+${inWords(timer.more || 60)}`);
  more.ariaLabel = `${more.textContent}: ${timer.label}`;
  halt.ariaLabel = `Stop: ${timer.label}`;
}

function tick() {
  const now = Date.now();
  const due = timers.items.filter((timer) => timer.ends <= now);
  for (const timer of timers.items) drawRow(timer, now);
  document.title = due.length ? `Time is up · ${title}` : title;
  write(document.getElementById("timers-alert"), due.map((timer) => `Time is up: ${timer.label}.`).join(" "));
  const note = canSound() ? "Timers ring only while this page is open." : "Tap the page to turn the alarm’s sound on.";
  write(document.getElementById("timers-note"), note);
  if (due.some((timer) => now - timer.ends < RINGS_MS)) ring();
}

// A hidden tab's intervals may run only once a minute, but a single timeout is on time.
function wakeAtNextEnd() {
  clearTimeout(wakeUp);
  const waits = timers.items.map((timer) => timer.ends - Date.now()).filter((wait) => wait > 0);
  if (waits.length) wakeUp = setTimeout(changed, Math.min(...waits));
}

function changed() {
  const running = new Set(timers.items.map((timer) => timer.id));
  for (const [id, row] of rows) if (!running.has(id) && rows.delete(id)) row.remove();
  for (const button of cook.querySelectorAll("[data-timer]")) button.classList.toggle("is-running", running.has(idOf(button)));
  dock.hidden = !running.size;
  tick();
  wakeAtNextEnd();
}

cook.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-timer]");
  if (!button) return;
  if (timers.items.some((timer) => timer.id === idOf(button) && timer.ends > Date.now())) {
    toast("That timer is running already. Stop it to start again.");
    return;
  }
  const { seconds, most } = button.dataset;
  start(idOf(button), button.closest("[data-label]").dataset.label, Number(seconds), most - seconds);
});

document.querySelector("#timer-dialog form").addEventListener("submit", ({ target }) => {
  const seconds = Math.round(target.elements.minutes.valueAsNumber * 60);
  start(`own-${Date.now()}`, `${inWords(seconds)}, ${cook.dataset.dish}`, seconds);
});

// The page, its toasts and whatever has the focus stay clear of the timers.
new ResizeObserver(() => document.documentElement.style.setProperty("--timers", `${dock.offsetHeight}px`)).observe(dock);
document.addEventListener("visibilitychange", changed);
setInterval(() => timers.items.length && tick(), 250);
allowSound(tick);
timers.items = timers.items.filter((timer) => Date.now() - timer.ends < FORGOTTEN_MS);
changed();
