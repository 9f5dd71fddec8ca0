// The replay: the table, its controls and the commentary, all drawn from the position alone.
import { Board } from "./board.js";
import { recentMoves, remarks } from "./commentary.js";
import { controls, listenToKeys, listenToSwipes } from "./controls.js";
import { box, card, el, fill, patch, refill } from "../common/dom.js";
import { otherSeat } from "./game.js";
import { tile } from "../common/tiles.js";
import { say } from "../common/words.js";

/** @param {import("../common/types.js").Marks} marks */
const legend = ({ wild, white }) => [
  wild && el("span", {}, tile(wild, { wild }), say("A wildcard stands for any tile.")),
  white && el("span", {}, tile(white, { white }), say("A white is itself, or the wildcard's own kind.")),
];

/**
 * @param {import("./position.js").Position} position
 * @param {boolean} hasAddress
 * @param {AbortSignal} signal
 */
export function replayCard(position, hasAddress, signal) {
  const { game } = position;
  const board = new Board(game.header);
  const { main, more } = controls(position, hasAddress);
  const key = box("legend");
  const current = el("ol", { class: "moves current", "aria-live": "polite" });
  const earlier = el("ol", { class: "moves earlier" });
  const said = el("div", { class: "remarks", "aria-live": "polite" });

  position.addEventListener("change", () => {
    const { step, seat, hidesOpponent } = position;
    const table = game.tableAt(step);
    const room = game.mostDiscards(position.hand);
    board.draw({ table, step: game.steps[step], isFault: game.findings.has(step), room, seat, hidesOpponent });
    const [latest, ...before] = recentMoves(game, step, table, hidesOpponent ? otherSeat(seat) : undefined);
    fill(current, latest);
    patch(said, remarks(game, step, table));
    patch(earlier, said.querySelector("dl, .won") ? [] : before);
    refill(key, [table.wild], () => legend(table));
  });
  listenToKeys(position, signal);
  listenToSwipes(position, board.element);

  const stage = box("stage", board.element, main);
  const section = card(
    say("Replay"),
    box("replay", stage, box("commentary", current, said, earlier), box("under", more, key)),
  );
  section.id = "replay";
  section.tabIndex = -1;
  return section;
}
