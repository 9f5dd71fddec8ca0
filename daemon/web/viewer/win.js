// A winning hand: its sets, the face of each wildcard and white, and the sum line by line.
import { dataTable, hint } from "../common/dom.js";
import { readingRows } from "../common/tiles.js";
import { say, signed, terms } from "../common/words.js";

/** @import { Marks, Win } from "../common/types.js" */

/** @param {string} item */
function itemTitle(item) {
  if (item === "dealer_doubles") return say("the dealer wins");
  if (item === "max_points") return say("limit on points");
  return terms.rules[item]?.title ?? terms.win_by[item];
}

/**
 * What a line does to the points of the line before.
 * @param {Win["sum"][number]} line
 */
function operation({ item, doubles, points }) {
  if (item === "base") return "";
  if (item === "max_points") return `≤${points}`;
  return `${doubles < 0 ? "÷" : "×"}${2 ** Math.abs(doubles)}`;
}

/** The lines whose doubles are not the hand's own, and do not count towards the cap. */
const BESIDE_PATTERNS = ["base", "self_draw", "dealer_doubles", "max_points"];

/**
 * @param {Win} win
 * @param {Marks} marks
 */
export function winParts({ reading, sum }, marks) {
  const rows = sum.map((line) => [
    itemTitle(line.item),
    BESIDE_PATTERNS.includes(line.item) ? "" : signed(line.doubles),
    operation(line),
    line.points,
  ]);
  const table = dataTable("lrrr", [say("Item"), say("Doubles"), "", say("Points")], rows);
  table.classList.add("sum");
  const groups = readingRows(reading, marks);
  return [
    groups,
    groups.querySelector(".face") && hint(say("A small tile shows what the one above counts as.")),
    table,
  ];
}
