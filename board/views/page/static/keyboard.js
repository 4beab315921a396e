// Keys. The selection is the focus, and a key presses the button that is marked with it there.

import { address, go } from "./common/address.js";
import { byId, h, handleOf, isPlainEnter } from "./common/dom.js";
import { clearFilters, sendView, view } from "./common/filters.js";
import { say } from "./common/words.js";
import { hitsDrawn } from "./past/hits.js";
import { listedItem, openNextUnread } from "./session/opening.js";

const HELP = {
  "j k": "keyMove",
  n: "keyNextCard",
  N: "keyNextUnread",
  Enter: "keyOpen",
  "[ ]": "keyTurns",
  D: "keyChanges",
  i: "keyInstruct",
  y: "keyYes",
  S: "keyStop",
  R: "resume",
  "1–9": "keyChoose",
  r: "keyReply",
  s: "keySend",
  o: "keyContext",
  F: "refineItem",
  W: "withdraw",
  x: "dismiss",
  u: "keyUndo",
  t: "keyTick",
  U: "untick",
  e: "edit",
  X: "remove",
  A: "archive",
  B: "restoreTask",
  m: "keyRead",
  c: "copyResume",
  p: "jump",
  a: "addTask",
  "/": "search",
  h: "history",
  Esc: "keyEscape",
  "?": "keys",
};

const items = () => [...document.querySelectorAll("#pane [data-item]"), ...document.querySelectorAll("main [data-item]")];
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
  const isShortcut = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || event.metaKey || event.isComposing) return;
  if (document.querySelector("dialog[open]")) return;
  const item = target.closest("[data-item]");
  if (key === "Escape") return escape(target, item);
  if (target === byId("query") && isPlainEnter(event)) return leaveSearch();
  if (target.matches("textarea, select, [type=search]")) return;
  if (key === "Enter" && target !== item) return; // It belongs to the focused control.
  if (key === "j" || key === "k") move(item, key === "j" ? 1 : -1);
  else if (key === "n") nextCard(item);
  else if (key === "h") byId("history").querySelector("input:checked")?.focus();
  else if (event.repeat) return;
  else if (key === "t" && target.dataset.step) target.click();
  else if (key === "N") openNextUnread();
  else if (!use(key, item) && !useInPane(key, item) && !useAnywhere(key)) return;
  event.preventDefault();
}

function escape(target, item) {
  if (target.matches("textarea")) {
    return (item ? handleOf(item) : byId("pane").querySelector(".scroller:not([hidden])")).focus();
  }
  if (view.session && !target.closest("#filters")) return go("");
  clearFilters();
  target.blur();
}

/** For the first match, once the server has answered for all that was typed. */
async function leaveSearch() {
  byId("query").blur();
  await sendView();
  if (!items().length) await hitsDrawn();
  if (document.activeElement === document.body) select(items()[0]);
}

/** When the selected item has gone, nothing else is selected until the person moves. */
function move(item, step) {
  const from = item ?? (view.session && listedItem());
  const index = from ? items().indexOf(from) + step : lastIndex;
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

const marked = (key) => `[data-key="${CSS.escape(key)}"]:not([hidden])`;

function use(key, item) {
  return operate(item?.querySelector(marked(key)));
}

/** A key never acts on the open session while an item of another is selected. */
function useInPane(key, item) {
  const session = item ? item.dataset.session : view.session;
  if (!session || (session !== view.session && !"Di".includes(key))) return false;
  if (key === "D") {
    const isShown = session === view.session && address().tab === "changes";
    go(session, isShown ? "" : "changes");
    return true;
  }
  if (session !== view.session) go(session);
  if ("[]".includes(key) && address().tab) go(session);
  const controls = [...byId("pane").querySelectorAll(marked(key))];
  const own = controls.find((control) => key === "y" || !control.closest(".card"));
  if (own || item || !controls.length) return operate(own);
  // The card may have arrived as the key went down, so the first press only selects it.
  select(controls[0].closest(".card"));
  return key !== "r" || operate(controls[0]);
}

const useAnywhere = (key) => operate(document.querySelector(`[data-shortcut="${CSS.escape(key)}"]`));

function operate(control) {
  if (control?.matches("a, button, summary")) control.click();
  else control?.focus();
  return Boolean(control);
}
