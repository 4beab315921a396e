// What the search finds in all time, less what the lists above show already.

import { change, link, resumeLink } from "../common/actions.js";
import { opening } from "../common/address.js";
import { call } from "../common/connection.js";
import { arrange, byId, h, keepingFocus, redraw, setText, show } from "../common/dom.js";
import { Fetching } from "../common/fetching.js";
import { isSearching, offerFound, view } from "../common/filters.js";
import { Frame, steps } from "../common/labels.js";
import { say } from "../common/words.js";
import { markOpenRows } from "../tasks/shelves.js";
import { indexingNote } from "./indexing.js";

const status = h("div.status", { role: "status" });
const list = h("ul.panel");
const frame = new Frame(byId("found"), "found", "found", [status, list]);
const fetching = new Fetching(() => call("found"), take);
let items = new Map();
let answered = Promise.withResolvers();
let answer = {};
let above = []; // the cards and rows that match

export function drawHits({ lists }) {
  const { query, project, agent, more } = view;
  const all = Object.values(lists);
  const version = all.map(({ total, matching, shown }) => [total, matching, shown.map(({ key }) => key)]);
  above = all.flatMap(({ shown }) => shown);
  fetching.want(isSearching() ? [query, project, agent] : null, [version, more.found]);
  draw(answer);
}

/** Resolves once the present search has its first answer. */
export const hitsDrawn = () => isSearching() && answered.promise;

function take(latest) {
  answer = latest;
  if (answer.result || !isSearching()) offerFound(answer.result ?? {});
  keepingFocus(() => draw(answer));
  if (answer.result || answer.error) answered.resolve();
  else answered = Promise.withResolvers();
}

function draw({ result, error }) {
  const { hits: all = [], total = 0, summary, notices = [], indexing, hasMore } = result ?? {};
  // The board may have moved on since the answer.
  const names = new Set(above.flatMap(({ key, session }) => [key, session]).filter(Boolean));
  const hits = all.filter(({ key, session }) => !names.has(key) && !names.has(session));
  const verdict = !above.length && !error && (result ? summary : say("searching"));
  const said = total ? total > all.length && !hasMore && summary : verdict;
  frame.update({ total, matching: total, shown: all });
  if (!total) setText(frame.count, "");
  show(frame.more, hasMore);
  redraw(status, [said, notices, indexing, error?.message], () => [
    said && h("p.panel.blank", {}, said),
    indexingNote(indexing),
    ...[...notices, error?.message].map((text) => text && h("p.problem", {}, text)),
  ]);
  const former = items;
  items = new Map();
  for (const hit of hits) {
    const id = hit.session || hit.key || hit.filedAs || `${hit.project}\n${hit.title}`;
    const item = former.get(id) ?? h("li.hit", { "data-item": "", "data-session": hit.session });
    redraw(item, hit, () => parts(hit));
    items.set(items.has(id) ? `${id} ${items.size}` : id, item);
    former.delete(id);
  }
  arrange(list, [...items.values()]);
  show(list, hits.length);
  show(byId("found"), isSearching() && (hits.length || status.firstChild));
  markOpenRows();
}

/** One whose session cannot be read unfolds into what its task held. */
function parts(hit) {
  const { session, actions, filedAs, notes } = hit;
  const excerpt = hit.excerpt.map(([text, style]) => (style ? h("mark", {}, text) : text));
  const summary = [
    h("span.title", {}, hit.title),
    excerpt.length && h("span.excerpt", {}, h("span.agent", {}, `${hit.label} · `), excerpt),
    h("span.agent", { title: hit.folder }, hit.about),
  ];
  const held = [hit.folder, ...notes].map((text) => text && h("p", {}, text));
  const rest = h("div.held", {}, held, hit.steps.length && steps(hit.steps));
  return [
    actions.includes("open")
      ? h("a.summary", opening(session), summary)
      : h("details", {}, h("summary.summary", {}, summary), rest),
    h(
      "span.links",
      {},
      actions.includes("resume") && resumeLink(session),
      filedAs && link("restoreTask", "B", () => change("restore_task", { key: filedAs })),
    ),
  ];
}
