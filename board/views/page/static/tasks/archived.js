// The archived sessions that a search finds, each of which can be resumed.

import { resumeLink } from "../common/actions.js";
import { call } from "../common/connection.js";
import { byId, h, redraw, show } from "../common/dom.js";
import { view } from "../common/filters.js";
import { Frame } from "../common/labels.js";

const DELAY_MS = 200; // It takes a reading of every archive, so keystrokes are let pile up.

const list = h("ul.panel");
const frame = new Frame(byId("archived"), "archived", "inArchive", [list]);
let loadedFor = null;
let pending;

export function drawArchived({ lists }) {
  const { query, project, agent, unread, more } = view;
  const isSought = Boolean(query.trim()) && !unread;
  const totals = Object.values(lists).map(({ total }) => total);
  const state = JSON.stringify(isSought && [query, project, agent, more.archived, totals]);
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
    show(byId("archived"), true);
    return redraw(list, error.message, () => h("li.problem", {}, error.message));
  }
  if (state !== loadedFor) return;
  frame.update(found);
  redraw(list, found.shown, () => found.shown.map(line));
  show(byId("archived"), found.matching);
}

function line({ session, title, folder, agent }) {
  return h(
    "li",
    { "data-item": "", tabindex: 0 },
    h("span.title", { title }, title),
    session && resumeLink(session),
    h("span.agent", { title: folder }, [agent, folder].filter(Boolean).join(" · ")),
  );
}
