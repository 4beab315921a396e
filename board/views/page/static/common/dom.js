// Building and updating elements. Strings only ever become text nodes.

export const byId = (id) => document.getElementById(id);

/** `h("p.note", {title}, ...children)`. Children and attributes that are empty are left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

/** Rewriting equal text would drop a selection, and make a screen reader repeat it. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function show(element, isShown) {
  element.toggleAttribute("hidden", !isShown);
}

/** While it is not, a banner says so, and a failed reading need not. */
export const isLive = () => document.body.dataset.link === "live";

const drawnFrom = new WeakMap();

/** Refill the element only if `source` differs from what it was last filled from. */
export function redraw(element, source, children) {
  const signature = JSON.stringify(source);
  if (drawnFrom.get(element) !== signature) fill(element, children());
  drawnFrom.set(element, signature);
}

/** Make `nodes` the children. The one that holds the focus stays put, and the rest go round it. */
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    const staysPut = node.parentNode === parent && node.contains(document.activeElement);
    if (node === next || staysPut) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** Run `update`. If it moves or redraws the focused control of an item, focus that again. */
export function keepingFocus(update) {
  const focused = document.activeElement;
  const item = focused.closest("[data-item]");
  update();
  if (!item?.isConnected || document.activeElement === focused) return;
  const { step } = focused.dataset; // A step's box changes as it is ticked.
  const isTwin = (each) => (step ? each.dataset.step === step : each.isEqualNode(focused));
  const twin = [...item.querySelectorAll("button")].find(isTwin);
  (focused.isConnected ? focused : (twin ?? handleOf(item))).focus({ preventScroll: true });
}

/** Safari reports the Enter that ends an input method's composition only by this key code. */
export const isPlainEnter = (event) =>
  event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;

/** What takes the focus when a card or a row is selected. */
export const handleOf = (item) => item.querySelector(".summary") ?? item;
