// The folder and the whole text of a request, which must be on show before it can be allowed.

import { call } from "../common/connection.js";
import { fill, h, show } from "../common/dom.js";
import { say } from "../common/words.js";

export class WholeRequest {
  element = h("div.request", { hidden: "" });
  token = "";
  #loading = null;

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
    this.element.classList.remove("folded");
    this.element.querySelector("button")?.remove();
    return wasFolded;
  }

  #overflows() {
    const text = this.element.querySelector("pre");
    return Boolean(text) && text.scrollHeight > text.clientHeight;
  }

  #draw({ folder, text, token }) {
    this.token = token;
    fill(this.element, folder && h("p.folder", {}, folder), h("pre", {}, text));
    this.element.classList.add("folded");
    show(this.element, true);
    if (this.#overflows()) {
      this.element.append(h("button.link", { click: () => this.unfold() }, say("showWhole")));
    }
  }
}
