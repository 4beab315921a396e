// Light or dark: the system's choice, unless the person has switched away from it.

import { byId } from "./common/dom.js";

function apply() {
  document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
}

export function setUpTheme() {
  apply();
  byId("theme").addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const next = (localStorage.getItem("theme") ?? system) === "dark" ? "light" : "dark";
    if (next === system) localStorage.removeItem("theme");
    else localStorage.setItem("theme", next);
    apply();
  });
}
