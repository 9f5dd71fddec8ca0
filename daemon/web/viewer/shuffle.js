// One hand's wall, beside what was dealt and drawn.
import { box, disclosure, el, hint, svg } from "../common/dom.js";
import { badge } from "../common/icons.js";
import { inKindOrder, tileList, tileRow } from "../common/tiles.js";
import { partyName, say } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Marks, Replay, Step } from "../common/types.js" */
/** @typedef {(string | undefined)[]} Pair the wall's tile and the log's; a deal of the wrong size lacks one */

// Each face's pips, as places in a square of nine.
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face */
function die(face) {
  const pips = [...PIPS[face - 1]]
    .map(Number)
    .map((place) =>
      svg("circle", { cx: 6 + 6 * (place % 3), cy: 6 + 6 * Math.floor(place / 3), r: face === 1 ? 4 : 2.3 }),
    );
  return svg("svg", { class: `die face-${face}`, viewBox: "0 0 24 24", role: "img", "aria-label": face }, pips);
}

/** @type {(matches: boolean) => HTMLElement} */
export const matchBadge = (matches) => (matches ? badge("good", say("Matches")) : badge("bad", say("Differs")));

/**
 * Pairs a step's tiles with the wall's; none if they were not compared. A deal has no order, so tiles alike are paired
 * first: 1123m against 1234m gives 1=1, 2=2, 3=3, and only 1≠4.
 * @param {Step} step
 * @returns {Pair[]}
 */
export function wallPairs({ move, from_wall: judged, next_in_wall: unjudged }) {
  const given = inKindOrder(tileList(judged ?? unjudged ?? ""));
  if (given.length === 0) return [];
  const surplus = inKindOrder(move.tiles ?? [move.tile ?? ""]);
  const [alike, missing] = /** @type {[Pair[], string[]]} */ ([[], []]);
  for (const kind of given) {
    if (surplus.includes(kind)) alike.push([kind, ...surplus.splice(surplus.indexOf(kind), 1)]);
    else missing.push(kind);
  }
  const length = Math.max(missing.length, surplus.length);
  return [...alike, ...Array.from({ length }, (_, i) => [missing[i], surplus[i]])];
}

/** @param {Pair} pair */
export const differs = ([given, logged]) => given !== logged;

/** @param {Step} step */
export const isUncompared = (step) => ["start", "deal", "draw"].includes(step.move.act) && !wallPairs(step).length;

/**
 * What the wall gives for some steps, over what the log says.
 * @param {string} title
 * @param {Step[]} steps
 * @param {Marks} marks
 */
function comparison(title, steps, marks) {
  const pairs = steps.flatMap(wallPairs);
  const columns = pairs.map((pair) => {
    const rows = pair.map((kind) => tileRow(kind ?? "", marks));
    return differs(pair) ? box("pair unequal", rows, "≠") : box("pair", rows);
  });
  const left = steps.filter(isUncompared).length;
  const verdict = left > 0 && !pairs.some(differs) ? false : matchBadge(!pairs.some(differs));
  return (
    steps.length > 0 &&
    box(
      "comparison",
      box("spread", el("b", {}, title), verdict),
      pairs.length > 0 && box("pairs", columns),
      left > 0 && box("badges", badge("unsure", say("Not compared: %s", left))),
    )
  );
}

/**
 * @param {Game} game
 * @param {number} hand
 * @param {NonNullable<Replay["walls"]>[number]} wall
 */
export function wallParts(game, hand, { dice, indicator, tiles }) {
  const { first, last } = game.span(hand);
  const marks = { wild: indicator };
  /** @param {string} act */
  const stepsOf = (act) => game.steps.slice(first, last + 1).filter((step) => step.move.act === act);
  return [
    box("spread", el("h3", {}, say("The wall of hand %s", hand)), box("dice", say("Dice"), dice.map(die))),
    hint(say("In each pair, the upper tile is what the wall gives and the lower one is what the log says.")),
    box(
      "comparisons",
      comparison(say("Wildcard"), stepsOf("start"), marks),
      stepsOf("deal").map((step) =>
        comparison(say("Dealt to %s", partyName(game.header, step.move.seat ?? 0)), [step], marks),
      ),
      comparison(say("Draws, in order"), stepsOf("draw"), marks),
    ),
    disclosure(say("The whole wall"), () => [
      hint(say("Deals and draws come from the front, and a kong's replacement from the back.")),
      tileRow(tiles, marks),
    ]),
  ];
}
