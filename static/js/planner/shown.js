// A list counts as shown once half of a suggestion has stayed on screen, under no dialog, for a moment, or it is used.

import { reportShown } from "./server.js";

const DWELL_MS = 500;
const BARS = "-60px 0px";

let stop = () => {};

/** Watch `list`, in place of the one before it. */
export function watchList(list) {
  stop();
  if (!list) return;
  const onScreen = new Set();
  const listening = new AbortController();
  const { signal } = listening;
  let timer = 0;

  const report = async () => {
    stop();
    if (!(await reportShown(list.dataset.token))) setTimeout(() => reportShown(list.dataset.token), 3000);
  };
  const review = () => {
    if (onScreen.size && !document.hidden && !document.querySelector("dialog[open]")) timer ||= setTimeout(report, DWELL_MS);
    else timer = clearTimeout(timer);
  };
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, intersectionRatio } of changes) onScreen[intersectionRatio >= 0.5 ? "add" : "delete"](target);
      review();
    },
    { threshold: 0.5, rootMargin: BARS },
  );
  const dialogs = new MutationObserver(review);
  stop = () => {
    clearTimeout(timer);
    dialogs.disconnect();
    observer.disconnect();
    listening.abort();
  };

  for (const item of list.children) observer.observe(item);
  for (const dialog of document.querySelectorAll("dialog")) dialogs.observe(dialog, { attributeFilter: ["open"] });
  document.addEventListener("visibilitychange", review, { signal });
  for (const type of ["pointerdown", "keydown", "click"]) list.addEventListener(type, report, { signal });
}
