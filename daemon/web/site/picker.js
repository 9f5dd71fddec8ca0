// Gathers a hand's tiles, one tap for each.
import { box, button, fill } from "../common/dom.js";
import { choice } from "./forms.js";
import { inKindOrder, KINDS, tile, tileList } from "../common/tiles.js";
import { phrase, say, terms } from "../common/words.js";

const FULL_HAND = 13;
const MELD_SIZE = 3;
const MOST_MELDED_TILES = 16;

const PLACES = {
  wild: phrase("Wildcard"),
  hand: phrase("Held tiles"),
  win: phrase("Winning tile"),
  melds: phrase("Melds"),
};

/** @typedef {keyof typeof PLACES} Place */

const PLACE_NAMES = /** @type {Place[]} */ (Object.keys(PLACES));

/**
 * Whether three or four tiles lie together as a meld. This only groups them; the daemon judges.
 * @param {string[]} kinds
 * @param {string | undefined} wild
 */
function looksLikeMeld(kinds, wild) {
  if (kinds.length < MELD_SIZE) return false;
  if (new Set(kinds).size === 1) return true;
  const faces = inKindOrder(kinds.map((kind) => (kind === "5z" && wild) || kind));
  return faces.length === MELD_SIZE && faces.every((face, i) => face === `${Number(faces[0][0]) + i}${faces[0][1]}`);
}

/**
 * Splits the tiles, in the order of picking, into melds. A fourth tile alike makes a kong unless the rest then fit
 * worse: 3333 456 is a kong and a chow, but 333 345 is a pong and a chow.
 * @param {string[]} kinds
 * @param {string | undefined} wild
 * @returns {string[][]}
 */
function meldsOf(kinds, wild) {
  if (kinds.length === 0) return [];
  /** @param {number} size */
  const split = (size) => [kinds.slice(0, size), ...meldsOf(kinds.slice(size), wild)];
  /** @param {string[][]} melds */
  const misfits = (melds) => melds.filter((meld) => !looksLikeMeld(meld, wild)).length;
  const withThree = split(MELD_SIZE);
  if (!looksLikeMeld(kinds.slice(0, MELD_SIZE + 1), wild)) return withThree;
  const withKong = split(MELD_SIZE + 1);
  return misfits(withKong) <= misfits(withThree) ? withKong : withThree;
}

/**
 * A key for each of the 34 kinds, over rows of chosen tiles. A kind goes to the row that is selected; a chosen tile
 * comes off again. The rows grow, so they come after the keys, which must not move between two taps.
 */
export class Picker {
  /** @param {() => void} onChange */
  constructor(onChange) {
    /** @type {Record<Place, string[]>} */
    this.chosen = { wild: [], hand: [], win: [], melds: [] };
    /** @type {Place} */
    this.place = "wild";
    this.rows = box("places");
    this.onChange = onChange;
    /** @param {string} kind */
    const key = (kind) => button(tile(kind), () => this.add(kind));
    const suits = [..."mpsz"].map((suit) => box("suit", KINDS.filter((kind) => kind[1] === suit).map(key)));
    this.element = box("picking", box("picker", suits), this.rows);
  }

  /** @param {URLSearchParams} given each row's notation */
  load(given) {
    const most = { wild: 1, hand: FULL_HAND, win: 1, melds: MOST_MELDED_TILES };
    for (const place of PLACE_NAMES) {
      const kinds = tileList(given.get(place) ?? "").filter((kind) => KINDS.includes(kind));
      this.chosen[place] = kinds.slice(0, most[place]);
    }
    this.place = "wild";
    if (this.chosen.wild.length > 0) this.place = this.chosen.hand.length < this.heldCount ? "hand" : "win";
    this.draw();
  }

  /** Each row's notation. */
  get notations() {
    return Object.fromEntries(PLACE_NAMES.map((place) => [place, this.chosen[place].join("")]));
  }

  get melds() {
    return meldsOf(this.chosen.melds, this.chosen.wild[0]);
  }

  /** How many tiles are held beside these melds and the winning tile. */
  get heldCount() {
    return Math.max(1, FULL_HAND - MELD_SIZE * this.melds.length);
  }

  /** @param {string} kind */
  add(kind) {
    const { chosen, place } = this;
    if (place === "hand") chosen.hand = inKindOrder([...chosen.hand, kind].slice(0, FULL_HAND));
    else if (place === "melds") chosen.melds = [...chosen.melds, kind].slice(0, MOST_MELDED_TILES);
    else chosen[place] = [kind];

    if (place === "wild") this.place = "hand";
    if (place === "hand" && chosen.hand.length >= this.heldCount) this.place = "win";
    this.draw();
    this.onChange();
  }

  /**
   * @param {Place} place
   * @param {number} index
   */
  remove(place, index) {
    this.chosen[place].splice(index, 1);
    this.select(place);
    this.onChange();
  }

  /** @param {Place} place */
  select(place) {
    this.place = place;
    this.draw();
    /** @type {HTMLElement} */ (this.rows.querySelector("input:checked")).focus();
  }

  /** @param {Place} place */
  row(place) {
    const label = choice("radio", say(PLACES[place]), "place", place, place === this.place);
    label.addEventListener("change", () => this.select(place));
    const keys = this.chosen[place].map((kind, index) =>
      button(tile(kind, { wild: this.chosen.wild[0] }), () => this.remove(place, index), {
        "aria-label": say("Remove %s", terms.tiles[kind]),
      }),
    );
    const groups = place === "melds" ? this.melds : [this.chosen[place]];
    const tiles = groups.map(({ length }) => box("tiles", keys.splice(0, length)));
    return box(place === this.place ? "place selected" : "place", label, box("groups", tiles));
  }

  draw() {
    fill(this.rows, ...PLACE_NAMES.map((place) => this.row(place)));
  }
}
