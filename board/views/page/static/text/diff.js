// A patch as coloured, numbered lines. A long one is filled in between frames, and the browser
// lays out only the stretches that are on screen.

import { h } from "../common/dom.js";

const STRETCH = 50; // lines
const SLICE_MS = 8;
const TAGS = { "+": "ins", "-": "del" };

const unfilled = [];
let spent = 0;
let nextSlice = null;

/** `marked` comes from patches.py. */
export function diff(marked) {
  const lines = numbered(marked);
  const element = h("div.diff");
  const highest = lines.reduce((most, { old, now }) => Math.max(most, old ?? 0, now ?? 0), 10);
  element.style.setProperty("--digits", `${highest}`.length);
  for (let start = 0; start < lines.length; start += STRETCH) {
    const part = lines.slice(start, start + STRETCH);
    const stretch = element.appendChild(h("div.stretch"));
    stretch.style.setProperty("--lines", part.length);
    unfilled.push(() => stretch.append(...part.map(draw)));
  }
  fillSome();
  return element;
}

export function lineCounts(added, removed) {
  return h("span.counts", {}, h("span.added", {}, `+${added}`), " ", h("span.removed", {}, `−${removed}`));
}

function fillSome() {
  while (unfilled.length && spent < SLICE_MS) {
    const began = performance.now();
    unfilled.shift()();
    spent += performance.now() - began;
  }
  nextSlice ??= setTimeout(() => {
    [spent, nextSlice] = [0, null];
    if (unfilled.length) fillSome();
  });
}

function numbered(marked) {
  let old, now;
  return marked.map(([first, ...rest]) => {
    const sign = first[0];
    // A hunk that an agent only asked for has no line numbers.
    if (sign === "@") [old, now] = first.match(/^@@ -(\d+)\S* \+(\d+)/)?.slice(1).map(Number) ?? [];
    if (!"+- ".includes(sign ?? " ")) return { tag: "div.hunk", pieces: [first] };
    const numbers = { old: (sign !== "+" && old++) || null, now: (sign !== "-" && now++) || null };
    return { tag: TAGS[sign] ?? "div", pieces: [first.slice(1), ...rest], ...numbers };
  });
}

function draw({ tag, pieces, old, now }) {
  const marked = pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));
  return h(tag, { "data-old": old, "data-new": now }, h("span", {}, marked));
}
