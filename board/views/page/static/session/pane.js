// One session: who it is, its turns or its changes, its cards, and the box for an instruction.

import { actionLinks, markRead, resumeLink } from "../common/actions.js";
import { go } from "../common/address.js";
import { call } from "../common/connection.js";
import { h, isLive, keepingFocus, redraw, setText, show } from "../common/dom.js";
import { keepListed } from "../common/filters.js";
import { SHELF_LABELS, remarks, steps } from "../common/labels.js";
import { say } from "../common/words.js";
import { sessionMeters } from "../meters/meters.js";
import { Changes } from "./changes.js";
import { Directing } from "./directing.js";
import { Turns } from "./turns.js";

const POLL_MS = 2000; // A transcript grows without any change to the board.
const STATES = { needs: "needs", ...SHELF_LABELS };

export class Pane {
  #name;
  #turns;
  #changes;
  #directing;
  #tabs;
  #next;
  #asking;
  #detail = null;
  #listed; // its row; null once it is known to have none
  #marked = new Set(); // Once each, so that "Mark unread" holds.
  #isLoading = false;
  #isOutdated = false;
  #timer = setInterval(() => this.refresh(), POLL_MS);
  #closing = new AbortController();
  #title = h("h2");
  #facts = h("p.about");
  #links = h("span.links");
  #steps = h("div.progress-of");
  #problem = h("p.problem", { role: "alert" });

  constructor(name, openNext, showCards) {
    this.#name = name;
    this.#turns = new Turns(name, () => this.#markIfRead());
    this.#changes = new Changes(name);
    this.#directing = new Directing(name, (isSent) => {
      if (isSent) this.#turns.expectTurn();
      this.refresh();
    });
    const tab = (label, target) =>
      h("button.tab", { role: "tab", click: () => go(name, target) }, say(label));
    this.#tabs = [tab("conversation", ""), tab("changes", "changes")];
    this.#next = h("button.next", { click: openNext, hidden: "", "aria-keyshortcuts": "N" }, say("nextUnread"));
    this.#asking = h("button.others", { click: showCards, hidden: "" });
    const close = { "aria-label": say("closePane"), title: say("closePane"), click: () => go("") };
    this.element = h(
      "div.session",
      {},
      h("header", {}, h("button.quiet.back", close), this.#title, this.#asking, this.#next),
      this.#facts,
      this.#steps,
      h("nav", {}, h("span", { role: "tablist" }, this.#tabs), this.#turns.stepper, this.#links),
      this.#problem,
      this.#turns.element,
      this.#changes.element,
      h("div.cards", { id: "pane-cards" }),
      this.#directing.element,
    );
    const { signal } = this.#closing;
    document.addEventListener("visibilitychange", () => this.refresh(), { signal });
  }

  close() {
    clearInterval(this.#timer);
    this.#closing.abort();
    this.#turns.close();
  }

  showTab(tab) {
    const views = [this.#turns, this.#changes];
    const chosen = tab === "changes" ? 1 : 0;
    views.forEach(({ element }, index) => {
      show(element, index === chosen);
      this.#tabs[index].ariaSelected = index === chosen;
    });
    show(this.#turns.stepper, chosen === 0);
    views[chosen].enter();
  }

  update({ session, row, othersUnread, othersAsking }) {
    if (session !== this.#name) return;
    this.#listed = row;
    show(this.#next, othersUnread);
    setText(this.#asking, `${othersAsking}`);
    this.#asking.ariaLabel = this.#asking.title = say("othersAsking", { n: othersAsking });
    show(this.#asking, othersAsking);
    this.refresh();
  }

  /** One call at a time, so that answers cannot overtake each other. */
  async refresh() {
    this.#isOutdated = true;
    if (this.#isLoading || (document.hidden && this.#detail)) return;
    this.#isLoading = true;
    while (this.#isOutdated && !this.#closing.signal.aborted) {
      this.#isOutdated = false;
      try {
        this.#detail = await this.#turns.load();
        keepingFocus(() => this.#draw(this.#detail));
        const controls = await call("controls", { name: this.#name });
        this.#directing.update(this.#detail, controls, this.#listed?.question);
        this.#problem.replaceChildren();
        this.element.classList.remove("left");
      } catch (error) {
        if (!isLive()) continue;
        setText(this.#problem, error.message);
        if (this.#listed === null) this.#drawLeft();
      }
    }
    this.#isLoading = false;
  }

  #draw(detail) {
    if (this.#closing.signal.aborted) return;
    const { title, state, why, agent, folder, meters, actions, unread, reviewId, key } = detail;
    const [dismissed, plan] = [this.#listed?.dismissed ?? [], this.#listed?.steps ?? []];
    keepListed(key);
    setText(this.#title, title);
    this.#title.title = title;
    this.element.dataset.state = state;
    // This one goes while the person reads, and the text below would move up.
    const lasting = detail.remarks.filter(([text]) => text !== say("readyToReview"));
    redraw(this.#facts, [state, why, detail.place, lasting, meters], () => [
      h("span.state", { title: why }, say(STATES[state])),
      h("span.place", { title: folder }, detail.place),
      h("span.agent", {}, agent),
      ...remarks(lasting),
      sessionMeters(meters),
    ]);
    const isOpen = this.#steps.firstChild?.open ? "" : null;
    const done = plan.filter(([status]) => status === "done").length;
    const summary = h("summary", {}, say("stepsDone", { done, total: plan.length }));
    redraw(this.#steps, plan, () => plan.length > 1 && h("details", { open: isOpen }, summary, steps(plan)));
    redraw(this.#links, [actions, unread, reviewId, key, dismissed], () => actionLinks({ ...detail, dismissed }));
    this.#changes.notice([state, detail.activity, reviewId]);
    this.#markIfRead();
  }

  /** It may be in the archive. What was read stays on show. */
  #drawLeft() {
    this.element.classList.add("left");
    redraw(this.#links, "left", () => resumeLink(this.#name));
  }

  #markIfRead() {
    const detail = this.#detail;
    if (!detail || !this.#turns.showsEndOf(detail) || this.#marked.has(detail.reviewId)) return;
    if (!detail.reviewId || document.hidden) return;
    this.#marked.add(detail.reviewId);
    if (detail.unread) markRead(detail, true);
  }
}
