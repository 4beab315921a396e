// Accounts' usage windows, and a session's own meters.

import { byId, h, redraw } from "../common/dom.js";

// The figure is beside it, so a screen reader has no need of it.
const bar = (percent) => percent !== null && h("progress", { value: percent, max: 100, "aria-hidden": "true" });

export function drawAccounts({ accounts }) {
  redraw(byId("accounts"), accounts, () => accounts.map(account));
}

function account({ name, folder, windows, asOf }) {
  const label = h("span.account", { title: folder }, h("b", {}, name), asOf && ` (${asOf})`);
  return h("li", {}, label, windows.map(usageWindow));
}

function usageWindow({ length, percent, resets, colour }) {
  const used = percent !== null && h("b", {}, `${percent}%`);
  return h("span.gauge", { "data-colour": colour }, h("span", {}, length), bar(percent), used, h("span", {}, resets));
}

export function sessionMeters({ model, context, percent, nearlyFull, spent }) {
  const filled = context && h("span.gauge", { "data-colour": nearlyFull ? "red" : "" }, bar(percent), context);
  const parts = [model && h("span", {}, model), filled, spent && h("span", {}, spent)];
  return parts.some(Boolean) && h("span.meters", {}, parts);
}
