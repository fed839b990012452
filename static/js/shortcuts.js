// Vegetarian and vegan, as buttons that tick a list of exclusions.

import { toast } from "./toasts.js";

export const listed = (boxes) => new Intl.ListFormat("en-GB").format(boxes.map((box) => box.labels[0].textContent.trim().toLowerCase()));

/** `changed` is called with the boxes that were ticked or unticked, by hand or by a shortcut. */
export function offerShortcuts(list, changed = () => {}) {
  const boxes = [...list.querySelectorAll("[name=exclude]")];
  const shortcuts = [...boxes[0].form.querySelectorAll("[data-excludes]")];
  const boxesOf = (shortcut) => boxes.filter((box) => shortcut.dataset.excludes.split(" ").includes(box.value));
  const holds = (shortcut) => boxesOf(shortcut).every((box) => box.checked);
  // Switching a shortcut off takes back only what it ticked itself. Anything else may be an allergy.
  const tickedBy = new Map();

  const show = () => shortcuts.forEach((shortcut) => (shortcut.ariaPressed = holds(shortcut)));

  list.addEventListener("change", ({ target }) => {
    tickedBy.delete(target);
    changed([target]);
    show();
  });

  for (const shortcut of shortcuts) {
    shortcut.addEventListener("click", () => {
      const on = !holds(shortcut);
      const own = boxesOf(shortcut).filter((box) => (on ? !box.checked : tickedBy.get(box) === shortcut));
      for (const box of own) {
        box.checked = on;
        tickedBy.set(box, on ? shortcut : null);
      }
      if (own.length) changed(own);
      show();
      const staying = on ? [] : boxesOf(shortcut).filter((box) => box.checked);
      if (staying.length) toast(`Still ticked, in case of an allergy: ${listed(staying)}. Untick what you eat in the list.`);
    });
  }
  show();
}
