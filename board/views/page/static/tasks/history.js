// Finished work: a bar for each day, and the tasks of the day that is picked.

import { call } from "../common/connection.js";
import { byId, fill, h, redraw } from "../common/dom.js";
import { Fetching } from "../common/fetching.js";
import { view } from "../common/filters.js";
import { say } from "../common/words.js";
import { axisOf, checkDay, dateText, dayRadio, sized } from "../past/days.js";
import { drawUsage, usagePanel } from "../past/usage.js";

const SPANS = [7, 14, 30, 90];
const DEFAULT_SPAN = 14;
const PATIENCE_MS = 1000;
const REFRESH_MS = 60_000; // Transcripts grow, and the board's day ends, without any change to the board.

const span = h(
  "select",
  { "aria-label": say("period"), input: ask },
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
  usagePanel,
);

let answer = {};
let picked = null;
let version = null;
const load = () => call("history", { days: Number(span.value) });
const fetching = new Fetching(load, (latest) => draw((answer = latest)), PATIENCE_MS);

export function drawHistory({ lists }) {
  const { total: done, shown } = lists.done;
  version = [done, shown.map(({ key, title, updatedAt }) => [key, title, updatedAt])];
  ask();
}

function ask() {
  const state = [version, Math.floor(Date.now() / REFRESH_MS)];
  fetching.want([span.value, view.query, view.project, view.agent], state);
  drawUsage(Number(span.value), state);
}

const refresh = () => version && !document.hidden && ask();
setInterval(refresh, REFRESH_MS);
document.addEventListener("visibilitychange", refresh);

/** Until the answer comes the chart keeps its place, with nothing in it. */
function draw({ result: days, error }) {
  total.textContent = days?.reduce((sum, { count }) => sum + count, 0) ?? "";
  chart.classList.toggle("stale", !days);
  day.style.minHeight = days || error ? "" : `${day.offsetHeight}px`;
  if (!days) return redraw(day, [error?.message], () => error && h("p.problem", {}, error.message));
  const most = Math.max(1, ...days.map(({ count }) => count));
  const shown = days.find(({ date }) => date === picked) ?? days.findLast(({ count }) => count) ?? days.at(-1);
  const counts = days.map(({ date, count }) => [date, count]);
  checkDay(chart, days.indexOf(shown), () => redraw(chart, counts, () => days.map((d) => bar(d, most, days.length))));
  fill(axis, axisOf(days.map(({ date }) => date)));
  const { date, count, tasks } = shown;
  redraw(day, shown, () => [
    h("h3", {}, say("finishedOn", { date: dateText(date), n: count })),
    count && h("ul", { tabindex: 0, "aria-label": dateText(date) }, tasks.map(line)),
    count > tasks.length && h("p", {}, say("more", { n: count - tasks.length })),
  ]);
}

function bar({ date, count }, most, bars) {
  const label = say("finishedOn", { date: dateText(date), n: count });
  const input = () => {
    picked = date;
    draw(answer);
  };
  const column = sized(h("span", {}, count && bars <= DEFAULT_SPAN && h("b", {}, `${count}`)), count, most);
  return h(count ? "label" : "label.none", { title: label }, dayRadio("day", label, input), column);
}

function line({ title, project, agent }) {
  const origin = [project, agent].filter(Boolean).join(" · ");
  return h("li", {}, h("span", { title }, title), h("span", {}, origin));
}
