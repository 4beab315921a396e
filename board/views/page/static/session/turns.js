// A session's turns, oldest first. A new one joins at the end, so what is being read stays put.

import { attempt } from "../common/actions.js";
import { call } from "../common/connection.js";
import { arrange, h, redraw, show } from "../common/dom.js";
import { say } from "../common/words.js";
import { markdown } from "../text/markdown.js";

const SLACK = 4; // pixels
const REACHES = [1, 4, 32]; // How many turns to ask for, until they reach those on show.

class Turn {
  #prompt = h("div.prompt");
  #message = h("div.message");
  end = h("p.end");
  element = h("section.turn", {}, this.#prompt, this.#message, this.end);
  listed = null;
  drawn = null;

  /** Text that the person has selected is left alone until they let go of it. */
  update(turn) {
    const { prompt, message, time, note } = turn;
    this.listed = turn;
    const selection = getSelection();
    if (prompt || !this.drawn) redraw(this.#prompt, prompt, () => prompt && h("p", {}, prompt));
    if (!selection.isCollapsed && selection.containsNode(this.#message, true) && this.drawn) return;
    redraw(this.#message, message, () => message.length && markdown(message));
    redraw(this.end, [time, note], () => [
      note && h("strong", {}, note),
      time && h("span", {}, time),
    ]);
    this.drawn = turn;
  }
}

export class Turns {
  #name;
  #turns = [];
  #isRunning = false;
  #isExpecting = false;
  #scrolledTo = 0;
  #watcher;
  #earlier = h("button", { click: () => this.#step(-1), "data-key": "[" }, say("earlierTurn"));
  #later = h("button.later", { click: () => this.#step(1), "data-key": "]" }, say("laterTurn"));
  #list = h("div");
  element = h("div.scroller.turns", { tabindex: 0, role: "tabpanel", "aria-label": say("conversation") }, this.#list);
  stepper = h("span.stepper", {}, this.#earlier, this.#later);
  #hasEarlier = false;

  /** `onView` is told whenever the end of the last message may have come into view. */
  constructor(name, onView) {
    this.#name = name;
    this.#watcher = new IntersectionObserver(onView);
    this.element.addEventListener("scroll", () => this.#drawSteps());
    this.#drawSteps();
  }

  close() {
    this.#watcher.disconnect();
  }

  enter() {
    this.element.scrollTop = this.#scrolledTo;
    this.element.focus({ preventScroll: true });
    this.#drawSteps();
  }

  /** The person has sent an instruction, so they want to see the turn that it begins. */
  expectTurn() {
    this.#isExpecting = true;
  }

  showsEndOf({ turns: [latest] }) {
    const turn = this.#turns.at(-1);
    if (!latest || turn?.drawn !== latest || this.element.hidden) return false;
    const { top, bottom } = this.element.getBoundingClientRect();
    const end = turn.end.getBoundingClientRect().top;
    return top <= end && end <= Math.min(bottom, innerHeight);
  }

  /** Fetches the latest turns, back to one that is on show, and returns the session. */
  async load() {
    let detail, overlap;
    for (const turns of REACHES) {
      detail = await call("session", { name: this.#name, turns });
      overlap = this.#overlap(detail.turns, turns > 1 ? 2 : 1);
      if (overlap || !this.#turns.length || !detail.earlier) break;
    }
    const before = this.#turns.length;
    const [start, back] = overlap ?? [0, 0];
    if (!overlap) this.#hasEarlier = detail.earlier || detail.turns.length > 1;
    const fresh = detail.turns.slice(0, back + 1).reverse();
    fresh.forEach((listed, index) => (this.#turns[start + index] ??= this.#newTurn()).update(listed));
    this.#turns.length = start + fresh.length;
    this.#isRunning = detail.state === "working" || detail.actions.includes("stop");
    this.#layOut();
    const isAwaited = this.#isExpecting && this.#turns.length > before;
    if (isAwaited) this.#isExpecting = false;
    if (isAwaited || (!overlap && before > 1)) this.#scrollTo(this.#list.lastChild);
    return detail;
  }

  /** Turns have no ids. Gives the places of one turn among the last few on show and in `latest`. */
  #overlap(latest, few) {
    for (let shown = this.#turns.length - 1; shown >= Math.max(0, this.#turns.length - few); shown--) {
      const { prompt, message } = this.#turns[shown].listed;
      const mayHaveGrown = this.#isRunning && shown === this.#turns.length - 1;
      const back = latest.findIndex(
        (turn) =>
          (turn.prompt === prompt || !turn.prompt || !prompt) &&
          (mayHaveGrown || JSON.stringify(turn.message) === JSON.stringify(message)),
      );
      if (back >= 0) return [shown, back];
    }
    return null;
  }

  async #loadEarlier() {
    const count = this.#turns.length;
    const { turns, earlier } = await call("session", { name: this.#name, turns: count + 1 });
    if (this.#turns.length !== count || this.#overlap(turns, 1)?.[1] !== 0) return; // It moved on.
    this.#hasEarlier = earlier;
    if (turns[count]) {
      this.#turns.unshift(this.#newTurn());
      this.#turns[0].update(turns[count]);
    }
    this.#layOut();
    this.#scrollTo(this.#list.firstChild);
  }

  #newTurn() {
    const turn = new Turn();
    this.#watcher.observe(turn.end);
    return turn;
  }

  #layOut() {
    const turns = this.#turns.map((turn) => turn.element);
    arrange(this.#list, turns.length ? turns : [h("p.nothing", {}, say("noTurns"))]);
    this.#drawSteps();
  }

  /** The nearest turn that begins above (-1) or below (1) the top of the view. */
  #beyond(direction) {
    const distance = (turn) => (turn.offsetTop - this.element.scrollTop) * direction;
    const found = [...this.#list.querySelectorAll(".turn")].filter((turn) => distance(turn) > SLACK);
    return found.at(direction < 0 ? -1 : 0);
  }

  #step(direction) {
    const turn = this.#beyond(direction);
    if (turn) this.#scrollTo(turn);
    else if (direction < 0) attempt(this.#loadEarlier());
  }

  #scrollTo(turn) {
    this.element.scrollTop = turn.offsetTop;
    // A button that is about to be hidden would take the focus with it.
    if (this.stepper.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#drawSteps();
  }

  #drawSteps() {
    if (this.element.hidden) return;
    this.#scrolledTo = this.element.scrollTop;
    show(this.#earlier, this.#hasEarlier || this.#beyond(-1));
    show(this.#later, this.#beyond(1));
  }
}
