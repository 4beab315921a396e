// What this tab wants to see. The server does the narrowing, and sends only what is left.

import { call } from "./connection.js";
import { byId, h, redraw, setText, show } from "./dom.js";
import { say } from "./words.js";

const MORE = 50;

const NO_FILTERS = { query: "", project: "", agent: "", unread: false };
const stored = JSON.parse(sessionStorage.getItem("filters"));

let onBoard = { projects: [], agents: [] };
let found = { projects: [], agents: [] };

export const view = { ...NO_FILTERS, ...stored, more: {}, kept: [], session: "" };

export const isNarrowed = () => Boolean(view.query || view.project || view.agent || view.unread);

/** What is ready to review is all on the board, so that filter leaves the past out. */
export const isSearching = () => Boolean(view.query.trim()) && !view.unread;

/** Without a server it does nothing; the next connection sends the view again. */
export function sendView() {
  return call("look", { view }).catch(() => {});
}

export function showMore(name) {
  view.more[name] = (view.more[name] ?? 0) + MORE;
  sendView();
}

/** A row that the person has opened stays listed, although it is no longer to review. */
export function keepListed(key) {
  if (!view.unread || view.kept.includes(key)) return;
  view.kept.push(key);
  sendView();
}

export function clearFilters() {
  for (const name of ["query", "project", "agent"]) byId(name).value = "";
  narrow(NO_FILTERS);
}

export function setUpFilters() {
  byId("query").value = view.query;
  byId("unread").ariaPressed = view.unread;
  for (const name of ["query", "project", "agent"]) {
    // What an input method shows while it composes is a spelling, and not yet a word.
    const take = ({ target, isComposing }) => isComposing || narrow({ [name]: target.value });
    for (const event of ["input", "compositionend"]) byId(name).addEventListener(event, take);
  }
  byId("unread").addEventListener("click", () => narrow({ unread: !view.unread }));
}

export function drawFilters({ projects, agents, unread, onlyProject }) {
  onBoard = { projects, agents, onlyProject };
  drawSelects();
  setText(byId("unread"), say("toReview", { n: unread }));
  show(byId("unread"), unread || view.unread);
}

/** A search also finds sessions of projects and agents that are no longer on the board. */
export function offerFound({ projects = [], agents = [] }) {
  found = { projects, agents };
  drawSelects();
}

function drawSelects() {
  const { projects, agents, onlyProject } = onBoard;
  drawChoices("project", onlyProject ?? say("allProjects"), onlyProject ? [] : [...projects, ...found.projects]);
  drawChoices("agent", say("allAgents"), [...agents, ...found.agents]);
}

function narrow(change) {
  Object.assign(view, change, { more: {}, kept: [] });
  sessionStorage.setItem("filters", JSON.stringify(view, Object.keys(NO_FILTERS)));
  byId("unread").ariaPressed = view.unread;
  sendView();
}

function drawChoices(name, all, values) {
  const select = byId(name);
  const listed = [...new Set([...values, view[name]])].filter(Boolean);
  redraw(select, [all, listed], () => [
    h("option", { value: "" }, all),
    ...listed.map((value) => h("option", { value }, value)),
  ]);
  if (select.value !== view[name]) select.value = view[name];
}
