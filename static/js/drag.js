// Dragging on pointer events, for mouse, pen and touch alike.
//
// A mouse starts a drag by moving. A finger starts one from a [data-drag-handle], or by resting on the
// source for a moment; otherwise it scrolls. Escape cancels. The page needs css/drag.css.

const MOUSE_SLOP = 5;
const FINGER_SLOP = 10;
const HOLD_MS = 280;
const EDGE = 72;
const FASTEST_SCROLL = 16;

const swallow = (event) => {
  if (event.cancelable) event.preventDefault();
  event.stopPropagation();
};

/** One press on a source, from pointerdown until it is let go or cancelled. */
class Gesture {
  #listening = new AbortController();
  #ghost = null;
  #target = null;
  #frame = 0;
  #hold = 0;

  constructor(event, source, options, finished) {
    Object.assign(this, { source, options, finished, pointer: event.pointerId });
    this.origin = this.at = { x: event.clientX, y: event.clientY };
    this.isFinger = event.pointerType === "touch";
    this.mustRest = this.isFinger && !event.target.closest("[data-drag-handle]");
    if (this.mustRest) this.#hold = setTimeout(() => this.#start(), HOLD_MS);

    const { signal } = this.#listening;
    const on = (type, run) => addEventListener(type, run, { signal, capture: true });
    const ours = (run) => (e) => e.pointerId === this.pointer && run(e);
    on("pointermove", ours((e) => this.#move(e)));
    on("pointerup", ours(() => this.#finish(true)));
    on("pointercancel", ours(() => this.#finish(false)));
    on("keydown", (e) => e.key === "Escape" && this.#finish(false));
    on("dragstart", swallow);
    on("selectstart", swallow);
    if (this.isFinger) on("contextmenu", swallow);
    addEventListener("blur", () => this.#finish(false), { signal });
    // On the touched element itself, which goes on getting touches even if the page replaces it meanwhile.
    event.target.addEventListener("touchmove", (e) => this.#ghost && swallow(e), { signal, passive: false });
  }

  #move({ clientX: x, clientY: y }) {
    this.at = { x, y };
    if (this.#ghost) return this.#follow();
    const distance = Math.hypot(x - this.origin.x, y - this.origin.y);
    if (this.mustRest && distance > FINGER_SLOP) this.#finish(false);
    else if (!this.mustRest && distance > MOUSE_SLOP) this.#start();
  }

  #start() {
    this.#ghost = document.createElement("div");
    this.#ghost.className = "drag-ghost";
    this.#ghost.ariaHidden = "true";
    this.#ghost.append(document.createElement("strong"), document.createElement("span"));
    this.#ghost.firstChild.textContent = this.options.label(this.source);
    document.body.append(this.#ghost);
    // The ghost then sets the cursor. Setting it on the page would restyle every element, twice a drag.
    if (!this.isFinger) this.#ghost.setPointerCapture(this.pointer);
    document.documentElement.classList.add("is-dragging");
    this.source.classList.add("drag-source");
    this.options.onStart?.(this.source);
    this.#follow(true);
    this.#frame = requestAnimationFrame(() => this.#scrollAtEdges());
  }

  #follow(first = false) {
    const { x, y } = this.at;
    const target = document.elementFromPoint(x, y)?.closest(this.options.targets) ?? null;
    if (first || target !== this.#target) {
      this.#target?.classList.remove("drag-over");
      target?.classList.add("drag-over");
      this.#target = target;
      const note = this.options.onOver?.(this.source, target);
      this.#ghost.lastChild.textContent = note?.text ?? "";
      this.#ghost.lastChild.className = note?.tone ?? "";
    }
    // A finger hides what is under it, so there the ghost rides above.
    const { offsetWidth: width, offsetHeight: height } = this.#ghost;
    const [left, top] = this.isFinger ? [x - width / 2, y - height - 48] : [x + 14, y + 14];
    const within = (value, most) => Math.max(4, Math.min(value, most - 4));
    this.#ghost.style.translate = `${within(left, innerWidth - width)}px ${within(top, innerHeight - height)}px`;
  }

  #scrollAtEdges() {
    const { y } = this.at;
    const depth = y < EDGE ? y - EDGE : Math.max(0, y - (innerHeight - EDGE));
    const headingThere = Math.sign(y - this.origin.y) === Math.sign(depth);
    if (depth && headingThere && !this.#target?.closest("[data-drag-dock]")) {
      scrollBy(0, Math.max(-1, Math.min(1, depth / EDGE)) * FASTEST_SCROLL);
      this.#follow();
    }
    this.#frame = requestAnimationFrame(() => this.#scrollAtEdges());
  }

  #finish(dropped) {
    clearTimeout(this.#hold);
    cancelAnimationFrame(this.#frame);
    this.#listening.abort();
    this.finished();
    if (!this.#ghost) return;
    this.#ghost.remove();
    this.#target?.classList.remove("drag-over");
    this.source.classList.remove("drag-source");
    document.documentElement.classList.remove("is-dragging");
    ignoreClickOfThisPress();
    this.options.onEnd?.(this.source);
    if (dropped && this.#target) this.options.onDrop(this.source, this.#target);
  }
}

/** Letting go over the link that the drag began on must not follow it. */
function ignoreClickOfThisPress() {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  addEventListener("click", (event) => event.detail && swallow(event), options);
  addEventListener("pointerdown", () => listening.abort(), options);
}

/**
 * Let elements under `root` that match `sources` be dragged onto those that match `targets`.
 *
 * `label(source)` names the thing dragged. `onOver(source, target or null)` may return `{text, tone}` to show
 * under that name. `onStart(source)` and `onEnd(source)` frame every drag; `onDrop(source, target)` follows
 * only one that ended on a target.
 */
export function enableDragging(root, options) {
  let gesture = null;
  root.addEventListener("pointerdown", (event) => {
    const source = event.target.closest(options.sources);
    const isControl = event.target.closest("button, input, select, summary, .menu-items");
    if (gesture || !source || isControl || event.button !== 0) return;
    gesture = new Gesture(event, source, options, () => (gesture = null));
  });
  // Browsers decide at the first touch whether a listener may stop scrolling, so one must be there already.
  root.addEventListener("touchmove", () => {}, { passive: false });
}
