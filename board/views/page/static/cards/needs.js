// The list of cards. While the pointer or a reply is in it, nothing there changes places.

import { link } from "../common/actions.js";
import { Card } from "./card.js";
import { arrange, byId, h, setText, show } from "../common/dom.js";
import { allDrafts } from "../common/drafts.js";
import { clearFilters, view } from "../common/filters.js";
import { Frame } from "../common/labels.js";
import { pointerOn } from "../common/steadiness.js";
import { say } from "../common/words.js";

const RECHECK_MS = 250;

const list = h("div.cards");
const calm = h("p.panel.calm");
const hiddenCount = h("span");
const filtered = h("p.filtered", {}, hiddenCount, " ", link("clearFilters", null, clearFilters));
const frame = new Frame(byId("needs"), "needs", "needs", [list, calm, filtered]);

const cards = new Map();
const unseenDrafts = allDrafts().filter((draft) => draft.card);
let onRows = [];
let wanted = [];
let placed = [];
let isCalm = false;
let recheck;

export function drawNeeds({ lists: { needs }, open, questions, dismissed, error, calm: [calmText, colour] }) {
  frame.update(needs);
  byId("needs").classList.toggle("asking", needs.total > 0);
  isCalm = Boolean(calmText);
  setText(calm, calmText);
  calm.classList.toggle("yellow", colour === "yellow");
  show(filtered, needs.matching < needs.total);
  setText(hiddenCount, say("hiddenByFilter", { n: needs.total - needs.matching }));

  wanted = needs.shown.map(cardFor);
  const stillOpen = new Set(open.map(([, id]) => id));
  const putAway = new Set(dismissed);
  const leftRows = onRows.filter((id) => !questions.includes(id));
  if (leftRows.length) unseenDrafts.push(...allDrafts().filter(({ card }) => leftRows.includes(card?.id)));
  onRows = questions;
  // A card that went while the page was closed comes back once, to show what was typed in it.
  for (const { card } of error ? [] : unseenDrafts.splice(0)) {
    const isOpen = stillOpen.has(card.id) || questions.includes(card.id);
    if (!isOpen) cardFor(card);
  }
  // While the board cannot be read whole, a missing card may still be waiting.
  for (const [id, card] of cards) {
    if (!stillOpen.has(id) && (!error || card.wasAnswered)) card.leave(putAway.has(id));
  }
  layOutCards();
}

function cardFor(listed) {
  const { id } = listed;
  if (!cards.has(id)) cards.set(id, new Card(layOutCards));
  cards.get(id).update(listed);
  return cards.get(id);
}

/** The open session's cards are in its pane, and each leaves a stand-in in the list. */
export function layOutCards() {
  const pane = byId("pane-cards");
  const isInPane = (card) => Boolean(pane) && card.session === view.session;
  const pointer = pointerOn(list) ?? (pane && pointerOn(pane));
  const isHeld = ({ element }) =>
    pointer !== null && element.isConnected && element.getBoundingClientRect().top <= pointer;
  const stays = (card) =>
    card.isGone ? !card.isClosed && (card.hasMoreToSay || isHeld(card)) : wanted.includes(card);
  // A card that a filter was hiding comes back when it goes, if a reply was left in it.
  const gone = [...cards.values()].filter((card) => card.isGone);
  const kept = [...new Set([...placed, ...gone])].filter(stays);
  const settled = inOrder(kept);
  const isBusy = pointer !== null || document.querySelector(".cards textarea:focus");
  placed = isBusy ? [...new Set([...kept, ...settled])] : settled;

  for (const [id, card] of cards) if (card.isGone && !placed.includes(card)) cards.delete(id);
  if (pane) arrange(pane, placed.filter(isInPane).map((card) => card.element));
  arrange(list, placed.map((card) => (isInPane(card) ? card.standIn : card.element)));
  joinRepeats(placed.filter(isInPane));
  joinRepeats(placed.filter((card) => !isInPane(card)));
  show(calm, isCalm && !placed.length);

  clearTimeout(recheck);
  if (placed.some((card, index) => card.isGone || card !== settled[index])) {
    recheck = setTimeout(layOutCards, RECHECK_MS);
  }
}

/** Newest first, with each group together, and cards that have gone where they were. */
function inOrder(kept) {
  const ordered = [...Map.groupBy(wanted, (card) => card.group || card).values()].flat();
  kept.forEach((card, index) => {
    if (!card.isGone) return;
    const follower = kept.slice(index).find((each) => !each.isGone);
    ordered.splice(follower ? ordered.indexOf(follower) : ordered.length, 0, card);
  });
  return ordered;
}

function joinRepeats(neighbours) {
  const runs = [];
  for (const card of neighbours) {
    if (card.group && card.group === runs.at(-1)?.[0].group) runs.at(-1).push(card);
    else runs.push([card]);
  }
  for (const run of runs) for (const card of run) card.join(run);
}
