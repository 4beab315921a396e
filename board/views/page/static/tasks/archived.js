// The archived and removed tasks, shown on request or by a search. Each can be brought back.

import { change, link, resumeLink } from "../common/actions.js";
import { call } from "../common/connection.js";
import { byId, h, redraw, setText, show } from "../common/dom.js";
import { view } from "../common/filters.js";
import { Frame } from "../common/labels.js";
import { say } from "../common/words.js";

const DELAY_MS = 200; // It takes a reading of every archive, so keystrokes are let pile up.

const list = h("ul.panel");
const frame = new Frame(byId("archived"), "archived", "inArchive", [list]);
const toggler = h("button.link.more", { id: "show-archive", click: toggle });
byId("archived").after(toggler);
let isOpen = false;
let totals = [];
let loadedFor = null;
let pending;

export function drawArchived({ lists }) {
  totals = Object.values(lists).map(({ total }) => total);
  draw();
}

function toggle() {
  isOpen = !isOpen;
  draw();
}

function draw() {
  const { query, project, agent, unread, more } = view;
  const isSought = isOpen || (Boolean(query.trim()) && !unread);
  const state = JSON.stringify(isSought && [isOpen, query, project, agent, more.archived, totals]);
  setText(toggler, isOpen ? say("hideArchive") : say("showArchive"));
  show(toggler, isOpen || !isSought);
  if (state === loadedFor) return;
  loadedFor = state;
  clearTimeout(pending);
  if (isSought) pending = setTimeout(load, DELAY_MS, state);
  else show(byId("archived"), false);
}

async function load(state) {
  let found;
  try {
    found = await call("archived");
  } catch (error) {
    loadedFor = null;
    for (const element of [byId("archived"), list]) show(element, true);
    return redraw(list, error.message, () => h("li.problem", {}, error.message));
  }
  if (state !== loadedFor) return;
  frame.update(found);
  redraw(list, found.shown, () => found.shown.map(line));
  show(list, found.matching);
  show(byId("archived"), isOpen || found.matching);
}

function line({ key, session, title, label, date, project, agent, folder }) {
  const restore = link("restoreTask", "B", () => change("restore_task", { key }));
  const facts = [label, date, project, agent, folder].filter(Boolean).join(" · ");
  return h(
    "li",
    { "data-item": "", tabindex: 0 },
    h("span.title", { title }, title),
    h("span.links", {}, session && resumeLink(session), restore),
    h("span.agent", { title: facts }, facts),
  );
}
