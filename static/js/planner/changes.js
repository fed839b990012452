// Changing a plan, on the planner or the week page: send, draw the answer, and say what happened.

import { showSolving, solves } from "../solving.js";
import { announce, toast } from "../toasts.js";
import { ask, inTurn, newKey } from "./server.js";

const byId = (id) => document.getElementById(id);

export function fail(error, consequence, retry) {
  const action = error.needsReload ? { label: "Reload", run: () => location.reload() } : { label: "Try again", run: retry };
  toast(`${error.message} ${consequence}`, { tone: "error", action });
}

/**
 * `view` goes into every request's query, and `draw(html)` puts the answer on the page.
 *
 * Within `root`, a button with data-do="action" sends its other data attributes as that action's fields,
 * and shows its data-busy while it waits.
 */
export function enableChanges(root, view, draw) {
  async function post(fields, { retry }) {
    let answer;
    try {
      answer = await ask(view, fields);
    } catch (error) {
      return fail(error, "Your change may not be saved.", retry);
    }
    if (answer.goTo) return location.assign(`${answer.goTo}?${new URLSearchParams({ next: location.pathname })}`);
    draw(answer.html);
    if (answer.error) return toast(answer.error, { tone: "error" });
    if (fields.action !== "resize") byId(`entry-${answer.entry}`)?.classList.add("is-new");
    toast([answer.message, ...answer.warnings].join(" "), {
      tone: answer.warnings.length ? "warning" : undefined,
      action: answer.change && { label: "Undo", run: () => undo(answer.change) },
    });
    announce(byId("standing")?.textContent ?? "");
  }

  /** Make a change, unless `item` is already waiting for one. */
  async function change(item, fields, key = newKey()) {
    if (item?.ariaBusy === "true") return;
    item?.setAttribute("aria-busy", "true");
    await inTurn(() => post({ ...fields, key }, { retry: () => change(item, fields, key) }));
    item?.removeAttribute("aria-busy");
  }

  /** For steps that build on each other: `fieldsNow` reads the page once the earlier ones are drawn. */
  function changeInTurn(fieldsNow) {
    return inTurn(() => {
      const fields = fieldsNow();
      return fields && post(fields, { retry: () => change(null, fields) });
    });
  }

  /** Undo that change, or else the one that the Undo button names once the earlier requests are drawn. */
  function undo(id) {
    return changeInTurn(() => {
      id ??= byId("undo").dataset.change;
      return id ? { action: "undo_change", id } : announce("There is nothing to undo.");
    });
  }

  root.addEventListener("click", async (event) => {
    const button = event.target.closest("button");
    if (button?.id === "undo") event.preventDefault();
    if (!button || event.detail > 1) return;
    if (button.id === "undo") return undo();
    const { do: action, busy, ...fields } = button.dataset;
    if (!action) return;
    closeMenuOf(button);
    const endWait = solves(action) && showSolving(busy);
    await change(button.closest("[data-drag]") ?? button, { action, ...fields });
    if (endWait) endWait();
  });

  document.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === "z";
    if (!isUndo || event.target.closest("input, dialog") || document.documentElement.matches(".is-dragging")) return;
    event.preventDefault();
    if (!event.repeat) undo();
  });

  return { change, changeInTurn };
}

/** Swap only the children that differ, such as one meal of four, so that the rest need no new layout or pictures. */
function replaceChanged(old, fresh) {
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  if (before.length !== after.length || !old.cloneNode().isEqualNode(fresh.cloneNode())) return old.replaceWith(fresh);
  for (const [place, node] of before.entries()) if (!node.isEqualNode(after[place])) node.replaceWith(after[place]);
}

/** Put a freshly drawn part in the place of the old one. What was unfolded stays so. */
export function replacePart(part) {
  for (const fold of part.querySelectorAll("details[data-keep-open]")) fold.open = Boolean(byId(fold.id)?.open);
  replaceChanged(byId(part.id), part);
}

export function closeMenuOf(button) {
  const menu = button.closest("details.menu");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus({ preventScroll: true });
}
