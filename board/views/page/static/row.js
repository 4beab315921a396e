// One task: a summary line that opens into its steps, its last exchange and its actions.

import { attempt, link, once, restore, sessionLinks } from "./actions.js";
import { call } from "./connection.js";
import { h, redraw, setText, show } from "./dom.js";
import { exchange, progress, tags } from "./labels.js";
import { say } from "./words.js";

const CLOSED = ["done", "cancelled"];

export class Row {
  #mark = h("span.mark");
  #age = h("span.age");
  #summary = h("button.summary", { "aria-expanded": "false", click: () => this.#toggle() });
  #details = h("div.details", { hidden: "" });
  element = h("li.row", { "data-item": "" }, this.#mark, this.#summary, this.#details);
  #row;

  update(row, shelf) {
    this.#row = row;
    const { age, updatedAt, ...lasting } = row;
    const canTick = row.handKept && !row.host && shelf !== "done";
    this.element.classList.toggle("unread", row.unread);
    setText(this.#age, row.handKept && !updatedAt ? "" : age);
    this.#age.title = updatedAt ? new Date(updatedAt).toLocaleString() : "";
    redraw(this.#mark, [canTick, row.title], () => canTick && tickBox(row.title, row.key));
    redraw(this.#summary, [lasting, shelf], () => summary(row, shelf, this.#age));
    redraw(this.#details, [lasting, shelf], () => details(row, shelf, canTick));
  }

  #toggle() {
    const opening = this.#details.hidden;
    show(this.#details, opening);
    this.#summary.ariaExpanded = opening;
    if (opening && this.#row.unread && !this.#row.host) markRead(this.#row, true);
  }
}

function summary(row, shelf, age) {
  const isOpen = shelf === "working" || shelf === "waiting";
  const step = shelf !== "done" && row.step !== row.title && row.step;
  const isTitle = row.title.endsWith("…") && row.prompt.startsWith(row.title.slice(0, -1));
  const prompt = isOpen && !isTitle && row.prompt !== row.title && row.prompt;
  const said = (isOpen || row.unread) && (row.offer || row.message);
  const line = (kind, text) => text && h(`span.line.${kind}`, {}, text);
  return [
    h("span.name", {}, h("span.title", {}, row.title), ...tags(row)),
    h("span.facts", {}, progress(row), h("span.agent", {}, row.agent), age),
    line("step", step),
    line("prompt", prompt),
    line("said", said),
  ];
}

function details(row, shelf, canTick) {
  const steps = row.steps.map(([status, text], index) => {
    const box = canTick && !CLOSED.includes(status) && tickBox(text, row.key, [index, text]);
    const mark = box || h("span.status", { role: "img", "aria-label": say(`step_${status}`) });
    return h(`li.${status}`, {}, mark, h("span", {}, text));
  });
  return [
    steps.length && h("ol.steps", {}, steps),
    exchange(row),
    h("p.links", {}, row.host ? say("readOnly", row) : links(row, shelf)),
  ];
}

function links(row, shelf) {
  const archive = () => attempt(call("archive", { key: row.key }), say("archived", row));
  const toggleRead = () => markRead(row, row.unread);
  return [
    row.dismissed.length && link("bringBack", "u", () => restore(row.dismissed.map((c) => c.id))),
    ...sessionLinks(row),
    row.reviewId && link(row.unread ? "markRead" : "markUnread", "m", toggleRead),
    (shelf === "done" || shelf === "stopped") && link("archive", "A", archive),
  ];
}

function tickBox(text, key, step = null) {
  return h("button.tick", {
    "aria-label": say("tick", { text }),
    title: say("tick", { text }),
    "data-key": step ? null : "t",
    click: once(() => attempt(call("tick", { key, step }), say("ticked", { text }))),
  });
}

function markRead(row, read) {
  return attempt(call("mark_read", { review_id: row.reviewId, read }));
}
