// The form that pairs a device. Only a tap uses a code up, so a link's preview cannot.

import { toast } from "../common/actions.js";
import { listen, pair } from "../common/connection.js";
import { h, setText } from "../common/dom.js";
import { say } from "../common/words.js";

const SYSTEMS = [/iPhone/, /iPad/, /Android/, /Mac/, /Windows/, /Linux/];
const BROWSERS = { Firefox: /Firefox|FxiOS/, Edge: /Edg/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };

const how = h("p");
const code = h("input", {
  required: "",
  maxlength: 100,
  autocomplete: "off",
  autocapitalize: "characters",
  autocorrect: "off",
  spellcheck: "false",
  placeholder: "XXXX-XXXX-XXXX",
});
const problem = h("p.problem", { role: "alert" });
const button = h("button.primary", {}, say("pairNow"));
const label = h("label", {}, h("span", {}, say("pairCode")), code);
const form = h("form", { submit }, h("h2", {}, say("unpaired")), how, label, problem, button);
// While a dialog is open, what is typed is never taken for the page's keys.
const dialog = h("dialog", { id: "pairing" }, form);

const isInstalled = () => matchMedia("(display-mode: standalone)").matches;
const scanned = () => new URLSearchParams(location.hash.slice(1)).get("pair");

let hasShownBoard = false;
let state = "";

export function setUpPairing() {
  addEventListener("hashchange", () => scanned() && draw(state));
  listen({ onLink: draw });
}

function draw(link) {
  state = link;
  if (link === "live") {
    hasShownBoard = true;
    dialog.remove();
    if (forgetScanned()) toast(say("pairedAlready"));
  } else if (link === "unpaired") {
    if (hasShownBoard) return location.reload(); // So that nothing of the board is left on it.
    setText(how, say(scanned() ? "pairScanned" : isInstalled() ? "pairApart" : "pairHow"));
    if (scanned() && code.defaultValue !== scanned()) code.value = code.defaultValue = scanned();
    if (!dialog.isConnected) document.body.append(dialog);
    dialog.open = true;
  }
}

async function submit(event) {
  event.preventDefault();
  button.disabled = true;
  problem.replaceChildren();
  try {
    await pair(code.value, ownName());
    forgetScanned();
    navigator.storage?.persist?.(); // Or a browser that is short of space may drop the key.
  } catch (error) {
    setText(problem, error.message);
  }
  button.disabled = false;
}

/** The code stays in the address until now, so that a scanner's "Open in browser" keeps it. */
function forgetScanned() {
  if (!scanned()) return false;
  history.replaceState(null, "", location.pathname);
  return true;
}

function ownName() {
  const agent = navigator.userAgent;
  const system = SYSTEMS.find((pattern) => pattern.test(agent))?.source;
  const browser = Object.keys(BROWSERS).find((name) => BROWSERS[name].test(agent));
  return [system, isInstalled() ? say("homeScreen") : browser].filter(Boolean).join(", ");
}
