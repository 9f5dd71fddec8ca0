// One game's page, the same on the daemon, for a dropped file and in a report.
import { answerCard, gameTitle } from "./answer.js";
import { chartCard } from "./chart.js";
import { box, listenUntil } from "../common/dom.js";
import { fairnessCard } from "./fairness.js";
import { Game } from "./game.js";
import { Position } from "./position.js";
import { replayCard } from "./replay.js";

const HANDS_IN_NARROW_CHART = 8;

/** Ends the keys and the play of the game that was shown before. */
let showing = new AbortController();

/**
 * Adds a step to the browser's history, so that Back returns to what is on the screen now.
 * @param {object} state that of the new step
 */
export function leavePlace(state) {
  history.replaceState({ ...history.state, wasLeft: true }, "");
  history.pushState(state, "");
}

/**
 * @param {HTMLElement} container
 * @param {import("../common/types.js").Replay} replay
 * @param {{stored?: import("../common/types.js").Stored, hasAddress?: boolean}} options
 */
export function showGame(container, replay, { stored, hasAddress = false } = {}) {
  showing.abort();
  showing = new AbortController();
  const { signal } = showing;

  const game = new Game(replay);
  const position = new Position(game);
  const table = game.steps.length > 0 && replayCard(position, hasAddress, signal);
  /** @param {number} step */
  const reveal = (step) => {
    position.goTo(step);
    if (!table) return;
    table.focus();
    table.scrollIntoView();
  };
  /** @param {number} step */
  const show = (step) => {
    // Whatever was pressed, such as a finding, is where Back leads. Further jumps add no steps to go back through.
    if (table && !history.state?.isJump) leavePlace({ ...history.state, wasLeft: false, isJump: true });
    reveal(step);
  };
  const hands = game.starts.length;
  const summary = box("stack", answerCard(game, stored, show), hands > 0 && chartCard(position, show));
  summary.classList.toggle("beside", hands > 0 && hands <= HANDS_IN_NARROW_CHART);
  container.replaceChildren(box("stack", gameTitle(game), summary, table, table && fairnessCard(game, show)));
  if (!table) return;

  const followAddress = () => {
    position.readAddress();
    reveal(position.step);
  };
  listenUntil(window, "hashchange", () => history.state?.wasLeft || followAddress(), signal);
  signal.addEventListener("abort", () => position.stop());
  if (location.hash) followAddress();
  else position.dispatchEvent(new Event("change"));
}
