// The page of a game that the daemon has stored: the viewer, its proofs, and what referees do there.
import { address, ask, unlessGone } from "./api.js";
import { box, card, disclosure, el, hint } from "../common/dom.js";
import { setTitle } from "../common/frame.js";
import { notice } from "../common/icons.js";
import { notesList } from "./referees.js";
import { rulingForm } from "../desk/ruling.js";
import { showGame } from "../viewer/viewer.js";
import { say } from "../common/words.js";

/** @import { Replay, Stored, Verdict } from "../common/types.js" */

/**
 * What can still be shown of a game whose moves are pruned.
 * @param {Verdict} verdict
 * @returns {Replay}
 */
function replayWithoutMoves(verdict) {
  const { claimed: paid, points } = verdict;
  return { verdict, steps: [], paid, difference: paid && points && [paid[0] - points[0], paid[1] - points[1]] };
}

/** @type {(digest: string, signal: AbortSignal) => Promise<any>} */
export async function askForGame(digest, signal) {
  // A ruling made here must have seen all that the counting's size covers, so the rulings are asked for after it.
  const counted = ask(`v1/games/${digest}/counting`, { signal }).then(async (counting) => ({
    ...(await ask(`v1/games/${digest}`, { signal })),
    counting,
  }));
  const replayed = ask(`v1/games/${digest}/replay`, { signal }).catch(unlessGone);
  const [replay, stored] = await Promise.all([replayed, counted]);
  return [replay ?? replayWithoutMoves(stored), stored];
}

/**
 * @param {HTMLElement} main
 * @param {string} digest
 * @param {[Replay, Stored]} answers
 */
export function gamePage(main, digest, [replay, stored]) {
  const { id = "", header } = replay.verdict;
  const isPruned = replay.steps.length === 0;
  /** @type {(label: string, part: string, download: string) => HTMLElement} */
  const link = (label, part, download) =>
    el("a", { class: "button", href: address(`v1/games/${digest}/${part}`), download }, label);
  const links = [
    !isPruned && link(say("Save the record"), "record", `${id}.json`),
    link(say("Save the receipt"), "receipt", `${id}.receipt`),
  ];
  const container = box("");
  const evidence = card(
    say("Check it yourself"),
    hint(say("The record holds every move and signature, and the receipt proves that this verdict is in the ledger.")),
    box("actions", links),
    disclosure(say("Rule on this game"), () =>
      rulingForm(
        { digest, players: header.players },
        () => stored.counting?.size ?? 0,
        () => location.assign(location.pathname),
      ),
    ),
    disclosure(say("Referees' private notes"), () => notesList(digest)),
  );
  const pruned = say("This game's moves are no longer kept here, so it cannot be replayed. Its verdict stands.");
  main.append(container, ...(isPruned ? [notice("note", pruned)] : []), evidence);
  setTitle(id);
  showGame(container, replay, { stored, hasAddress: true });
}
