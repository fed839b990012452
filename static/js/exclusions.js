// The list of exclusions. A tick is saved at once, so that no way off the page loses it; taking one off waits for the form.

import { toast } from "./toasts.js";

const listed = (boxes) => new Intl.ListFormat("en-GB").format(boxes.map((box) => box.labels[0].textContent.trim().toLowerCase()));

export function editExclusions(list) {
  const boxes = [...list.querySelectorAll("[name=exclude]")];
  const { form } = boxes[0];
  const saved = new Set(list.dataset.saved.split(" "));
  const say = (kind, text) => (list.querySelector(`[data-status=${kind}]`).textContent = text);
  const shortcuts = [...form.querySelectorAll("[data-excludes]")];
  const boxesOf = (shortcut) => boxes.filter((box) => shortcut.dataset.excludes.split(" ").includes(box.value));
  const holds = (shortcut) => boxesOf(shortcut).every((box) => box.checked);
  // Switching a shortcut off takes back only what it ticked itself. Anything else may be an allergy.
  const tickedBy = new Map();

  function show() {
    for (const shortcut of shortcuts) shortcut.ariaPressed = holds(shortcut);
    const going = boxes.filter((box) => !box.checked && saved.has(box.value));
    say("pending", going.length ? `When you save this page, you will no longer exclude ${listed(going)}.` : "");
  }

  async function save(ticked) {
    const body = new URLSearchParams({ csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value });
    for (const box of ticked) body.append("exclude", box.value);
    form.elements.ticked.value = [...new Set([...form.elements.ticked.value.split(" "), ...body.getAll("exclude")])].join(" ");
    // After signing out, the answer is a redirect to the sign-in page, so only this status will do.
    const answer = await fetch(list.dataset.saveTo, { method: "POST", body, keepalive: true }).catch(() => null);
    if (answer?.status === 204) {
      for (const box of ticked) saved.add(box.value);
      say("saved", `Saved: you exclude ${listed(boxes.filter((box) => box.checked && saved.has(box.value))) || listed(ticked)}.`);
    } else {
      form.dispatchEvent(new Event("unsaved"));
      toast(`Your exclusion of ${listed(ticked)} is not saved yet.`, { tone: "error", action: { label: "Try again", run: () => save(ticked) } });
    }
    show();
  }

  function changed(changedBoxes) {
    const ticked = changedBoxes.filter((box) => box.checked);
    say("saved", "");
    if (ticked.length) save(ticked);
    else form.dispatchEvent(new Event("unsaved"));
    show();
  }

  list.addEventListener("change", ({ target }) => {
    tickedBy.delete(target);
    changed([target]);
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
      const staying = on ? [] : boxesOf(shortcut).filter((box) => box.checked);
      if (staying.length) toast(`Still ticked, in case of an allergy: ${listed(staying)}. Untick what you eat in the list below.`);
    });
  }
  // Ticked before this script had loaded.
  const early = boxes.filter((box) => box.checked && !saved.has(box.value));
  if (early.length) save(early);
  show();
}
