// Wins that were not claimed, or were claimed too late, and timeouts. They answer "my win was refused".
import { box, button, disclosure, el } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { longList } from "../common/list.js";
import { moveLine, openWinLines } from "./moves.js";
import { say } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Child } from "../common/dom.js" */
/** @typedef {(step: number) => void} Show */

/** @type {(step: number, show: Show) => HTMLElement} */
export const showButton = (step, show) => button([say("Show"), icon("forward")], () => show(step));

/**
 * A seat that waits for a bigger win lets a smaller one go turn after turn, so its steps in one hand go together.
 * @param {Game} game
 * @param {"passed" | "forestalled"} kind
 */
function openWinGroups(game, kind) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  for (const index of game.stepsWhere((_, index) => game.steps[index + 1]?.[kind])) {
    const key = `${game.handAt(index)} ${game.openWinAt(index)?.seat}`;
    groups.set(key, [...(groups.get(key) ?? []), index]);
  }
  return [...groups.values()];
}

/**
 * @param {Game} game
 * @param {Show} show
 */
export function notable(game, show) {
  /** @type {(title: string, groups: number[][], text: (index: number) => Child | Child[]) => Child} */
  const section = (title, groups, text) => {
    /** @param {number} index */
    const line = (index) => box("moment", box("", text(index)), showButton(index, show));
    /** @param {number[]} group */
    const item = ([first, ...repeats]) => [
      box(
        "",
        el("b", {}, say("Hand %s", game.handAt(first))),
        line(first),
        repeats.length > 0 && disclosure(say("%s more in this hand", repeats.length), () => repeats.map(line)),
      ),
    ];
    return groups.length > 0 && disclosure(`${title} · ${groups.flat().length}`, () => longList(groups, item));
  };
  /** @param {number} index */
  const winText = (index) => openWinLines(game, index);
  /** @param {number} index */
  const moveText = (index) => moveLine(game.header, game.steps[index].move, game.tableAt(index));
  const timeouts = game.stepsWhere((step) => step.move.act === "timeout").map((index) => [index]);
  return [
    section(say("Wins claimed too late"), openWinGroups(game, "forestalled"), winText),
    section(say("Wins not claimed"), openWinGroups(game, "passed"), winText),
    section(say("Timeouts"), timeouts, moveText),
  ];
}
