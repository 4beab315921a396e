// The files that a session changed. Git is asked only when the person looks, or refreshes.

import { call } from "../common/connection.js";
import { arrange, h, isLive, redraw, setText, show } from "../common/dom.js";
import { say } from "../common/words.js";
import { diff, lineCounts } from "../text/diff.js";

export class Changes {
  #name;
  #files = new Map();
  #news = ""; // what the session was last seen doing
  #loadedAt = null; // and what it was doing when the changes were fetched
  #isOwed = false; // They were asked for while the server was out of reach.
  #summary = h("strong");
  #outdated = h("span.outdated", { hidden: "" }, say("mayHaveChanged"));
  #problem = h("p.problem", { role: "alert" });
  #notes = h("ul.notes");
  #index = h("ul.index");
  #list = h("div");
  element = h(
    "div.scroller.changes",
    { tabindex: 0, role: "tabpanel", "aria-label": say("changes") },
    h("header", {}, this.#summary, this.#outdated, h("button.link", { click: () => this.#load() }, say("refresh"))),
    this.#problem,
    this.#notes,
    this.#index,
    this.#list,
  );

  constructor(name) {
    this.#name = name;
  }

  enter() {
    this.element.focus({ preventScroll: true });
    this.#load();
  }

  notice(news) {
    this.#news = JSON.stringify(news);
    if (this.#isOwed) this.#load();
    if (this.#loadedAt === "") this.#loadedAt = this.#news; // The pane opened on this tab.
    show(this.#outdated, this.#loadedAt && this.#loadedAt !== this.#news);
  }

  async #load() {
    if (!this.#files.size) setText(this.#summary, say("loading"));
    [this.#loadedAt, this.#isOwed] = [this.#news, false];
    show(this.#outdated, false);
    try {
      this.#draw(await call("diff", { name: this.#name }));
    } catch (error) {
      this.#isOwed = !isLive();
      if (this.#isOwed) return;
      if (!this.#files.size) this.#summary.replaceChildren();
      setText(this.#problem, error.message);
    }
  }

  #draw({ summary, notes, files }) {
    this.#problem.replaceChildren();
    setText(this.#summary, summary);
    redraw(this.#notes, notes, () => notes.map((note) => h("li", {}, note)));
    const sectionFor = ({ path }) => [path, this.#files.get(path) ?? h("details.file", { open: "" })];
    this.#files = new Map(files.map(sectionFor));
    for (const file of files) redraw(this.#files.get(file.path), file, () => section(file));
    arrange(this.#list, [...this.#files.values()]);
    const entry = (file) => {
      const click = () => this.#files.get(file.path).scrollIntoView();
      return h("li", {}, h("button", { click }, heading(file)));
    };
    const listed = files.length > 1 ? files.map(({ patch, ...rest }) => rest) : [];
    redraw(this.#index, listed, () => listed.map(entry));
  }
}

function heading({ path, status, added, removed }) {
  return [h("span.path", {}, path), h("span.how", {}, say(`status.${status}`)), lineCounts(added, removed)];
}

function section(file) {
  return [
    h("summary", {}, heading(file)),
    file.note && h("p.note", {}, file.note),
    file.patch.length && diff(file.patch),
  ];
}
