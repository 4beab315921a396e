// One card, from its arrival until after its request has gone: it stays to say what happened.

import { TAKEN, actionLinks, attempt, link, once, restore, toast } from "../common/actions.js";
import { Answers } from "./answers.js";
import { newChallenge } from "../common/access.js";
import { opening } from "../common/address.js";
import { CutOff, call, whenOutdated } from "../common/connection.js";
import { h, redraw, setText, show } from "../common/dom.js";
import { exchange, tags } from "../common/labels.js";
import { WholeRequest } from "./request.js";
import { say } from "../common/words.js";

const RECEIPT_MS = 500;
const GLANCE_MS = 3000;
const LINGER_MS = {
  delivered: GLANCE_MS,
  stale: 8000,
  sent: 30_000,
  "not-delivered": Infinity,
  unknown: Infinity,
};
const MASK = "•••";
const UNSETTLED = ["sent", "unknown"];

export class Card {
  isGone = false; // its request is no longer on the board
  isClosed = false; // and the person has put it away
  #listed;
  #answers;
  #outcome = null; // of this tab's own reply
  #outcomeAt = 0;
  #isSending = false;
  #isDismissed = false;
  #replyId = null;
  #winner = ""; // who answered, if this tab did not
  #changed;
  #run = [];
  #request = new WholeRequest((scopes) => this.#answers.offer(scopes));
  #origin = h("span.origin");
  #age = h("span.age");
  #banner = h("p.banner", { hidden: "" });
  #words = h("div.words");
  #status = h("span.outcome", { role: "status" });
  #links = h("span.links");
  element = h("article.card", { "data-item": "", tabindex: 0 });
  standIn = h("p.stand-in");

  constructor(changed) {
    this.#changed = changed;
  }

  /** What it shares with the cards that it is joined to: an agent's error, or a dialog. */
  get group() {
    const { source, note, group } = this.#listed;
    return source === "error" ? note : group;
  }

  get session() {
    return this.#listed.session;
  }

