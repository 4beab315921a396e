// The messages, in the server's language.

const catalogue = await (await fetch("words.json")).json();

export const lang = catalogue.lang;

export function say(key, values = {}) {
  return catalogue.words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
}

export function translatePage() {
  document.documentElement.lang = lang;
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
  for (const element of document.querySelectorAll("[data-label]")) {
    element.ariaLabel = element.title = say(element.dataset.label);
    if ("placeholder" in element) element.placeholder = element.title;
  }
}
