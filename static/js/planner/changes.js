// Changing a plan, on the planner or the week page: send, draw the answer, say what happened, and
// remember how to undo it.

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
  const undoable = [];

  function remember(step) {
    if (step) undoable.push(step);
    byId("undo").setAttribute("aria-disabled", undoable.length === 0);
  }

  /** Resolves to whether the server answered. */
  async function post(fields, { isUndo = false, retry }) {
    let answer;
    try {
      answer = await ask(view, fields);
    } catch (error) {
      fail(error, "Your change may not be saved.", retry);
      return false;
    }
    if (answer.goTo) {
      location.assign(`${answer.goTo}?${new URLSearchParams({ next: location.pathname })}`);
      return true;
    }
    draw(answer.html);
    if (answer.error) {
      toast(answer.error, { tone: "error" });
      return true;
    }
    if (fields.action !== "resize") byId(`entry-${answer.entry}`)?.classList.add("is-new");
    if (!isUndo) remember(answer.undo);
    toast([answer.message, ...answer.warnings].join(" "), {
      tone: answer.warnings.length ? "warning" : undefined,
      action: isUndo || !answer.undo ? undefined : { label: "Undo", run: undo },
    });
    announce(byId("standing")?.textContent ?? "");
    return true;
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

  function undo() {
    return inTurn(async () => {
      if (!undoable.length) return announce("There is nothing to undo.");
      if (await post(undoable.at(-1), { isUndo: true, retry: undo })) undoable.pop();
      remember(null);
    });
  }

  root.addEventListener("click", async ({ target, detail }) => {
    const button = target.closest("button");
    if (!button || detail > 1) return;
    if (button.id === "undo") return undo();
    const { do: action, busy, ...fields } = button.dataset;
    if (!action) return;
    closeMenuOf(button);
    const waiting = busy && toast(busy, { working: true });
    await change(button.closest("[data-drag]") ?? button, { action, ...fields });
    if (waiting) waiting.remove();
  });

  document.addEventListener("keydown", (event) => {
    const isUndo = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey && event.key.toLowerCase() === "z";
    if (!isUndo || event.target.closest("input, dialog") || document.documentElement.matches(".is-dragging")) return;
    event.preventDefault();
    undo();
  });

  return { change, changeInTurn };
}

export function closeMenuOf(button) {
  const menu = button.closest("details.menu");
  if (!menu) return;
  menu.open = false;
  menu.firstElementChild.focus({ preventScroll: true });
}
