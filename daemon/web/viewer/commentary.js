// What stands beside the table: the last moves, and what the referee says of this one.
import { box, el, facts, hint } from "../common/dom.js";
import { seatOf } from "./game.js";
import { notice } from "../common/icons.js";
import { findingText, moveLine, openWinLines, ruleText } from "./moves.js";
import { meldRow, tileList, tileRow } from "../common/tiles.js";
import { winParts } from "./win.js";
import { partyName, say, terms } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Marks, Move, Seat, Table } from "../common/types.js" */

const MOVES_SHOWN = 5;

/** @param {number} milliseconds */
function clockText(milliseconds) {
  const seconds = Math.floor(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/**
 * Whether the other seat does not see the step's tiles. Of the kongs, only a concealed one is hidden.
 * @param {import("../common/types.js").Step} step
 */
function isSecret({ move, table }) {
  if (move.act !== "kong") return move.act === "deal" || move.act === "draw";
  const melds = table[`melds${move.seat ?? 0}`] ?? [];
  return melds.some(({ kind, tiles }) => kind === "concealed_kong" && tileList(tiles)[0] === move.tile);
}

/**
 * This move and those before it in its hand, newest first.
 * @param {Game} game
 * @param {number} index
 * @param {Marks} marks
 * @param {Seat | undefined} hiddenSeat
 */
export function recentMoves(game, index, marks, hiddenSeat) {
  const count = Math.min(MOVES_SHOWN, index - game.span(game.handAt(index)).first + 1);
  return Array.from({ length: count }, (_, age) => {
    const { move, t } = game.steps[index - age];
    const isHidden = move.seat === hiddenSeat && isSecret(game.steps[index - age]);
    const place = el("small", {}, `#${index - age}`, t > 0 && ` · ${clockText(t)}`);
    return el("li", {}, moveLine(game.header, move, marks, isHidden), place);
  });
}

/**
 * @param {Table} table
 * @param {Seat} seat
 */
function handAsItStood(table, seat) {
  const { held, melds, apart } = seatOf(table, seat);
  const rows = [...melds.map((meld) => meldRow(meld, table)), tileRow(held, table), apart && tileRow(apart, table)];
  return held !== "" && box("groups", rows);
}

/**
 * A seat's discards become one line.
 * @param {Game} game
 * @param {Move[]} legal
 * @param {Marks} marks
 */
function legalMoves(game, legal, marks) {
  const discards = legal.filter(({ act }) => act === "discard");
  const lines = legal.filter(({ act }) => act !== "discard").map((move) => [moveLine(game.header, move, marks)]);
  if (discards.length > 0) {
    const choice = tileRow(discards.map((move) => move.tile).join(""), marks);
    lines.unshift([el("span", {}, say("%s discards one of:", partyName(game.header, discards[0].seat ?? 0))), choice]);
  }
  return (
    lines.length > 0 &&
    el(
      "ul",
      { class: "plain" },
      lines.map((line) => el("li", {}, line)),
    )
  );
}

/**
 * @param {Game} game
 * @param {number} index
 * @param {Table} table
 */
function faultNotice(game, index, table) {
  const { move, fault } = game.steps[index];
  const findings = game.findingsAt(index);
  const before = game.tableAt(Math.max(0, index - 1));
  const isInHand = before.phase !== "between_hands" && !game.winBy(index); // A win is shown in its sets.
  const waits = fault?.waits === "" ? say("No tile would have won.") : fault?.waits && tileRow(fault.waits, table);
  const element = notice(
    "bad",
    findings.map(({ message }) => findingText(game.header, message)),
    facts([
      [say("The hand as it stood"), isInHand && handAsItStood(before, move.seat ?? before.turn)],
      [say("Claimed"), moveLine(game.header, move, table)],
      [say("The rule"), findings.map(({ code }) => el("p", {}, ruleText(game.header, code)))],
      [say("Would have won"), waits],
      [say("Legal then"), fault && legalMoves(game, fault.legal, table)],
    ]),
  );
  element.classList.add("fault");
  return element;
}

/**
 * @param {Game} game
 * @param {number} index
 * @param {Table} table
 */
export function remarks(game, index, table) {
  const step = game.steps[index];
  const won = game.winBy(index);
  return [
    game.findings.has(index) && faultNotice(game, index, table),
    game.openWinAt(index) && notice("note", openWinLines(game, index)),
    step.next_in_wall &&
      step.next_in_wall !== step.move.tile &&
      notice("bad", findingText(game.header, say("The next tile in the wall is %s.", terms.tiles[step.next_in_wall]))),
    step.unjudged && hint(say("This entry is not judged, so the table stays as it stood.")),
    won && box("won", el("h3", {}, say("%s wins", partyName(game.header, won.seat))), winParts(won.win, table)),
  ];
}
