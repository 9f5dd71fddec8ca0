// Builds elements. Text only ever becomes a text node, so a name can never be markup.

/**
 * @typedef {Node | string | number | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes
 */

// These would let a name turn the words after it around.
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * Replaces an element's content, leaving out what is false or absent.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat()) {
    if (child instanceof Node) element.append(child);
    else if (child || child === 0) element.append(String(child).replace(DIRECTION_CONTROLS, "\ufffd"));
  }
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes a function under "onclick" listens for clicks
 * @param {(Child | Child[])[]} children
 */
function equip(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return equip(document.createElement(tag), attributes, children);
}

/** @type {(tag: string, attributes: Attributes, ...children: (Child | Child[])[]) => SVGElement} */
export const svg = (tag, attributes, ...children) =>
  equip(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(classes: string, ...children: (Child | Child[])[]) => HTMLDivElement} */
export const box = (classes, ...children) => el("div", { class: classes }, ...children);

/** @type {(...children: (Child | Child[])[]) => HTMLElement} */
export const hint = (...children) => el("p", { class: "hint" }, ...children);

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
export const card = (title, ...children) => el("section", { class: "card" }, el("h2", {}, title), ...children);

/** @type {(label: Child | Child[], onclick: () => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes) => el("button", { type: "button", onclick, ...attributes }, label);

/**
 * Listens until the signal says to stop.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 * @param {AbortSignal} signal
 */
export function listenUntil(target, type, listener, signal) {
  target.addEventListener(type, listener);
  signal.addEventListener("abort", () => target.removeEventListener(type, listener));
}

// Widths in digits: a phone's, a column of words, and a column of numbers, which needs room for its heading.
const DIGITS_ACROSS = 20;
const WORDS_COLUMN = 7;
const NARROWEST_COLUMN = 3;

/**
 * A table. If its numbers would not fit across a phone, each row wraps there, with a label on each number.
 * @param {string} alignment l or r for each column
 * @param {string[]} headings
 * @param {(Child | Child[])[][]} rows
 */
export function dataTable(alignment, headings, rows) {
  /** @type {(tag: "th" | "td", cells: (Child | Child[])[]) => HTMLTableRowElement} */
  const row = (tag, cells) =>
    el(
      "tr",
      {},
      cells.map((cell, i) => el(tag, alignment[i] === "r" ? { class: "number", "data-label": headings[i] } : {}, cell)),
    );
  const body = rows.map((cells) => row("td", cells));
  /** @param {number} i */
  const widest = (i) =>
    body.reduce((most, { cells }) => Math.max(most, cells[i].textContent?.length ?? 0), NARROWEST_COLUMN);
  const digits = [...alignment].reduce((sum, side, i) => sum + (side === "r" ? widest(i) : WORDS_COLUMN), 0);
  const head = el("thead", {}, row("th", headings));
  return box("scrolls", el("table", { class: digits > DIGITS_ACROSS && "wraps" }, head, el("tbody", {}, body)));
}

/**
 * A closed section whose content is made when it is first opened.
 * @param {string} summary
 * @param {() => Child | Child[]} content
 */
export function disclosure(summary, content) {
  const details = el("details", {}, el("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(box("disclosed", content())), { once: true });
  return details;
}

/**
 * Labels with their values; a pair with no value is left out.
 * @param {[string, Child | Child[]][]} pairs
 */
export function facts(pairs) {
  const given = pairs.filter(([, value]) => value);
  return el(
    "dl",
    {},
    given.map(([label, value]) => box("fact", el("dt", {}, label), el("dd", {}, value))),
  );
}

/**
 * Refills an element only when `key` differs from last time, which keeps a step of the replay quick.
 * @param {HTMLElement} element
 * @param {unknown[]} key everything that the content depends on
 * @param {() => Child | Child[]} content
 */
export function refill(element, key, content, put = fill) {
  const text = JSON.stringify(key);
  if (element.dataset.key === text) return;
  element.dataset.key = text;
  put(element, content());
}

/**
 * @param {Node} shown
 * @param {Node} wanted
 */
function patchChildren(shown, wanted) {
  const [olds, news] = [[...shown.childNodes], [...wanted.childNodes]];
  news.forEach((node, i) => {
    if (!olds[i]) shown.appendChild(node);
    else if (node.hasChildNodes() && olds[i].cloneNode().isEqualNode(node.cloneNode())) patchChildren(olds[i], node);
    else if (!olds[i].isEqualNode(node)) olds[i].replaceWith(node);
  });
  for (const extra of olds.slice(news.length)) extra.remove();
}

/**
 * As `fill`, for content with no listeners. What is the same stays in place, so the browser need not paint it again.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function patch(element, ...children) {
  patchChildren(element, box("", ...children));
}
