// Small pieces that cards, rows and lists share.

import { h, setText, show } from "./dom.js";
import { showMore } from "./filters.js";
import { say } from "./words.js";

/** The message that heads each list of rows. */
export const SHELF_LABELS = { working: "working", waiting: "waiting", stopped: "stopped", done: "doneRecently" };

/** They stand beside the project's name, so of the place they give only what follows that. */
export function tags(listed) {
  const { host, project, place = "" } = listed; // A stored draft's card may have no place.
  const start = `${host && `${host}:`}${project} (`;
  const worktree = place.startsWith(start) && place.slice(start.length, -1);
  return [
    host && h("span.tag.host", { title: say("onHost", { host }) }, host),
    worktree && h("span.branch", { title: place }, worktree),
    ...remarks(listed.remarks),
  ];
}

export function remarks(cells) {
  return cells.map(([text, colour]) => h(`span.tag.${colour}`, { title: text }, text));
}

/** `boxFor(status, text, index)` may give a tick box to stand in place of a step's mark. */
export function steps(listed, boxFor = () => null, notes = []) {
  const step = ([status, text], index) => {
    const mark = h("span.status", { role: "img", "aria-label": say(`step_${status}`) });
    const note = notes[index] && h("span.note", {}, ` — ${notes[index]}`);
    return h(`li.${status}`, {}, boxFor(status, text, index) || mark, h("span", {}, text, note));
  };
  return h("ol.steps", {}, listed.map(step));
}

export function progress({ done, total }) {
  if (total < 2) return h("span.progress");
  const bar = h("progress", { value: done, max: total, "aria-hidden": "true" });
  return h("span.progress", { title: say("stepsDone", { done, total }) }, bar, `${done}/${total}`);
}

/** What the person and the agent last said; null if nothing. */
export function exchange({ prompt, message, offer, denied }) {
  const terms = [
    ["prompt", prompt],
    ["lastMessage", message],
    ["offer", message.includes(offer) ? "" : offer],
    ...denied.map((action) => ["deniedAction", action]),
  ].flatMap(([label, text]) => (text ? [h("dt", {}, say(label)), h("dd", {}, text)] : []));
  return terms.length ? h("dl.exchange", {}, terms) : null;
}

/** A list's heading with its count, and the button that asks for more of it. */
export class Frame {
  constructor(section, name, label, body) {
    this.count = h("span.count");
    this.more = h("button.link.more", { click: () => showMore(name) });
    section.ariaLabel = say(label);
    section.append(h("h2", {}, say(label), " ", this.count), ...body, this.more);
  }

  update({ total, matching, shown }) {
    setText(this.count, matching === total ? `${total}` : `${matching} / ${total}`);
    setText(this.more, say("more", { n: matching - shown.length }));
    show(this.more, matching > shown.length);
  }
}
