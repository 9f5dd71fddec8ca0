// Tiles on the page: one, a row, a hand with its melds, and a winning hand's reading.
import { tilePicture } from "./artwork.js";
import { box, el } from "./dom.js";
import { say, terms } from "./words.js";

/** @import { Marks, Meld, Notation, Reading } from "./types.js" */

/**
 * "12m5z" gives ["1m", "2m", "5z"].
 * @param {Notation} notation
 */
export function tileList(notation) {
  const suits = [...notation.matchAll(/(\d+)([mpsz])/g)];
  return suits.flatMap(([, ranks, suit]) => [...ranks].map((rank) => rank + suit));
}

export const KINDS = tileList("123456789m123456789p123456789s1234567z");

/** @param {string[]} kinds */
export const inKindOrder = (kinds) => [...kinds].sort((a, b) => KINDS.indexOf(a) - KINDS.indexOf(b));

/** @type {(kind: string, mark: string) => string} */
const look = (kind, mark) => `look-${kind}${mark}`;

let hasLooks = false;

/** All at once, since each new rule makes the browser style the whole page again. */
function addLooks() {
  const [sheet] = document.styleSheets;
  const pairs = KINDS.flatMap((kind) => ["", "wild"].map((mark) => [kind, mark]));
  for (const [kind, mark] of [...pairs, ["5z", "white"], ["", "back"]]) {
    const rule = `.${look(kind, mark)} { background-image: url("${tilePicture(kind, mark)}"); }`;
    sheet.insertRule(rule, sheet.cssRules.length);
  }
  hasLooks = true;
}

/**
 * A background costs the browser far less than an image element, and a step makes dozens of tiles.
 * @param {string} kind
 * @param {string} mark
 * @param {string} label
 */
function tileImage(kind, mark, label) {
  if (!hasLooks) addLooks();
  return el("span", { class: `tile ${look(kind, mark)}`, role: "img", "aria-label": label });
}

export const tileBack = () => tileImage("", "back", say("hidden tile"));

/**
 * @param {string} kind
 * @param {Marks} marks
 */
export function tile(kind, marks = {}) {
  const title = terms.tiles[kind];
  if (kind === marks.wild) return tileImage(kind, "wild", say("%s, a wildcard", title));
  return tileImage(kind, kind === marks.white ? "white" : "", title);
}

/**
 * @param {Notation | string[]} tiles
 * @param {Marks} [marks]
 */
export function tileRow(tiles, marks) {
  const kinds = typeof tiles === "string" ? tileList(tiles) : tiles;
  return el(
    "span",
    { class: "tiles" },
    kinds.map((kind) => tile(kind, marks)),
  );
}

/**
 * A concealed kong lies with its outer tiles face down.
 * @param {Meld} meld
 * @param {Marks} marks
 * @param {boolean} isHidden from the seat that is looking
 */
export function meldRow(meld, marks, isHidden = false) {
  /** @param {number} place */
  const isDown = (place) => meld.kind === "concealed_kong" && (isHidden || place % 3 === 0);
  const tiles = tileList(meld.tiles).map((kind, place) => (isDown(place) ? tileBack() : tile(kind, marks)));
  return el("span", { class: "tiles meld" }, tiles);
}

/**
 * The groups, with a small tile under each wildcard or white to show its face.
 * @param {Reading} reading
 * @param {Marks} marks
 */
export function readingRows(reading, marks) {
  /** @type {(kind: string, face: string) => HTMLElement} */
  const column = (kind, face) => {
    const hasFace = kind !== face || kind === marks.wild || kind === marks.white;
    return box("faced", tile(kind, marks), hasFace && box("face", "=", tile(face)));
  };
  const groups = reading.groups.map(({ tiles, faces }) =>
    box(
      "tiles",
      tiles.map((kind, i) => column(kind, faces[i])),
    ),
  );
  return box("groups", groups);
}
