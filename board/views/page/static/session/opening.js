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

/** What stands for the open session in the lists. */
export function listedItem() {
  if (cameFrom?.dataset.session === view.session && cameFrom.closest("main")) return cameFrom;
  return document.querySelector(`main [data-item][data-session="${CSS.escape(view.session)}"]`);
}

function follow() {
  const { session, tab } = address();
  if (session === view.session) return pane?.showTab(tab);
  const left = pane && (byId("pane-cards").firstChild ?? listedItem());
  cameFrom = document.activeElement.closest("[data-item]");
  pane?.close();
  view.session = session;
  pane = session ? new Pane(session, openNextUnread) : null;
  document.body.classList.toggle("reading", Boolean(pane));
  show(fill(byId("pane"), pane?.element), pane);
  layOutCards();
  markOpenRows();
  pane?.showTab(tab);
  pane?.refresh();
  sendView();
  if (pane) listedItem()?.scrollIntoView({ block: "nearest" });
  else if (left?.isConnected) handleOf(left).focus();
}
