// Working, waiting, stopped and done, each by project. Rows keep their order while they stay.

import { arrange, byId, h, setText, show } from "../common/dom.js";
import { isNarrowed, isSearching, view } from "../common/filters.js";
import { Frame, SHELF_LABELS } from "../common/labels.js";
import { Row } from "./row.js";
import { lang, say } from "../common/words.js";

const HINTS = { setup: "hintSetup", doctor: "hintDoctor", 'add "…"': "hintAdd" };

const byName = new Intl.Collator(lang, { numeric: true }).compare;
const urgency = (row) => 2 * row.isDue + Boolean(row.question);

class Shelf {
  #body = h("div.panel");
  #groups = new Map();
  #order = new Map();

  constructor(name) {
    this.name = name;
    this.element = h("section.shelf", { id: name });
    this.frame = new Frame(this.element, name, SHELF_LABELS[name], [this.#body]);
  }

  update(list, rowFor) {
    this.frame.update(list);
    show(this.element, list.matching);
    const steady = this.#steady(list.shown).sort((a, b) => urgency(b) - urgency(a));
    const byProject = Map.groupBy(steady, (row) => row.project);
    const first = (project) => urgency(byProject.get(project)[0]);
    const projects = [...byProject.keys()].sort((a, b) => first(b) - first(a) || byName(a, b));
    this.#groups = new Map(projects.map((name) => [name, this.#groups.get(name) ?? group(name)]));
    arrange(this.#body, [...this.#groups.values()]);
    for (const [project, element] of this.#groups) {
      const rows = byProject.get(project).map((row) => rowFor(row).element);
      arrange(element.lastChild, rows);
    }
  }

  /** Rows that were here refill the places that they hold together, in their former order. */
  #steady(rows) {
    const place = (row) => this.#order.get(row.key);
    const known = rows.filter((row) => place(row) >= 0).sort((a, b) => place(a) - place(b));
    const ordered = rows.map((row) => (place(row) >= 0 ? known.shift() : row));
    this.#order = new Map(ordered.map((row, index) => [row.key, index]));
    return ordered;
  }
}

const group = (project) => h("div.project", {}, h("h3", { title: project }, project), h("ul"));

const shelves = Object.keys(SHELF_LABELS).map((name) => new Shelf(name));
const hints = Object.entries(HINTS).flatMap(([command, hint]) => [
  h("dt", {}, h("code", {}, `agent-board ${command}`)),
  h("dd", {}, say(hint)),
]);
const empty = h("div.panel.blank", {}, h("p"), h("dl", {}, hints));
const noMatch = h("p.panel.blank", {}, say("noMatch"));
byId("shelves").prepend(...shelves.map((shelf) => shelf.element), empty, noMatch);

let rows = new Map();

export function drawShelves({ lists, error, onlyProject }) {
  const former = rows;
  rows = new Map();
  const rowFor = (listed) => {
    const id = `${listed.key} ${listed.session}`;
    const row = former.get(id) ?? new Row(listed);
    rows.set(id, row);
    row.update(listed);
    return row;
  };
  for (const shelf of shelves) shelf.update(lists[shelf.name], rowFor);
  const isEmpty = Object.values(lists).every((list) => !list.total);
  setText(empty.firstChild, say(onlyProject ? "emptyProject" : "empty", { project: onlyProject }));
  show(empty, isEmpty && !error && !isSearching());
  show(noMatch, !isEmpty && !rows.size && isNarrowed() && !isSearching());
  markOpenRows();
}

export function markOpenRows() {
  for (const element of byId("shelves").querySelectorAll(".row, .hit")) {
    element.classList.toggle("open", Boolean(view.session) && element.dataset.session === view.session);
  }
}
