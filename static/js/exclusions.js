// The list of exclusions. A tick is saved at once, so that no way off the page loses it; taking one off waits for the form.

import { listed, offerShortcuts } from "./shortcuts.js";
import { toast } from "./toasts.js";

export function editExclusions(list) {
  const boxes = [...list.querySelectorAll("[name=exclude]")];
  const { form } = boxes[0];
  const saved = new Set(list.dataset.saved.split(" "));
  const say = (kind, text) => (list.querySelector(`[data-status=${kind}]`).textContent = text);

  function show() {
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

  offerShortcuts(list, changed);
  // Ticked before this script had loaded.
  const early = boxes.filter((box) => box.checked && !saved.has(box.value));
  if (early.length) save(early);
  show();
}
