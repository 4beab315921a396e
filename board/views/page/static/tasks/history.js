// Finished work: a bar for each day, and the tasks of the day that is picked.

import { call } from "../common/connection.js";
import { byId, fill, h, redraw } from "../common/dom.js";
import { view } from "../common/filters.js";
import { lang, say } from "../common/words.js";

const SPANS = [7, 14, 30, 90];
const DEFAULT_SPAN = 14;
const DELAY_MS = 1000; // It takes a whole reading of the board, so changes are let pile up.

const span = h(
  "select",
  { "aria-label": say("period"), input: load },
  SPANS.map((n) => h("option", { value: n }, say("lastDays", { n }))),
);
const total = h("span.count");
const chart = h("div.chart", { role: "radiogroup", "aria-label": say("finishedPerDay") });
const axis = h("p.axis", { "aria-hidden": "true" });
const day = h("div.day");
span.value = DEFAULT_SPAN;
byId("history").ariaLabel = say("history");
byId("history").append(
  h("header", {}, h("h2", {}, say("history"), " ", total), span),
  h("div.panel", {}, chart, axis, day),
);

let days = [];
let picked = null;
let loadedFor = null;
let pending = null;

export function drawHistory({ lists }) {
  const { query, project, agent } = view;
  const { total: done, shown } = lists.done;
  const state = JSON.stringify([done, shown[0]?.key, query, project, agent, new Date().getDate()]);
  if (state !== loadedFor) pending ??= setTimeout(load, days.length ? DELAY_MS : 0);
  loadedFor = state;
}

async function load() {
  pending = null;
  try {
    days = await call("history", { days: Number(span.value) });
  } catch (error) {
    loadedFor = null;
    return redraw(day, error.message, () => h("p.problem", {}, error.message));
  }
  const hadFocus = chart.contains(document.activeElement);
  const most = Math.max(1, ...days.map(({ count }) => count));
  total.textContent = days.reduce((sum, { count }) => sum + count, 0);
  redraw(chart, days.map(({ date, count }) => [date, count]), () => days.map((d) => bar(d, most)));
  fill(axis, [days[0], days.at(-1)].map(({ date }) => h("span", {}, dateText(date))));
  drawDay();
  if (hadFocus) chart.querySelector(":checked").focus({ preventScroll: true });
}

function bar({ date, count }, most) {
  const label = say("finishedOn", { date: dateText(date), n: count });
  const input = () => {
    picked = date;
    drawDay();
  };
  const column = h("span", {}, count && days.length <= DEFAULT_SPAN && h("b", {}, `${count}`));
  column.style.setProperty("--share", count / most);
  const radio = h("input.unseen", { type: "radio", name: "day", "aria-label": label, input });
  return h(count ? "label" : "label.none", { title: label }, radio, column);
}

function drawDay() {
  const shown =
    days.find(({ date }) => date === picked) ?? days.findLast(({ count }) => count) ?? days.at(-1);
  chart.children[days.indexOf(shown)].firstChild.checked = true;
  const { date, count, tasks } = shown;
  redraw(day, shown, () => [
    h("h3", {}, say("finishedOn", { date: dateText(date), n: count })),
    count && h("ul", { tabindex: 0, "aria-label": dateText(date) }, tasks.map(line)),
    count > tasks.length && h("p", {}, say("more", { n: count - tasks.length })),
  ]);
}

function line({ title, project, agent }) {
  const origin = [project, agent].filter(Boolean).join(" · ");
  return h("li", {}, h("span", { title }, title), h("span", {}, origin));
}

function dateText(date) {
  const format = { month: "short", day: "numeric", weekday: "short" };
  return new Date(`${date}T12:00`).toLocaleDateString(lang, format);
}
