// What surrounds every page: the name, the links and the choice of language.
import { box, el, fill } from "./dom.js";
import { tile } from "./tiles.js";
import { addressIn, LANGUAGES, remembered, say, useWords } from "./words.js";

function languageMenu() {
  const current = document.documentElement.lang;
  const options = Object.entries(LANGUAGES).map(([tag, name]) =>
    el("option", { value: tag, lang: tag, selected: tag === current }, name),
  );
  const menu = el("select", { "aria-label": say("Language") }, options);
  menu.addEventListener("change", () => location.replace(addressIn(menu.value)));
  // Back may bring a page from the browser's memory, as it was before another language was chosen.
  window.addEventListener("pageshow", ({ persisted }) => {
    const chosen = remembered("localStorage", "language");
    if (persisted && chosen && chosen !== current) location.replace(addressIn(chosen));
  });
  return menu;
}

/**
 * Lays out the page in the language of `words`, and returns the place for its content.
 * @param {import("./types.js").Words} words
 * @param {() => HTMLElement[]} links
 */
export function openFrame(words, links = () => []) {
  useWords(words);
  document.title = say("Jinhua mahjong referee");
  const main = el("main");
  const brand = box("brand", el("span", { "aria-hidden": "true" }, tile("7z")), document.title);
  const header = el("header", {}, box("masthead", brand, el("nav", {}, links()), languageMenu()));
  fill(document.body, header, main);
  return main;
}

/** @param {string} subject */
export function setTitle(subject) {
  document.title = `${subject} · ${say("Jinhua mahjong referee")}`;
}
