// Moves in words.
import { el } from "../common/dom.js";
import { inKindOrder, tileRow } from "../common/tiles.js";
import { partyName, phrase, say, signed, terms } from "../common/words.js";

/** @import { Header, Marks, Move } from "../common/types.js" */

/** @type {Record<string, string>} */
const MOVE_PHRASES = {
  join: phrase("%s joins"),
  start: phrase("%s is the dealer, and the wildcard is %s"),
  deal: phrase("%s is dealt %s"),
  draw: phrase("%s draws %s"),
  discard: phrase("%s discards %s"),
  timeout: phrase("%s times out, and the host discards %s"),
  chow: phrase("%s chows %s with %s"),
  pong: phrase("%s pongs %s"),
  kong: phrase("%s makes a kong of %s"),
  win: phrase("%s claims a win"),
  dissolve: phrase("%s votes to dissolve the game"),
  resign: phrase("%s resigns"),
  abort: phrase("The host aborts the hand"),
  settle: phrase("The host pays: %s"),
  end: phrase("The host ends the game: %s"),
};

const PAYMENT_RULES = ["cap", "self_draw_doubles", "dealer_doubles", "max_points"];

// No name can hold a control character, so this marks where drawn tiles go in a translated sentence.
const TILES_HERE = "\u0001";

/**
 * @param {Header} header
 * @param {import("../common/types.js").Points} points
 */
export const pointsText = (header, points) =>
  say("%s %s, %s %s", partyName(header, 0), signed(points[0]), partyName(header, 1), signed(points[1]));

/**
 * A sentence with the move's tiles drawn in it.
 * @param {Header} header
 * @param {Move} move
 * @param {Marks} marks
 * @param {boolean} isHidden whether to leave the tiles unnamed, as a sealed entry does
 */
export function moveLine(header, move, marks, isHidden = false) {
  const subject = move.points ? pointsText(header, move.points) : partyName(header, move.seat ?? "host");
  const lists = isHidden ? [] : [move.tile && [move.tile], move.tiles && inKindOrder(move.tiles)].filter(Boolean);
  const slots = lists.length > 0 ? lists.map((_, i) => `${TILES_HERE}${i}${TILES_HERE}`) : [say("(hidden)")];
  const parts = say(MOVE_PHRASES[move.act], subject, ...slots).split(TILES_HERE);
  return el(
    "span",
    { class: "move" },
    parts.map((part, i) => (i % 2 ? tileRow(lists[+part] || [], marks) : part)),
  );
}

/**
 * Says who could have won after a step, and on which tile.
 * @param {import("./game.js").Game} game
 * @param {number} index
 */
export function openWinLines(game, index) {
  const win = game.openWinAt(index);
  if (!win) return [];
  const values = [partyName(game.header, win.seat), terms.win_by[win.by], signed(win.points)];
  const text = game.steps[index + 1].passed
    ? say("%s could have won here (%s, worth %s), but the log has no claim.", ...values)
    : say("%s could have won here (%s, worth %s), but the log puts another entry before the claim.", ...values);
  const tile = win.tile && el("p", {}, say("Winning tile"), " ", tileRow(win.tile, game.tableAt(index)));
  return [el("p", {}, text), tile];
}

/**
 * A finding's message. The English one has its tiles in notation, so they are drawn; a name such as "3p" stays a name.
 * @param {Header} header
 * @param {string} message
 */
export function findingText(header, message) {
  const names = [header.host, ...header.players].flatMap(({ name, account }) => [name, account]).filter(Boolean);
  const parts = message.split(/\b((?:[1-9]+[mps]|[1-7]+z)+)\b/);
  /** @type {(part: string, i: number) => boolean} */
  const isTiles = (part, i) => i % 2 === 1 && !names.some((name) => name.split(/\W+/).includes(part));
  const drawn = parts.map((part, i) => (isTiles(part, i) ? tileRow(part) : part));
  return el("p", { class: "strong finding" }, drawn);
}

/**
 * The rule that a finding breaks. The one for payments gives the standard sum, which house rules can change.
 * @param {Header} header
 * @param {string} code
 */
export function ruleText({ rules = {} }, code) {
  const isChanged = code === "wrong_points" && Object.keys(rules).some((name) => PAYMENT_RULES.includes(name));
  return isChanged ? say("The loser pays what the hand is worth under this game's house rules.") : terms.findings[code];
}
