// The folder and every part of a request, which must be on show before it can be allowed.

import { call } from "../common/connection.js";
import { fill, h, show } from "../common/dom.js";
import { say } from "../common/words.js";
import { diff } from "../text/diff.js";
import { markdown } from "../text/markdown.js";

const DRAW = {
  text: ({ text }) => h("pre", {}, text),
  command: ({ text }) => h("pre.command", {}, text),
  markdown: ({ text }) => markdown(text),
  diff: ({ text }) => text.length && diff(text),
};

export class WholeRequest {
  #folder = h("p.folder");
  #content = h("div");
  #parts = h("div.parts", {}, this.#content);
  element = h(
    "div.request",
    { hidden: "" },
    this.#folder,
    this.#parts,
    h("button.link.unfold", { click: () => this.unfold() }, say("showWhole")),
  );
  token = "";
  #drawnToken = "";
  #loading = null;
  #drawn;

  /** `drawn(scopes)` is told of each new form of the request. */
  constructor(drawn) {
    this.#drawn = drawn;
    // A narrower window can push the end of a request out of sight.
    const sizes = new ResizeObserver(() => this.#drawCue());
    for (const each of [this.#parts, this.#content]) sizes.observe(each);
  }

  /** Throws if the server cannot give it; asking again later is fine. */
  async load(cardId) {
    const loading = (this.#loading ??= call("whole_request", { card_id: cardId }));
    try {
      const whole = await loading;
      if (loading === this.#loading && !this.token) this.#draw(whole);
    } catch (error) {
      if (loading === this.#loading) this.forget();
      throw error;
    }
  }

  /** It may have changed, so it must be loaded again before an Allow. */
  forget() {
    this.#loading = null;
    this.token = "";
  }

  /** Unfolds a long request. Returns whether any of it had been out of sight. */
  unfold() {
    const wasFolded = this.#overflows();
    this.element.classList.remove("folded", "cut");
    return wasFolded;
  }

  #overflows() {
    return this.#parts.scrollHeight > this.#parts.clientHeight;
  }

  #drawCue() {
    this.element.classList.toggle("cut", this.#overflows());
  }

  #draw({ folder, parts, scopes, token }) {
    this.token = token;
    if (token === this.#drawnToken) return;
    this.#drawnToken = token;
    show(fill(this.#folder, folder), folder);
    const drawn = (part) => h(`div.of-${part.kind}`, {}, part.label && h("p.label", {}, part.label), DRAW[part.kind](part));
    fill(this.#content, parts.map(drawn));
    this.element.classList.add("folded");
    show(this.element, true);
    this.#drawCue();
    this.#drawn(scopes);
  }
}
