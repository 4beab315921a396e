// One task: a summary line that leads to its session, and unfolds into its steps and actions.

import { actionLinks, change, once } from "../common/actions.js";
import { opening } from "../common/address.js";
import { Card } from "../cards/card.js";
import { fill, h, redraw, setText, show } from "../common/dom.js";
import { keepListed } from "../common/filters.js";
import { exchange, progress, steps, tags } from "../common/labels.js";
import { say } from "../common/words.js";

export class Row {
  #mark = h("span.mark");
  #age = h("span.age");
  #summary;
  #toggler;
  #details = h("div.details", { hidden: "" });
  element = h("li.row", { "data-item": "" });
  #question = null;
  #row;

  /** With a session, the summary leads to its pane, and a button of its own unfolds the row. */
  constructor({ session }) {
    const toggling = { "aria-expanded": "false", click: () => this.#toggle() };
    const unfolding = { ...toggling, "data-key": "o", "aria-label": say("unfoldRow"), title: say("unfoldRow") };
    this.#toggler = session ? h("button.quiet.unfolder", unfolding) : h("button.summary", toggling);
    this.#summary = session ? h("a.summary", opening(session)) : this.#toggler;
    this.element.dataset.session = session;
    fill(this.element, this.#mark, this.#summary, session && this.#toggler, this.#details);
  }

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
    const unfolds = this.#details.hidden;
    show(this.#details, unfolds);
    this.#toggler.ariaExpanded = unfolds;
    this.element.classList.toggle("unfolded", unfolds);
    keepListed(this.#row.key);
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
  const boxFor = (status, text, index) => {
    if (status === "done") return row.actions.includes("untick") && tickBox(text, row.key, [index, text], true);
    return canTick && status !== "cancelled" && tickBox(text, row.key, [index, text]);
  };
  return [
    ...row.notes.map((note) => h("p.note", {}, note)),
    row.steps.length && steps(row.steps, boxFor, row.stepNotes),
    exchange(row),
    h("p.links", {}, actionLinks(row)),
  ];
}

function tickBox(text, key, step = null, isTicked = false) {
  const label = isTicked ? say("untickStep", { text }) : say("tick", { text });
  return h(isTicked ? "button.tick.ticked" : "button.tick", {
    "aria-label": label,
    title: label,
    "data-key": step ? null : "t",
    "data-step": step?.[0],
    click: once(() => change(isTicked ? "untick" : "tick", { key, step })),
  });
}
