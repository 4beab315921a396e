// Keys. The selection is the focus, and a key presses the button that is marked with it there.

import { byId, h, handleOf, isPlainEnter } from "./common/dom.js";
import { clearFilters, sendView } from "./common/filters.js";
import { say } from "./common/words.js";

const HELP = {
  "j k": "keyMove",
  n: "keyNextCard",
  "1–9": "keyChoose",
  r: "keyReply",
  s: "keySend",
  o: "keyContext",
  x: "dismiss",
  u: "keyUndo",
  Enter: "keyOpen",
  t: "keyTick",
  A: "archive",
  m: "keyRead",
  c: "copyResume",
  p: "jump",
  a: "addTask",
  "/": "search",
  h: "history",
  Esc: "keyEscape",
  "?": "keys",
};

const items = () => [...document.querySelectorAll("[data-item]")];
let lastIndex = 0;

export function setUpKeyboard() {
  addEventListener("keydown", press);
  const help = byId("help-dialog");
  for (const [keys, label] of Object.entries(HELP)) {
    const caps = keys.split(" ").map((key) => h("kbd", {}, key));
    help.querySelector("dl").append(h("dt", {}, caps), h("dd", {}, say(label)));
  }
  byId("help").addEventListener("click", () => help.showModal());
  for (const button of document.querySelectorAll("[data-closes]")) {
    button.addEventListener("click", () => button.closest("dialog").close());
  }
}

function press(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const item = target.closest("[data-item]");
  if (key === "Escape") return escape(target, item);
  if (target === byId("query") && isPlainEnter(event)) return leaveSearch();
  if (target.matches("textarea, select, [type=search]")) return;
  if (key === "j" || key === "k") move(item, key === "j" ? 1 : -1);
  else if (key === "n") nextCard(item);
  else if (key === "h") byId("history").querySelector("input:checked")?.focus();
  else if (event.repeat || !use(key, item)) return;
  event.preventDefault();
}

function escape(target, item) {
  if (item && target.matches("textarea")) return item.focus();
  clearFilters();
  target.blur();
}

/** For the first match, once the server has answered for all that was typed. */
async function leaveSearch() {
  byId("query").blur();
  await sendView();
  if (document.activeElement === document.body) select(items()[0]);
}

/** When the selected item has gone, nothing else is selected until the person moves. */
function move(item, step) {
  const index = item ? items().indexOf(item) + step : lastIndex;
  select(items()[Math.max(0, Math.min(index, items().length - 1))]);
}

function nextCard(item) {
  const cards = items().filter((each) => each.matches(".card:not(.gone)"));
  select(cards.find((card) => items().indexOf(card) > items().indexOf(item)) ?? cards[0]);
}

function select(item) {
  if (!item) return;
  lastIndex = items().indexOf(item);
  handleOf(item).focus({ preventScroll: true });
  item.scrollIntoView({ block: "nearest" });
}

function use(key, item) {
  const name = CSS.escape(key);
  const control =
    item?.querySelector(`[data-key="${name}"]:not([hidden])`) ??
    document.querySelector(`[data-shortcut="${name}"]`);
  if (control?.matches("button, summary")) control.click();
  else control?.focus();
  return Boolean(control);
}
