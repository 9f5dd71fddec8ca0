// What is this hand worth? The page only gathers the tiles; the daemon scores them.
import { ask } from "./api.js";
import { box, button, el, fill, hint } from "../common/dom.js";
import { askingForm, choice, field, submitButton } from "./forms.js";
import { notice } from "../common/icons.js";
import { inKindOrder, KINDS, tile, tileRow } from "../common/tiles.js";
import { winParts } from "../viewer/win.js";
import { phrase, say, terms } from "../common/words.js";

const FULL_HAND = 13;
const MELD_SIZE = 3;

const PLACES = {
  wild: phrase("Wildcard"),
  hand: phrase("Held tiles"),
  win: phrase("Winning tile"),
  melds: phrase("Melds"),
};

/** @typedef {keyof typeof PLACES} Place */

const FLAGS = ["kong_bloom", "sea_moon", "heavenly", "earthly"];

/** Rows of chosen tiles over all 34 kinds. A kind goes to the row that is selected; a chosen tile comes off again. */
class Picker {
  /** @param {() => void} onChange */
  constructor(onChange) {
    /** @type {Record<Place, string[][]>} each row's groups of tiles */
    this.chosen = { wild: [], hand: [], win: [], melds: [] };
    /** @type {Place} */
    this.place = "wild";
    this.rows = box("places");
    this.onChange = onChange;
    const suits = [..."mpsz"].map((suit) => KINDS.filter((kind) => kind[1] === suit));
    const keys = suits.map((kinds) =>
      box(
        "suit",
        kinds.map((kind) => button(tile(kind), () => this.add(kind))),
      ),
    );
    this.element = box("picking", this.rows, box("picker", keys));
    this.draw();
  }

  /** @param {string} kind */
  add(kind) {
    const { chosen, place } = this;
    const last = chosen.melds[chosen.melds.length - 1];
    if (place === "hand") chosen.hand = [inKindOrder([...chosen.hand.flat(), kind].slice(0, FULL_HAND))];
    else if (place !== "melds") chosen[place] = [[kind]];
    else if (last && (last.length < MELD_SIZE || last.join() === [kind, kind, kind].join())) last.push(kind);
    else chosen.melds.push([kind]);

    if (place === "wild") this.place = "hand";
    if (place === "hand" && chosen.hand[0].length + MELD_SIZE * chosen.melds.length >= FULL_HAND) this.place = "win";
    this.changed();
  }

  /**
   * @param {Place} place
   * @param {string[]} group
   * @param {number} index
   */
  remove(place, group, index) {
    group.splice(index, 1);
    this.chosen[place] = this.chosen[place].filter((kinds) => kinds.length > 0);
    this.place = place;
    this.changed();
    /** @type {HTMLElement} */ (this.rows.querySelector("input:checked")).focus();
  }

  clear() {
    Object.assign(this, { chosen: { wild: [], hand: [], win: [], melds: [] }, place: "wild" });
    this.changed();
  }

  changed() {
    this.draw();
    this.onChange();
  }

  /** @param {Place} place */
  row(place) {
    const label = choice("radio", say(PLACES[place]), "place", place, place === this.place);
    label.addEventListener("change", () => (this.place = place));
    /** @type {(kind: string, index: number, group: string[]) => HTMLElement} */
    const removable = (kind, index, group) =>
      button(tile(kind, { wild: this.notation("wild") }), () => this.remove(place, group, index), {
        "aria-label": say("Remove %s", terms.tiles[kind]),
      });
    return box(
      "place",
      label,
      box(
        "groups",
        this.chosen[place].map((group) => box("tiles", group.map(removable))),
      ),
    );
  }

  draw() {
    fill(
      this.rows,
      Object.keys(PLACES).map((place) => this.row(/** @type {Place} */ (place))),
    );
  }

  /** @param {Place} place */
  notation(place) {
    return this.chosen[place].flat().join("");
  }
}

/**
 * @param {Picker} picker
 * @param {Record<string, string>} values
 */
async function scoreOf(picker, values) {
  const [wild, hand, win] = [picker.notation("wild"), picker.notation("hand"), picker.notation("win")];
  if (!wild || !hand || !win) return notice("unsure", say("Choose the wildcard, the held tiles and the winning tile."));
  const melds = picker.chosen.melds.map((meld) => meld.join(""));
  const flags = values.flags?.split(",") ?? [];
  const given = Object.keys(terms.rules).filter((name) => values[name]);
  const rules = Object.fromEntries(given.map((name) => [name, Number(values[name])]));
  const answer = await ask("v1/score", { body: { wild, hand, win, melds, by: values.by, flags, rules } });
  if (answer.wins) {
    const worth = notice("good", say("The hand wins, and the loser pays %s.", answer.points));
    return box("card won", worth, winParts(answer, { wild }));
  }
  const waits =
    answer.waits.length > 0
      ? [say("Would have won"), " ", tileRow(answer.waits, { wild })]
      : say("No tile would have won.");
  return notice("bad", el("p", { class: "strong" }, say("The hand does not win.")), el("p", {}, waits));
}

/** @param {HTMLElement} main */
export function calculatorPage(main) {
  const picker = new Picker(() => fill(outlet));
  const ways = Object.entries(terms.win_by).map(([by, title], i) => choice("radio", title, "by", by, i === 0));
  const ruleFields = Object.entries(terms.rules).map(([name, { title, standard, least, most }]) =>
    field(title, name, { type: "number", min: least, max: most, placeholder: standard }),
  );
  const { form, outlet } = askingForm(
    [
      hint(say("Select a row, then pick its tiles. Tap a chosen tile to take it away.")),
      picker.element,
      box("actions", ways),
      box(
        "actions",
        FLAGS.map((flag) => choice("checkbox", terms.rules[flag].title, "flags", flag)),
      ),
      el("details", {}, el("summary", {}, say("House rules")), box("fields", ruleFields)),
      box(
        "actions",
        submitButton(say("Score the hand")),
        button(say("Clear"), () => picker.clear()),
      ),
    ],
    (values) =>
      scoreOf(picker, values).finally(() => requestAnimationFrame(() => outlet.scrollIntoView({ block: "nearest" }))),
  );
  form.addEventListener("input", () => fill(outlet));
  main.append(box("card", form), outlet);
}
