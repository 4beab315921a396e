// One task: a summary line that opens into its steps, its last exchange and its actions.

import { actionLinks, attempt, markRead, once } from "../common/actions.js";
import { Card } from "../cards/card.js";
import { call } from "../common/connection.js";
import { h, redraw, setText, show } from "../common/dom.js";
import { keepListed } from "../common/filters.js";
import { exchange, progress, tags } from "../common/labels.js";
import { say } from "../common/words.js";

const CLOSED = ["done", "cancelled"];

export class Row {
  #mark = h("span.mark");
  #age = h("span.age");
  #summary = h("button.summary", { "aria-expanded": "false", click: () => this.#toggle() });
  #details = h("div.details", { hidden: "" });
  element = h("li.row", { "data-item": "" }, this.#mark, this.#summary, this.#details);
  #question = null;
  #row;

  update(row) {
    this.#row = row;
    const { age, updatedAt, ...lasting } = row;
    const canTick = row.actions.includes("tick");
    this.element.classList.toggle("asks", Boolean(row.question));
    this.element.classList.toggle("unread", row.unread);
    setText(this.#age, age);
    this.#age.title = updatedAt ? new Date(updatedAt).toLocaleString() : "";
    redraw(this.#mark, [canTick, row.title], () => canTick && tickBox(row.title, row.key));
    redraw(this.#summary, lasting, () => summary(row, this.#age));
    redraw(this.#details, lasting, () => details(row, canTick));
    this.#drawQuestion(row.question);
  }

  /** It is answered as a card is. If it goes, Needs you shows what was typed in it. */
  #drawQuestion(listed) {
    if (this.#question && this.#question.id !== listed?.id) {
      this.#question.card.element.remove();
      this.#question = null;
    }
    if (!listed) return;
    this.#question ??= { id: listed.id, card: new Card(() => {}) };
    const { card } = this.#question;
    card.update(listed);
    delete card.element.dataset.item; // Keys reach it through its row.
    if (!card.element.isConnected) this.element.append(card.element);
  }

  #toggle() {
    const opening = this.#details.hidden;
    show(this.#details, opening);
    this.#summary.ariaExpanded = opening;
    keepListed(this.#row.key);
    if (opening && this.#row.unread && !this.#row.host) markRead(this.#row, true);
  }
}

function summary(row, age) {
  return [
    h("span.name", {}, h("span.title", {}, row.title), ...tags(row)),
    h("span.facts", {}, progress(row), h("span.agent", {}, row.agent), age),
    ...row.lines.map(([text, kind]) => h(`span.line.${kind}`, {}, text)),
  ];
}

function details(row, canTick) {
  const steps = row.steps.map(([status, text], index) => {
    const box = canTick && !CLOSED.includes(status) && tickBox(text, row.key, [index, text]);
    const mark = box || h("span.status", { role: "img", "aria-label": say(`step_${status}`) });
    return h(`li.${status}`, {}, mark, h("span", {}, text));
  });
  return [
    steps.length && h("ol.steps", {}, steps),
    exchange(row),
    h("p.links", {}, row.host ? say("readOnly", row) : actionLinks(row)),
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
