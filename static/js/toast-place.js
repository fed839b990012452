// Where messages stand: in the top bar's free room, unless they would cover less at the foot of the screen.

const CONTROLS = "a[href]:not(.brand), button, input, select, textarea, summary";
const LEAST_ROOM = 240;
const GAP = 6;
const FOCUSED_WEIGHT = 100;

function controlsUnder(toasts) {
  const over = toasts.getBoundingClientRect();
  const topBar = document.querySelector(".top-bar");
  const bar = topBar.getBoundingClientRect();
  const isWithinBar = over.top >= bar.top && over.bottom <= bar.bottom;
  let count = 0;
  for (const control of (isWithinBar ? topBar : document).querySelectorAll(CONTROLS)) {
    // First, since measuring what is in a closed menu would lay it out.
    if (control.closest("#toasts, [inert], details:not([open]) > :not(summary)")) continue;
    const box = control.getBoundingClientRect();
    const [top, bottom] = [Math.max(box.top, over.top), Math.min(box.bottom, over.bottom)];
    if (top >= bottom || box.right <= over.left || box.left >= over.right) continue;
    if (bottom <= bar.bottom && !control.closest(".top-bar")) continue; // scrolled under the bar
    count += control === document.activeElement ? FOCUSED_WEIGHT : 1;
  }
  return count;
}

/** From the links, or on a phone from the screen's edge, to the menus. */
function roomInBar() {
  const links = document.querySelector(".main-nav");
  const left = links && getComputedStyle(links).position !== "fixed" ? links.getBoundingClientRect().right : 0;
  const width = document.documentElement.clientWidth;
  const right = document.querySelector(".top-bar:not([inert]) .top-bar-end")?.getBoundingClientRect().left || width;
  return { room: right - left - 2 * GAP, fromRight: width - right + GAP };
}

/** A banner above the bar pushes it down, until the page is scrolled. */
export function followBar(toasts) {
  if (!toasts.firstElementChild) return;
  const top = document.querySelector(".top-bar:not([inert])")?.getBoundingClientRect().top ?? 0;
  toasts.style.setProperty("--bar-top", `${Math.max(top, 0)}px`);
}

export function placeToasts(toasts) {
  document.body.style.paddingBottom = "";
  if (!toasts.firstElementChild) return;
  const { room, fromRight } = roomInBar();
  followBar(toasts);
  toasts.style.setProperty("--room", `${room}px`);
  toasts.style.setProperty("--from-right", `${fromRight}px`);
  toasts.classList.add("in-bar");
  const inBar = room < LEAST_ROOM ? Infinity : controlsUnder(toasts);
  if (!inBar) return;
  toasts.classList.remove("in-bar");
  if (inBar <= controlsUnder(toasts)) toasts.classList.add("in-bar");
  // Whatever it stands over at the foot can be scrolled clear of it.
  else document.body.style.paddingBottom = `${toasts.offsetHeight}px`;
}
