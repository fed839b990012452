// What cook mode keeps in the browser, for this person only, and shares between their tabs.

import { toast } from "../toasts.js";

const KEPT_MS = 2 * 24 * 3600 * 1000;
const PREFIX = "cook:";
const person = document.getElementById("cook").dataset.person;
let hasWarned = false;

function read(key) {
  try {
    const { at, items } = JSON.parse(localStorage.getItem(key));
    return Date.now() - at < KEPT_MS && Array.isArray(items) ? items : null;
  } catch {
    return null;
  }
}

function forgetOld() {
  try {
    for (const key of Object.keys(localStorage)) if (key.startsWith(PREFIX) && !read(key)) localStorage.removeItem(key);
  } catch {
    // Storage is turned off, which the first tick says.
  }
}

/** A list that outlives the page. `draw` is called whenever it changes, here or in another tab. */
export function storedList(name, draw) {
  const key = `${PREFIX}${person}:${name}`;
  const list = {
    items: read(key) ?? [],
    set(items) {
      list.items = items;
      try {
        localStorage.setItem(key, JSON.stringify({ at: Date.now(), items }));
      } catch {
        if (!hasWarned) toast("This browser stores nothing, so a reload loses ticks and timers.", { tone: "warning" });
        hasWarned = true;
      }
      draw();
    },
  };
  const catchUp = () => {
    list.items = read(key) ?? [];
    draw();
  };
  addEventListener("storage", (event) => event.key === key && catchUp());
  addEventListener("pageshow", (event) => event.persisted && catchUp());
  return list;
}

forgetOld();
