// A card's options and its text box. They are built once, so that no update can disturb them.

import { attempt, copy, toast } from "../common/actions.js";
import { fill, h, isPlainEnter, setText, show } from "../common/dom.js";
import { dropDraft, loadDraft, saveDraft } from "../common/drafts.js";
import { cameTooSoon, reveal, unsettle } from "../common/steadiness.js";
import { say } from "../common/words.js";

const [ALLOW, REFUSE] = [0, 1];
const APPROVALS = ["permission", "plan", "gate"];

export class Answers {
  isLate = false; // the request has gone, and an answer must be told so
  #card;
  #wasOpen = false;
  #send;
  #name;
  #recalled = "";
  #scopes = h("div.options.described.scopes");

  /** `send(choices, text, how)` takes every answer that is not merely copied. */
  constructor(card, send) {
    this.#send = send;
    this.#name = `${card.host} ${card.id}`;
    this.options = card.options.map((label, index) => {
      const button = this.#option(index, label, card.descriptions?.[index], () => this.#choose(index));
      if (card.multiple) button.ariaPressed = false;
      return button;
    });
    this.text = h("textarea", {
      rows: 1,
      "data-key": "r",
      keydown: (event) => this.#sendOnEnter(event),
      input: () => this.#typed(),
    });
    this.text.value = loadDraft(this.#name)?.text ?? "";
    this.submit = this.#button({ "data-key": "s" }, () => this.#submit());
    this.choices = h("div.options", {}, this.options);
    this.choices.classList.toggle("described", Boolean(card.descriptions?.some(Boolean)));
    this.yes = this.#button({ "data-key": "y" }, () => send([], "", { isYes: true }));
    this.yes.append(h("kbd", { "aria-hidden": "true" }, "y"), say("yes"));
    this.element = h("div.answers", {}, this.choices, this.yes, this.text, this.submit, this.#scopes);
  }

  /** The wider ways to allow, for a request that has just been drawn anew. */
  offer(scopes) {
    const button = ({ id, label, detail }, index) => {
      const allow = () => (reveal(option) ? toast(say("readTheRule")) : this.#send([ALLOW], this.draft, { scope: id }));
      const option = this.#option(this.options.length + index, label, detail, allow);
      option.dataset.scope = id;
      return option;
    };
    fill(this.#scopes, scopes.map(button));
    // The second half of a double click must not allow what has taken the old request's place.
    this.options.forEach(unsettle);
  }

  get draft() {
    return this.text.value.trim();
  }

  markChosen(choices, scope = "") {
    this.options.forEach((each, i) => each.classList.toggle("chosen", !scope && choices.includes(i)));
    for (const each of this.#scopes.children) each.classList.toggle("chosen", each.dataset.scope === scope);
  }

  /** How a kept answer now stands on screen, if the person has changed it and not sent it. */
  get unsentChange() {
    const { state, choices, text } = this.#card.reply;
    const shown = { choices: this.#card.multiple ? this.#picked() : choices, text: this.draft };
    const isChanged = JSON.stringify(shown) !== JSON.stringify({ choices, text });
    return state === "kept" && isChanged ? shown : null;
  }

  clearDraft() {
    this.forgetDraft();
    this.text.value = "";
  }

  forgetDraft() {
    if (loadDraft(this.#name)?.text === this.text.value) dropDraft(this.#name);
  }

  /** For a reply that did not arrive after all. */
  restoreDraft(text) {
    this.markChosen([]);
    this.text.value ||= text;
    this.#typed();
  }

  #typed() {
    if (this.draft) saveDraft(this.#name, { card: this.#card, text: this.text.value });
    else dropDraft(this.#name);
    this.update(this.#card);
  }

  /** Show the answer that the board holds: a kept one, or one that did not arrive. */
  #recall({ state, choices, text }) {
    const [before, now] = [this.#recalled, JSON.stringify([state, choices, text])];
    this.#recalled = now;
    if (now === before || !state || state === "sent") return;
    this.markChosen(state === "kept" ? choices : []);
    this.options.forEach((each, i) => this.#card.multiple && (each.ariaPressed = choices.includes(i)));
    if (!this.draft || this.draft === JSON.parse(before || "[]")[2]) this.text.value = text;
  }

  update(card) {
    this.#card = card;
    this.#recall(card.reply);
    const { open, mustRead, state } = card.reply;
    const copies = this.#copies();
    // Once they are there they stay, so that a late click is refused rather than lost.
    this.#wasOpen ||= open;
    const hasWords = !APPROVALS.includes(card.source) && card.kind !== "stuck" && card.source !== "dialog";
    const hasText = this.#wasOpen || this.draft || (hasWords && copies);
    this.element.classList.toggle("approval", mustRead);
    this.element.classList.toggle("closed", state === "sent" || (mustRead && !open));
    this.element.classList.toggle("elsewhere", mustRead && !open && state !== "sent");
    this.element.classList.toggle("copies", copies);
    show(this.element, hasText || (hasWords && this.options.length));
    show(this.choices, this.options.length);
    show(this.yes, open && card.actions.includes("yes"));
    show(this.text, hasText);
    show(this.submit, hasText && !mustRead);
    this.text.ariaLabel = this.text.placeholder = this.#prompt();
    setText(this.submit, say(this.#submitLabel()));
  }

  /** With no route open, an answer goes to the clipboard, to be pasted in the terminal. */
  #copies() {
    const { open, mustRead, state } = this.#card.reply;
    return !open && !mustRead && state !== "sent";
  }

  #prompt() {
    const { reply, options } = this.#card;
    if (reply.mustRead) return say("reasonFor", { option: options[REFUSE] });
    return say(options.length ? "orWriteReply" : "writeReply");
  }

  #submitLabel() {
    if (this.#copies()) return "copyReply";
    if (this.draft || this.#card.multiple) return "send";
    if (this.#card.handKept) return "markDone";
    return this.#card.kind === "stuck" ? "retry" : "send";
  }

  #button(attributes, act) {
    const click = (event) => (cameTooSoon(event) ? toast(say("justMoved")) : act());
    return h("button.choice", { ...attributes, click });
  }

  #option(index, label, description, act) {
    const number = index < 9 ? `${index + 1}` : null;
    const named = { "aria-label": label, "aria-description": description || null };
    const button = this.#button({ "data-key": number, "aria-keyshortcuts": number, ...named }, act);
    const words = h("span", {}, label, description && h("small", {}, description));
    return fill(button, h("kbd", { "aria-hidden": "true" }, number), words);
  }

  #choose(index) {
    const option = this.options[index];
    if (this.#card.multiple) option.ariaPressed = option.ariaPressed !== "true";
    else this.#answer([index]);
  }

  #picked() {
    return this.options.flatMap((each, i) => (each.ariaPressed === "true" ? [i] : []));
  }

  #submit() {
    if (!this.#card.reply.mustRead) this.#answer(this.#picked());
    else if (this.draft) this.#answer([REFUSE]);
  }

  #answer(choices) {
    if (this.isLate || !this.#copies()) return this.#send(choices, this.draft);
    const words = [...choices.map((index) => this.#card.options[index]), this.draft];
    const text = words.filter(Boolean).join("\n");
    return text ? attempt(copy(text)) : this.text.focus();
  }

  #sendOnEnter(event) {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    if (this.draft || this.#card.multiple) this.#submit();
  }
}
