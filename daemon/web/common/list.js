// Lists that may have thousands of items: the first are shown and the rest on request, or those that a reader seeks.
import { disclosure, el } from "./dom.js";
import { say } from "./words.js";

/** @import { Child } from "./dom.js" */

const LISTED_AT_FIRST = 8;
const LISTED_AT_ONCE = 200;

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Child[]} content
 * @returns {Child[]}
 */
export function longList(items, content, count = LISTED_AT_FIRST) {
  const shown = items.slice(0, count).map((item) => el("li", {}, content(item)));
  const rest = items.slice(count);
  const more = () => longList(rest, content, LISTED_AT_ONCE);
  return [el("ul", { class: "items" }, shown), rest.length > 0 && disclosure(say("%s more", rest.length), more)];
}

/**
 * A table of the first rows, and on request one of the rest.
 * @template T
 * @param {T[]} rows
 * @param {number} count
 * @param {(rows: T[]) => HTMLElement} table
 * @returns {Child[]}
 */
export function longTable(rows, count, table) {
  const rest = rows.slice(count);
  return [table(rows.slice(0, count)), rest.length > 0 && disclosure(say("%s more", rest.length), () => table(rest))];
}

/**
 * The items in any of whose texts the typed one is, whatever its case and width. A browser cannot fold Simplified and
 * Traditional characters, as the daemon's search does.
 * @template T
 * @param {string} typed
 * @param {T[]} items
 * @param {(item: T) => (string | undefined)[]} textsOf
 */
export function itemsWith(typed, items, textsOf) {
  /** @param {string} text */
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const wanted = folded(typed).trim();
  return items.filter((item) => folded(textsOf(item).join("\n")).includes(wanted));
}
