// What History's charts share: a radio button for each day, and the dates beneath.

import { h } from "../common/dom.js";
import { lang } from "../common/words.js";

export function dateText(date) {
  const format = { month: "short", day: "numeric", weekday: "short" };
  return new Date(`${date}T12:00`).toLocaleDateString(lang, format);
}

export const axisOf = (dates) => [dates[0], dates.at(-1)].map((date) => h("span", {}, dateText(date)));

export const dayRadio = (name, label, input) => h("input.unseen", { type: "radio", name, "aria-label": label, input });

/** The style sheet sizes it by its share. */
export function sized(element, part, whole) {
  element.style.setProperty("--share", whole ? part / whole : 0);
  return element;
}

/** Check that day's button. If `redrawing` takes the focus out of the chart, the button gets it. */
export function checkDay(chart, index, redrawing = () => {}) {
  const hadFocus = chart.contains(document.activeElement);
  redrawing();
  const radio = chart.querySelectorAll("input")[index];
  radio.checked = true;
  if (hadFocus) radio.focus({ preventScroll: true });
}
