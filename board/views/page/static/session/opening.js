// Opening and closing the pane as the address changes, and going to the next unread result.

import { layOutCards } from "../cards/needs.js";
import { attempt, toast } from "../common/actions.js";
import { address, go, onAddress } from "../common/address.js";
import { call } from "../common/connection.js";
import { byId, fill, handleOf, show } from "../common/dom.js";
import { sendView, view } from "../common/filters.js";
import { say } from "../common/words.js";
import { markOpenRows } from "../tasks/shelves.js";
import { Pane } from "./pane.js";

let pane = null;
let cameFrom = null;

export function setUpPane() {
  onAddress(follow);
  follow();
}

export function drawPane(frame) {
  pane?.update(frame.pane);
}

export function openNextUnread() {
  const found = call("next_unread");
  return attempt(found.then((session) => (session ? go(session) : toast(say("noUnread")))));
}

/** A pane that covers the lists makes way for them. */
function showCards() {
  if (!byId("needs").checkVisibility({ visibilityProperty: true })) go("");
  byId("needs").querySelector("[data-item]")?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** The open session's row, if it has one. */
export const listedItem = () => placeOf(view.session, "[data-item]");

/** What stands for a session in the lists: a row, a card or a card's stand-in. */
function placeOf(session, kind = "") {
  if (cameFrom?.dataset.session === session && cameFrom.closest("main")) return cameFrom;
  return document.querySelector(`main ${kind}[data-session="${CSS.escape(session)}"]`);
}

function follow() {
  const { session, tab } = address();
  if (session === view.session) return pane?.showTab(tab);
  const left = pane && (byId("pane-cards").firstChild ?? listedItem());
  cameFrom = document.activeElement.closest("[data-item]");
  const subject = session || view.session;
  const height = placeOf(subject)?.getBoundingClientRect().top;
  pane?.close();
  view.session = session;
  pane = session ? new Pane(session, openNextUnread, showCards) : null;
  document.body.classList.toggle("reading", Boolean(pane));
  show(fill(byId("pane"), pane?.element), pane);
  layOutCards();
  markOpenRows();
  pane?.showTab(tab);
  pane?.refresh();
  sendView();
  // The lists change their layout, and the item stays at the height at which it was.
  scrollBy(0, placeOf(subject)?.getBoundingClientRect().top - height || 0);
  if (pane) placeOf(session)?.scrollIntoView({ block: "nearest" });
  else if (left?.isConnected) handleOf(left).focus();
}
