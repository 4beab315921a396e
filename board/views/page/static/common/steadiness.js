// Where the pointer is, and which answer buttons have only just arrived where they are.

const SETTLE_MS = 500;
const PADDING = 6; // pixels at the edge of a button that hold no text

const places = new WeakMap();
const timers = new WeakMap();
let pointer = null;

/** The height at which the pointer rests on the element, or null. */
export function pointerOn(element) {
  if (!pointer || document.hidden) return null;
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const { x, y } = pointer;
  return left <= x && x <= right && top <= y && y <= bottom ? y : null;
}

/** A click by key aims at no place, so it always counts. */
export function cameTooSoon(click) {
  return click.detail > 0 && timers.has(click.currentTarget);
}

/** Scrolls to a button whose end is out of sight. Returns whether it had to. */
export function reveal(button) {
  const { top, bottom } = button.getBoundingClientRect();
  const edge = Math.min(innerHeight, button.closest("#pane-cards")?.getBoundingClientRect().bottom ?? Infinity);
  if (bottom <= edge + PADDING) return false;
  button.scrollIntoView({ block: "end" });
  return button.getBoundingClientRect().top !== top;
}

export function watchPlaces() {
  const follow = ({ clientX, clientY, pointerType }) => {
    pointer = pointerType === "touch" ? null : { x: clientX, y: clientY };
  };
  addEventListener("pointermove", follow);
  addEventListener("pointerdown", follow);
  document.documentElement.addEventListener("pointerleave", () => (pointer = null));
  // The person's own scrolling surprises nobody.
  addEventListener("scroll", () => survey(() => {}), { capture: true });
  const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "class", "open"] };
  new MutationObserver(() => survey(unsettle)).observe(document.body, changes);
}

function survey(moved) {
  const buttons = [...document.querySelectorAll(".choice")];
  const boxes = buttons.map((button) => button.getBoundingClientRect());
  buttons.forEach((button, index) => {
    const place = `${Math.round(boxes[index].x)} ${Math.round(boxes[index].y)}`;
    if (places.get(button) !== place) moved(button);
    places.set(button, place);
  });
}

/** Also for a button that has stayed put while its meaning changed. */
export function unsettle(button) {
  clearTimeout(timers.get(button));
  button.ariaDisabled = "true";
  const settle = () => {
    timers.delete(button);
    button.ariaDisabled = null;
  };
  timers.set(button, setTimeout(settle, SETTLE_MS));
}
