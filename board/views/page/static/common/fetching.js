// What is asked of the server apart from the frames: hits, history, usage and the archive.

const TYPING_MS = 150;
const INDEXING_MS = 500;

/** `draw` is given `{result}` or `{error}`, and `{}` as soon as what it showed is for another question. */
export class Fetching {
  #ask;
  #draw;
  #patience;
  #question;
  #version;
  #round = 0;
  #timer = null;
  #isAsking = false;
  #isOutdated = false;

  /** Each answer takes a whole reading, so changes are let pile up for `patience` milliseconds. */
  constructor(ask, draw, patience = 250) {
    [this.#ask, this.#draw, this.#patience] = [ask, draw, patience];
  }

  /** A null `question` asks nothing. A new `version` asks the same again, and the answer stays meanwhile. */
  want(question, version = null) {
    const [asked, state] = [question, version].map((each) => JSON.stringify(each));
    if (asked !== this.#question) {
      const delay = this.#question ? TYPING_MS : 0;
      this.#round++;
      this.#question = asked;
      clearTimeout(this.#timer);
      this.#timer = null;
      this.#draw({});
      this.#later(delay);
    } else if (state !== this.#version) this.#later(this.#patience);
    this.#version = state;
  }

  #later(delay) {
    if (this.#question !== "null") this.#timer ??= setTimeout(() => this.#load(), delay);
  }

  /** One call at a time, so that answers cannot overtake each other. */
  async #load() {
    this.#timer = null;
    this.#isOutdated = this.#isAsking;
    if (this.#isAsking) return;
    this.#isAsking = true;
    const round = this.#round;
    const answer = await this.#ask().then((result) => ({ result }), (error) => ({ error }));
    this.#isAsking = false;
    if (this.#isOutdated) this.#later(0);
    if (round !== this.#round) return;
    if (answer.error) this.#version = undefined; // The next frame tries again.
    if (answer.result?.indexing) this.#later(INDEXING_MS);
    this.#draw(answer);
  }
}
