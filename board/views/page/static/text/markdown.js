// Elements from the tree that the server makes of Markdown (rendering.py).

import { h } from "../common/dom.js";

const TASK = /^\[[ x]\] /i;

export const markdown = (tree) => h("div.markdown", {}, tree.map(build));

function build(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...children] = node;
  if (tag === "a") return link(attributes.href);
  if (tag === "li" && typeof children[0] === "string" && TASK.test(children[0])) {
    const box = children[0][1] === " " ? "☐" : "☑";
    return h("li", attributes, box, children[0].slice(3), children.slice(1).map(build));
  }
  return h(tag, attributes, children.map(build));
}

/** It reads as the browser will take it, so a look-alike host shows as its punycode. */
function link(target) {
  if (!URL.canParse(target)) return target;
  const { href } = new URL(target);
  return h("a", { href, target: "_blank", rel: "noreferrer" }, href === `${target}/` ? target : href);
}
