// Tokens and cost in History: a chart by day, or a ranking by project, model or session.

import { opening } from "../common/address.js";
import { call } from "../common/connection.js";
import { h, redraw, setText, show } from "../common/dom.js";
import { Fetching } from "../common/fetching.js";
import { view } from "../common/filters.js";
import { lang, say } from "../common/words.js";
import { axisOf, checkDay, dateText, dayRadio, sized } from "./days.js";
import { indexingNote } from "./indexing.js";

const GROUPINGS = ["day", "project", "model", "session"];
const KINDS = ["inputTokens", "outputTokens", "cacheCreationTokens", "cacheReadTokens"];
const PATIENCE_MS = 2000;
const MOST_ROWS = 100;

const tabs = GROUPINGS.map((name) => h("button", { click: () => group(name) }, say(`by_${name}`)));
const total = h("p.total");
const chart = h("div.columns", { role: "radiogroup", "aria-label": say("usagePerDay") });
const scales = h("div.scales", { "aria-hidden": "true" });
const axis = h("p.axis", { "aria-hidden": "true" });
const day = h("div.day");
const byDay = h("div", {}, h("div.plot", {}, scales, chart), axis, day);
const ranking = h("div.ranking", { tabindex: 0, role: "group", "aria-label": say("usage") });
const notes = h("div.notes");
const scope = h("p.notes", {}, say("usageUnfiltered"));
const groupings = h("span.groupings", { role: "group", "aria-label": say("groupBy") }, tabs);

export const usagePanel = h(
  "section.panel",
  { id: "usage", "aria-label": say("usage") },
  h("div.heading", {}, h("h3", {}, say("usage")), groupings),
  total,
  byDay,
  ranking,
  notes,
  scope,
);

let by = "day";
let days = null;
let boardState = null;
let picked = null;
const fetching = new Fetching(() => call("usage", { days, by, project: view.project }), draw, PATIENCE_MS);

export function drawUsage(span, state) {
  [days, boardState] = [span, state];
  tabs.forEach((tab, index) => (tab.ariaPressed = GROUPINGS[index] === by));
  show(scope, view.query || view.agent);
  fetching.want([days, by, view.project], state);
}

function group(name) {
  by = name;
  drawUsage(days, boardState);
}

function draw({ result: report, error }) {
  // Its height is held while it is empty, so that the page does not jump under the pointer.
  usagePanel.style.minHeight = report || error ? "" : `${usagePanel.offsetHeight}px`;
  const isUsed = Boolean(report?.totals.totalTokens);
  setText(total, isUsed ? figures(report.totals) : "");
  show(byDay, isUsed && by === "day");
  show(ranking, isUsed && by !== "day");
  redraw(notes, [report, error?.message], () => [
    indexingNote(report?.indexing),
    error && h("p.problem", {}, error.message),
    isUsed && legend(report),
    ...(report?.notes ?? []).map((note) => h("p", {}, note)),
  ]);
  if (isUsed) (by === "day" ? drawDays : drawRanking)(report.rows);
}

function figures({ costText, tokensText }) {
  return say("costAndTokens", { cost: costText, tokens: tokensText });
}

function legend({ rows, totals: { cost, estimatedCost } }) {
  const key = (kind, label) => h("span", {}, h(`i.${kind}`), say(label));
  const hasUnknown = by === "day" && rows.some((row) => row.cost === null);
  return h(
    "p.legend",
    {},
    cost > estimatedCost && key("own", "ownCost"),
    estimatedCost && key("estimated", "estimatedCost"),
    hasUnknown && h("span", {}, h("span.unknown", {}, "?"), say("costUnknown")),
  );
}

const largest = (rows, field) => rows.reduce((most, row) => (row[field] > most[field] ? row : most));

/** An unknown cost has a question mark, where a bar of no length would say that it was free. */
function costBar({ cost, estimatedCost }, most) {
  if (cost === null) return h("span.unknown", {}, "?");
  return sized(h(cost ? "span.cost" : "span.nothing", {}, sized(h("span.estimated"), estimatedCost, cost)), cost, most);
}

function drawDays(rows) {
  const [dearest, busiest] = [largest(rows, "cost"), largest(rows, "totalTokens")];
  const column = (row) => {
    const label = `${dateText(row.key)}: ${figures(row)}`;
    const input = () => {
      picked = row.key;
      drawDays(rows);
    };
    const tokens = sized(h(row.totalTokens ? "span.tokens" : "span.nothing"), row.totalTokens, busiest.totalTokens);
    const bars = [costBar(row, dearest.cost), tokens].map((bar) => h("span.slot", { "aria-hidden": "true" }, bar));
    return h("label", { title: label }, dayRadio("usage-day", label, input), bars);
  };
  const shown = rows.find(({ key }) => key === picked) ?? rows.findLast(({ totalTokens }) => totalTokens);
  checkDay(chart, rows.indexOf(shown), () => redraw(chart, rows, () => rows.map(column)));
  redraw(scales, rows, () => [
    h("span", {}, dearest.cost ? say("costScale", { most: dearest.costText }) : say("cost")),
    h("span", {}, say("tokensScale", { most: busiest.tokensText })),
  ]);
  redraw(axis, rows, () => axisOf(rows.map(({ key }) => key)));
  const count = (kind) => h("div", {}, h("dt", {}, say(kind)), h("dd", {}, shown[kind].toLocaleString(lang)));
  redraw(day, shown, () => [h("h4", {}, `${dateText(shown.key)}: ${figures(shown)}`), h("dl", {}, KINDS.map(count))]);
}

function drawRanking(rows) {
  const most = largest(rows, "cost").cost;
  const line = (row) => {
    const name = h(row.session ? "a" : "span", { title: row.label, ...(row.session && opening(row.session)) }, row.label);
    const bar = row.cost !== null && h("span.track", { "aria-hidden": "true" }, costBar(row, most));
    return h("tr", {}, h("th", { scope: "row" }, name, bar), h("td", {}, row.tokensText), h("td", {}, row.costText));
  };
  const headings = [`by_${by}`, "tokens", "cost"].map((label) => h("th", { scope: "col" }, say(label)));
  redraw(ranking, [by, rows], () => [
    h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows.slice(0, MOST_ROWS).map(line))),
    rows.length > MOST_ROWS && h("p.notes", {}, say("more", { n: rows.length - MOST_ROWS })),
  ]);
}
