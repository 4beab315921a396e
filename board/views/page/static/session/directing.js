// The foot of the pane: what the session is doing, Stop, the next instruction and its delivery.

import { newChallenge } from "../common/access.js";
import { TAKEN, attempt, once, toast } from "../common/actions.js";
import { call, showError } from "../common/connection.js";
import { h, isPlainEnter, redraw, setText, show } from "../common/dom.js";
import { dropDraft, loadDraft, saveDraft } from "../common/drafts.js";
import { cameTooSoon } from "../common/steadiness.js";
import { say } from "../common/words.js";

const CONFIRM_MS = 5000;
const SETTLED = ["delivered", "taken-back"];
const ON_A_CARD = ["not-delivered", "unknown"];

export class Directing {
  #name;
  #draftName;
  #acted;
  #modes = [];
  #question = null;
  #replyState; // of the answer to its closing question
  #underWay = new Set(); // actions; a slow send must not hold up Stop
  #asking = null;
  #stopping = {};
  #messageId; // The same words, sent again after a dropped connection, go out once.
  #doing = h("span.doing");
  #stop = h("button.stop", { "data-key": "S", click: once(() => this.#stopTurn()), hidden: "" }, say("stopTurn"));
  #yes = h("button.choice", { "data-key": "y", click: once((click) => this.#sayYes(click)), hidden: "" }, say("yes"));
  #outbox = h("ul.outbox");
  #buttons = h("span.modes");
  #hint = h("p.hint");
  #status = h("p.outcome", { role: "status" });
  #text = h("textarea", {
    rows: 1,
    "data-key": "i",
    "aria-label": say("nextInstruction"),
    placeholder: say("nextInstruction"),
    input: () => this.#typed(),
    keydown: (event) => this.#sendOnEnter(event),
  });
  #box = h("div.box", {}, this.#text, this.#buttons);
  element = h(
    "footer.directing",
    {},
    // Lines that come and go are above the controls, which therefore never move.
    this.#outbox,
    this.#status,
    this.#hint,
    h("div.now", {}, this.#doing, this.#yes, this.#stop),
    this.#box,
  );

  /** `acted(isSent)` follows everything that may have changed the session. */
  constructor(name, acted) {
    this.#name = name;
    this.#draftName = `instruction ${name}`;
    this.#acted = acted;
    const draft = loadDraft(this.#draftName);
    [this.#text.value, this.#messageId] = [draft?.text ?? "", draft?.id];
  }

  update({ activity, why, actions }, { send, stop, outbox }, question) {
    this.#modes = send.modes;
    if (stop.turn !== this.#stopping.turn) {
      this.#ask(false); // The question was about another turn, and so was any good news.
      if (["", ...TAKEN].includes(this.#status.dataset.state)) this.#status.replaceChildren();
    }
    this.#stopping = stop;
    this.#question = question?.reply.open && question.actions.includes("yes") ? question : null;
    const { state, hint } = question?.reply ?? {};
    if (state && state !== this.#replyState) this.#report({ state, message: hint });
    this.#replyState = state;
    setText(this.#doing, this.#question?.text || activity || why);
    this.#doing.title = this.#doing.textContent;
    show(this.#yes, this.#question);
    show(this.#stop, actions.includes("stop"));
    show(this.#box, send.can || this.#text.value || document.activeElement === this.#text);
    setText(this.#hint, send.hint);
    this.#hint.classList.toggle("on-modes", send.can);
    const button = ({ id, label }, index) =>
      h(index ? "button" : "button.primary", { click: once(() => this.#send(id)) }, label);
    redraw(this.#buttons, send, () => send.can && send.modes.map(button));
    // Of those that are settled, only the last is news: the turns show the rest.
    const news = outbox.filter(({ state }, index) => !SETTLED.includes(state) || index === outbox.length - 1);
    const shown = news.filter(({ state }) => !ON_A_CARD.includes(state));
    redraw(this.#outbox, shown, () => shown.map((message) => this.#line(message)));
  }

  #line({ id, text, state, message, canTakeBack }) {
    const takeBack = async () => {
      this.#putBack(await call("take_back", { message_id: id }));
      this.#acted(false);
    };
    return h(
      "li",
      {},
      h("q", { title: text }, text),
      h("span.outcome", { "data-state": state }, message),
      canTakeBack && h("button.link", { click: once(() => attempt(takeBack())) }, say("takeBack")),
    );
  }

  /** After whatever is in the box already. */
  #putBack(text) {
    const texts = new Set([this.#text.value.trim(), text]);
    this.#text.value = [...texts].filter(Boolean).join("\n\n");
    this.#typed();
    show(this.#box, true);
    this.#text.focus();
  }

  #typed() {
    const draft = { text: this.#text.value, id: (this.#messageId = newChallenge().slice(0, 16)) };
    if (draft.text.trim()) saveDraft(this.#draftName, draft);
    else dropDraft(this.#draftName);
  }

  #sendOnEnter(event) {
    if (!isPlainEnter(event)) return;
    event.preventDefault();
    this.#send(this.#modes[0]?.id ?? "");
  }

  async #send(mode) {
    const text = this.#text.value;
    if (!text.trim()) return this.#text.focus();
    const instruction = { name: this.#name, text, mode, message_id: this.#messageId };
    if (!(await this.#act("send", instruction))) return;
    this.#status.replaceChildren(); // The outbox follows it from here.
    // What was typed while it went out stays.
    if (this.#text.value.startsWith(text)) this.#text.value = this.#text.value.slice(text.length);
    this.#typed();
  }

  /** Yes takes the place of Stop as a turn ends. */
  #sayYes(click) {
    if (cameTooSoon(click)) return toast(say("justMoved"));
    return this.#act("say_yes", { card_id: this.#question.id });
  }

  #stopTurn() {
    const [{ can, hint, turn }, isConfirmed] = [this.#stopping, this.#asking];
    this.#ask(can && !isConfirmed);
    if (isConfirmed) this.#act("stop", { name: this.#name, turn });
    else this.#report({ state: can ? "" : "closed", message: hint });
  }

  #ask(isAsking) {
    clearTimeout(this.#asking);
    this.#asking = isAsking ? setTimeout(() => this.#ask(false), CONFIRM_MS) : null;
    this.#stop.classList.toggle("asking", isAsking);
    setText(this.#stop, say(isAsking ? "reallyStop" : "stopTurn"));
  }

  /** Returns whether the agent was given it. */
  async #act(action, parameters) {
    if (this.#underWay.has(action)) return false;
    this.#underWay.add(action);
    this.#report({ state: "sent", message: say("sending") });
    let isTaken = false;
    try {
      const outcome = await call(action, parameters);
      this.#report(outcome);
      isTaken = TAKEN.includes(outcome.state);
    } catch (error) {
      this.#status.dataset.state = "stale";
      showError(this.#status, error);
    }
    this.#underWay.delete(action);
    this.#acted(isTaken && action !== "stop");
    return isTaken;
  }

  #report({ state, message }) {
    this.#status.dataset.state = state;
    setText(this.#status, message);
  }
}
