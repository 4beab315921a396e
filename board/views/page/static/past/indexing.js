// How far the index has come, beside results that it has not finished.

import { h } from "../common/dom.js";

export function indexingNote(indexing) {
  if (!indexing) return null;
  return h("p.indexing", {}, h("progress", { value: indexing.percent, max: 100, "aria-hidden": "true" }), indexing.text);
}