  get wasAnswered() {
    return Boolean(this.#replyId);
  }

  get hasMoreToSay() {
    const unasked = this.element.contains(document.activeElement) ? GLANCE_MS : 0;
    const lingers = Date.now() - this.#outcomeAt < (LINGER_MS[this.#outcome?.state] ?? unasked);
    // Words meant for a box that has vanished would be taken for keys.
    const isWriting = this.#answers.draft || document.activeElement === this.#answers.text;
    return Boolean(lingers || this.#isSending || isWriting);
  }

  update(listed) {
    // An open route may know more about the request than the hook did.
    if (listed.reply.open && !this.#listed?.reply.open) this.#request.forget();
    this.#listed = listed;
    if (this.isGone && this.#outcome?.state !== "sent") this.#outcome = null; // It is back.
    this.isGone = this.isClosed = false;
    if (!this.#answers) this.#build();
    const { age, reply, ...lasting } = listed;
    setText(this.#age, age);
    redraw(this.#origin, lasting, () => origin(listed));
    redraw(this.standIn, lasting, () => [
      h("span.origin", {}, origin(listed)),
      h("span", {}, say("inPane")),
      h("span.task", {}, listed.task),
    ]);
    redraw(this.#words, lasting, () => words(listed));
    redraw(this.#links, [listed.actions, listed.dismissed, listed.item], () => this.#linksFor(listed));
    this.#answers.isLate = false;
    this.#answers.update(listed);
    if (reply.mustRead) this.#loadRequest();
    this.#drawStatus();
  }

  leave(isDismissed) {
    this.#isDismissed = isDismissed;
    if (this.isGone) return this.#drawStatus();
    this.isGone = true;
    this.#answers.isLate = true;
    const wasSeen = Date.now() - this.#outcomeAt > GLANCE_MS;
    const stands = [...TAKEN, "unknown"].includes(this.#outcome?.state);
    if (wasSeen && !stands) this.#outcome = null;
    if (!this.#outcome) this.#askWhoAnswered();
    this.#outcomeAt = Date.now();
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
    this.#drawStatus();
  }

  async #askWhoAnswered() {
    this.#winner = await call("answered_by", { card_id: this.#listed.id }).catch(() => "");
    this.#drawStatus();
  }

  /** `run` is this card and its neighbours of the same group. The first speaks for all. */
  join(run) {
    this.#run = run;
    const leads = run.length > 1 && run[0] === this;
    const { source, note } = this.#listed;
    this.element.classList.toggle("repeat", run.length > 1);
    this.element.classList.toggle("leads", leads);
    show(this.#banner, leads);
    const banner = () =>
      source === "error"
        ? [
            h("span", {}, say("sameError", { n: run.length })),
            link("dismissAll", null, () => attempt(Card.#dismiss(this.#run))),
            h("strong", {}, note),
          ]
        : h("span", {}, say("oneDialog"));
    redraw(this.#banner, [leads, run.length], () => leads && banner());
  }

  #build() {
    const listed = this.#listed;
    this.#answers = new Answers(listed, (...answer) => this.#send(...answer));
    const close = h(
      "button.quiet.close",
      { "aria-label": say("dismiss"), title: say("dismiss"), "data-key": "x" },
      "×",
    );
    close.addEventListener("click", once(() => attempt(Card.#dismiss([this]))));
    this.element.classList.add(listed.kind, `from-${listed.source}`);
    this.element.dataset.card = listed.id;
    this.element.dataset.session = this.standIn.dataset.session = listed.session ?? "";
    this.standIn.classList.add(listed.kind);
    this.element.ariaLabel = `${listed.place ?? listed.project}: ${listed.text}`;
    this.element.append(
      this.#banner,
      h("header", {}, this.#origin, this.#age, listed.actions.includes("dismiss") && close),
      this.#words,
      this.#request.element,
      this.#answers.element,
      h("footer", {}, this.#status, this.#links),
    );
  }

  #linksFor(listed) {
    const isMasked = listed.options.some((option) => option.includes(MASK));
    const unmask = () => attempt(this.#request.load(listed.id));
    const opens = listed.actions.includes("open");
    return [
      isMasked && h("button.link", { click: unmask, "data-own": "" }, say("showOptions")),
      ...actionLinks(listed),
      opens && h("a.link", { ...opening(listed.session), "data-key": "Enter" }, say("openSession")),
    ];
  }

  /** If it fails, the next update asks again, and an Allow meanwhile says why. */
  #loadRequest() {
    this.#request.load(this.#listed.id).catch(() => {});
  }

  /** A card that has gone is only closed, and its draft with it. */
  static async #dismiss(cards) {
    const dismissed = [];
    for (const card of cards) {
      const { id, group } = card.#listed;
      if (card.isGone) card.#answers.forgetDraft();
      else {
        await call("dismiss", { card_id: id });
        dismissed.push(id);
      }
      for (const each of group ? card.#run : [card]) each.isClosed = true;
      card.#changed();
    }
    if (dismissed.length) toast(say("dismissed"), { undo: () => restore(dismissed) });
  }

  async #send(choices, text, { scope = "", isYes = false } = {}) {
    if (this.#isSending) return;
    const { id, reply } = this.#listed;
    if (TAKEN.includes(this.#outcome?.state)) return toast(say("alreadyReplied"), { failed: true });
    const allows = reply.mustRead && choices[0] === 0 && !this.isGone;
    if (allows && !this.#request.token) {
      return attempt(this.#request.load(id), say("readThenAllow"));
    }
    if (allows && this.#request.unfold()) return toast(say("readThenAllow"));

    // The answers of one dialog go out as one reply, so each of its cards follows that one.
    const [replyId, together] = [newChallenge(), this.#listed.group ? this.#run : [this]];
    this.#isSending = true;
    this.#drawStatus();
    let outcome;
    try {
      // What goes out must be what is on screen.
      for (const card of together) {
        const change = card !== this && card.#answers.unsentChange;
        if (change) await call("reply", { card_id: card.#listed.id, ...change, token: "" });
      }
      const { token } = this.#request;
      const [action, answer] = isYes ? ["say_yes", {}] : ["reply", { choices, text, token, scope }];
      outcome = await call(action, { card_id: id, reply_id: replyId, ...answer });
    } catch (error) {
      const isUnknown = error instanceof CutOff;
      outcome = { state: isUnknown ? "unknown" : "stale", message: error.message };
      whenOutdated(error, () => {
        if (this.#outcome === outcome) this.#outcome = null;
        this.#drawStatus();
      });
    }
    this.#isSending = false;
    if (TAKEN.includes(outcome.state)) this.#answers.markChosen(choices, scope);
    if (outcome.state === "kept") this.#answers.forgetDraft();
    if (outcome.state === "stale" && allows) {
      this.#request.forget();
      this.#loadRequest();
    }
    const wentOut = !["kept", "stale"].includes(outcome.state);
    for (const card of wentOut ? together : [this]) {
      card.#follow(replyId, outcome, card === this ? text : card.#answers.draft);
    }
  }

  /** Report on this tab's own reply until its end is known. Another tab's is never taken for it. */
  async #follow(replyId, first, text) {
    this.#replyId = replyId;
    let outcome = first;
    for (let round = 1; this.#replyId === replyId; round++) {
      if (round === 1 || outcome.state !== this.#outcome?.state) this.#report(outcome, text);
      if (!UNSETTLED.includes(outcome.state) || (this.isGone && !this.element.isConnected)) break;
      await new Promise((resolve) => setTimeout(resolve, RECEIPT_MS * Math.min(round, 10)));
      const asked = { card_id: this.#listed.id, reply_id: replyId };
      outcome = await call("outcome", asked).catch(() => outcome);
    }
  }

  #report(outcome, text) {
    const wasTaken = TAKEN.includes(this.#outcome?.state);
    this.#outcome = outcome.state === "kept" ? null : outcome; // The board tells of a kept answer.
    this.#outcomeAt = Date.now();
    if (TAKEN.includes(outcome.state)) {
      if (text && this.#answers.draft === text) this.#answers.clearDraft();
      const isInBox = document.activeElement === this.#answers.text && !this.#answers.draft;
      if (isInBox) this.element.focus({ preventScroll: true });
    } else if (wasTaken) this.#answers.restoreDraft(text);
    this.#drawStatus();
    if (outcome.state === "stale") this.#status.scrollIntoView({ block: "nearest" });
  }

  #drawStatus() {
    const { state, message } = this.#currentOutcome();
    setText(this.#status, message);
    this.#status.dataset.state = state;
    this.element.classList.toggle("gone", this.isGone);
  }

  #currentOutcome() {
    const { open, state, hint } = this.#listed.reply;
    if (this.#isSending) return { state: "sent", message: say("sending") };
    const isOvertaken = !this.isGone && state === "sent" && this.#outcome?.state === "not-delivered";
    if (this.#outcome && !isOvertaken) return this.#outcome;
    const why = this.#winner || say(this.#isDismissed ? "dismissed" : "gone");
    if (this.isGone) return { state: "gone", message: why };
    return { state: state || (open ? "" : "closed"), message: hint };
  }
}

function origin(listed) {
  return [
    h("span.badge", { "aria-hidden": "true" }, listed.kind === "stuck" ? "!" : "?"),
    h("strong", {}, listed.project),
    listed.part && h("span.part", {}, listed.part),
    ...tags(listed),
    listed.agent && h("span.agent", {}, listed.agent),
  ];
}

function words(listed) {
  const { kind, task, text, note } = listed;
  const said = exchange(listed);
  const [main, aside] = kind === "stuck" ? [note, null] : [text, note];
  return [
    said
      ? h("details", {}, h("summary.task", { "data-key": "o" }, task), said)
      : task && task !== main && h("p.task", {}, task),
    h("h3", {}, main),
    aside && h("p.note", {}, aside),
  ];
}
