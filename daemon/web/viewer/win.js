// A winning hand: its sets, the face of each wildcard and white, and the sum line by line.
import { dataTable, hint } from "../common/dom.js";
import { readingRows } from "../common/tiles.js";
import { say, signed, terms } from "../common/words.js";

/** @import { Marks, Win } from "../common/types.js" */

/**
 * @param {Win} win
 * @param {Marks} marks
 */
export function winParts({ reading, sum }, marks) {
  const rows = sum.map(({ item, doubles, points }) => [
    terms.rules[item]?.title ?? terms.win_by[item],
    item === "base" || item === "self_draw" ? "" : signed(doubles),
    doubles > 0 ? `×${2 ** doubles}` : "",
    points,
  ]);
  const table = dataTable("lrrr", [say("Counts"), say("Doubles"), "", say("Points")], rows);
  table.classList.add("sum");
  const groups = readingRows(reading, marks);
  return [
    groups,
    groups.querySelector(".face") && hint(say("A small tile shows what the one above counts as.")),
    table,
  ];
}
