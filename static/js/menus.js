// Every <details class="menu">: one is open at a time, and it stays on the screen.

const MARGIN = 8;

const openMenus = () => document.querySelectorAll("details.menu[open]");

function closeMenus(keep) {
  for (const menu of openMenus()) if (!menu.contains(keep)) menu.open = false;
}

/** Below its button if it fits, or else above, or else slid over it. It scrolls only if the screen is too short. */
function keepOnScreen(menu) {
  const items = menu.querySelector(".menu-items");
  const page = document.documentElement;
  const button = menu.getBoundingClientRect();
  // The page's scroll padding says how much of the screen its pinned bars take.
  const { scrollPaddingTop, scrollPaddingBottom } = getComputedStyle(page);
  const top = Math.max(MARGIN, Math.min(parseFloat(scrollPaddingTop), button.bottom));
  const bottom = innerHeight - parseFloat(scrollPaddingBottom);
  Object.assign(items.style, { translate: "", maxHeight: `${bottom - top}px` });
  const box = items.getBoundingClientRect();
  const above = button.top - (box.top - button.bottom) - box.height;
  const y = box.bottom <= bottom ? box.top : Math.min(above >= top ? above : Infinity, bottom - box.height);
  const x = Math.max(MARGIN, Math.min(box.left, page.clientWidth - MARGIN - box.width));
  items.style.translate = `${x - box.left}px ${y - box.top}px`;
}

document.addEventListener("toggle", ({ target }) => target.matches("details.menu[open]") && keepOnScreen(target), true);
addEventListener("resize", () => openMenus().forEach(keepOnScreen));
document.addEventListener("click", ({ target }) => closeMenus(target));
document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && closeMenus(target));
document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  openMenus()[0]?.firstElementChild.focus();
  closeMenus(null);
});
