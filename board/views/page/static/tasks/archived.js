// The archived and removed tasks, shown on request. Each can be brought back.

import { change, link, resumeLink } from "../common/actions.js";
import { call } from "../common/connection.js";
import { byId, h, redraw, setText, show } from "../common/dom.js";
import { Fetching } from "../common/fetching.js";
import { isSearching, view } from "../common/filters.js";
import { Frame } from "../common/labels.js";
import { say } from "../common/words.js";

const list = h("ul.panel");
const frame = new Frame(byId("archived"), "archived", "inArchive", [list]);
const toggler = h("button.link.more", { id: "show-archive", click: toggle });
byId("archived").after(toggler);
const fetching = new Fetching(() => call("archived"), drawList);
let isOpen = false;
let totals = [];

export function drawArchived({ lists }) {
  totals = Object.values(lists).map(({ total }) => total);
  draw();
}

function toggle() {
  isOpen = !isOpen;
  draw();
}

/** A search lists these tasks among its hits. */
function draw() {
  const { project, agent, more } = view;
  setText(toggler, isOpen ? say("hideArchive") : say("showArchive"));
  show(toggler, !isSearching());
  fetching.want(isOpen && !isSearching() ? [project, agent] : null, [more.archived, totals]);
}

function drawList({ result, error }) {
  const { shown = [] } = result ?? {};
  if (result) frame.update(result);
  redraw(list, [shown, error?.message], () => (error ? h("li.problem", {}, error.message) : shown.map(line)));
  show(list, error || shown.length);
  show(byId("archived"), result || error);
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
