// The games that wait for a referee: what happened in each, and the form that settles it.
import { blameText, houseRuleText } from "../viewer/answer.js";
import { address, ask, unlessGone } from "../site/api.js";
import { withdrawalForm } from "./directives.js";
import { box, button, card, disclosure, el, facts, fill, hint } from "../common/dom.js";
import { arrange, keeping } from "./keeping.js";
import { Outlet } from "../site/outlet.js";
import { gameLabel, gameLine } from "./games.js";
import { notice } from "../common/icons.js";
import { longList } from "../common/list.js";
import { findingText, pointsText } from "../viewer/moves.js";
import { enterResults, resultForm } from "./results.js";
import { rulingForm, rulingLines } from "./ruling.js";
import { isConfirmed } from "../site/modal.js";
import { partyName, say } from "../common/words.js";

/** @import { Desk, TableGame } from "./entering.js" */

const HELD_AT_ONCE = 20;

/** @param {Record<string, number> | undefined} rules */
export const rulesText = (rules) =>
  Object.entries(rules ?? {})
    .map(houseRuleText)
    .join(" · ") || say("The standard rules");

/**
 * @param {any} stored the game as GET /v1/games/{digest} gives it
 * @param {{entry?: number, blame?: string, message: string}} finding
 */
const heldFinding = (stored, { blame, message }) => [
  box("", findingText(stored.header, message), blame && hint(blameText(stored, blame))),
];

/** @type {(desk: Desk, game: TableGame, stored: any) => import("../common/dom.js").Child[]} */
function whatHappened(desk, game, stored) {
  const { header, points, claimed, findings, resigned_by: resigner } = stored;
  const differs = game.causes.includes("other_rules");
  return [
    ...(findings.length > 0 ? longList(findings, (finding) => heldFinding(stored, finding)) : []),
    resigner !== undefined && hint(say("The record ends with the resignation of %s.", partyName(header, resigner))),
    facts([
      [say("Due"), points && pointsText(header, points)],
      [say("Paid"), claimed && pointsText(header, claimed)],
      [say("This game's rules"), differs && rulesText(header.rules)],
      [say("The event's rules"), differs && rulesText(desk.table.rules)],
    ]),
  ];
}

/** @param {TableGame} game */
const heldName = (game) => game.digest ?? JSON.stringify([game.id, game.round, game.started, game.players]);

/** @param {{players: {account: string}[]}} game */
const accountsText = ({ players }) => players.map(({ account }) => account).join(" · ");

/**
 * Merely repeating a result answers no question, so the answer goes with it.
 * @type {(desk: Desk, held: TableGame, result: any) => Promise<any[] | undefined>}
 */
async function settleResult(desk, held, result) {
  const isRenamed = result.id !== held.id || result.round !== held.round;
  if (held.causes.includes("doubtful_account")) {
    const results = [{ ...result, id: held.id, round: held.round }];
    if (accountsText(result) !== accountsText(held)) return enterResults({ results });
    const question = [el("p", {}, accountsText(held))];
    const title = say("An account looks like another");
    const isMeant = await isConfirmed(title, question, say("They are different players"));
    return isMeant ? enterResults({ results, distinct_accounts: true }) : undefined;
  }
  const answers = await enterResults({ results: [result] });
  if (!answers || !isRenamed) return answers;
  // The game now has an id of its own, so the result that took its old one may keep that.
  const taker = desk.table.results.filter(({ id, round }) => id === held.id && round === held.round).pop();
  const { id, event, round, started, players, points, forfeit, forfeited_by: forfeiter } = taker;
  const { referee, reason } = result;
  const kept = { id, event, round, started, players, points, forfeit, forfeited_by: forfeiter, referee, reason };
  await enterResults({ results: [kept], replace: true });
  return answers;
}

/** @type {(desk: Desk, game: TableGame, onSettled: () => Promise<void>) => import("../common/dom.js").Child[]} */
function heldResultActions(desk, game, onSettled) {
  const result = [...desk.table.results].reverse().find((one) => heldName(one) === heldName(game));
  const advice = game.causes.includes("id_taken")
    ? say("If this is another game, give it an id of its own. If it is the one that should stand, enter it as it is.")
    : say("Correct the result, or enter it as it is to confirm it.");
  return [
    hint(advice),
    disclosure(say("Settle this result"), () =>
      resultForm(desk, result, onSettled, (settled) => settleResult(desk, game, settled)),
    ),
    !game.causes.includes("id_taken") && disclosure(say("Withdraw"), () => withdrawalForm(desk, game, onSettled)),
  ];
}

class HeldGames {
  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
    this.limit = HELD_AT_ONCE;
    /** @type {Map<string, Promise<any>>} */
    this.stored = new Map();
    /** @type {Map<string, TableGame>} every game that has been listed, so that a settled one keeps its place */
    this.listed = new Map();
    /** @type {Map<string, HTMLElement>} what stands in the place of those that were settled here */
    this.settled = new Map();
    this.item = keeping((/** @type {TableGame} */ game) => this.makeItem(game));
    this.conflictBox = /** @type {(first: string) => HTMLElement} */ (keeping(() => box("conflict")));
    this.list = box("held-games");
    this.more = button(say("Show more"), () => {
      this.limit += HELD_AT_ONCE;
      desk.refresh();
    });
    const advice = hint(say("A held game does not count until a referee rules on it."));
    this.element = card("", advice, this.list, box("actions", this.more));
  }

  /** @param {string} digest */
  load(digest) {
    const loading = this.stored.get(digest) ?? ask(`v1/games/${digest}`, { access: "read" });
    this.stored.set(digest, loading);
    loading.catch(() => this.stored.delete(digest));
    return loading;
  }

  /** @param {TableGame} game */
  makeItem(game) {
    const { desk } = this;
    const { digest, players } = game;
    /** @param {import("../common/types.js").Ruling} [ruling] */
    const onSettled = (ruling) => {
      const done = ruling ? say("The ruling is entered.") : say("It is entered.");
      const title = el("p", {}, `${gameLabel(game)} · ${done}`);
      this.settled.set(heldName(game), notice("good", title, ruling && rulingLines(ruling)));
      return desk.refresh();
    };
    if (!digest) return box("held", gameLine(desk, game), heldResultActions(desk, game, onSettled));
    const details = new Outlet();
    details.show(async () => whatHappened(desk, game, await this.load(digest)));
    const form = () => rulingForm({ digest, players }, () => desk.table.state, onSettled);
    return box("held", gameLine(desk, game), details.element, disclosure(say("Rule on this game"), form));
  }

  /**
   * A game with the other halves of its conflicts, which are taken out of `waiting`.
   * @param {TableGame} game
   * @param {Map<string, TableGame>} waiting
   * @param {(game: TableGame) => HTMLElement} show
   */
  async withRivals(game, waiting, show) {
    if (!game.digest || !game.causes.includes("conflict")) return show(game);
    /** @type {string[] | undefined} An erased game no longer names its conflicts. */
    const conflicts = (await this.load(game.digest).catch(unlessGone))?.conflicts;
    if (!conflicts) return show(game);
    const rivals = conflicts.map((digest) => {
      const rival = waiting.get(digest);
      waiting.delete(digest);
      const link = el("a", { href: address(`games/${digest}`) }, el("code", {}, digest));
      return rival ? show(rival) : hint(say("Also in conflict with"), " ", link);
    });
    const group = this.conflictBox(game.digest);
    const title = el("h3", {}, say("These games are in conflict. Usually at most one of them should count."));
    arrange(group, [group.firstElementChild ?? title, show(game), ...rivals]);
    return group;
  }

  async update() {
    const games = this.desk.table.games.filter(({ treatment }) => treatment === "held");
    const held = new Map(games.map((game) => [heldName(game), game]));
    for (const name of this.listed.keys()) if (!held.has(name) && !this.settled.has(name)) this.listed.delete(name);
    for (const [name, game] of held) this.listed.set(name, game);
    /** @param {TableGame} game */
    const show = (game) => (held.has(heldName(game)) ? undefined : this.settled.get(heldName(game))) ?? this.item(game);
    const waiting = new Map(this.listed);
    const entries = [];
    for (const [name, game] of waiting) {
      if (entries.length >= this.limit + this.settled.size) break;
      waiting.delete(name);
      entries.push(await this.withRivals(game, waiting, show));
    }
    arrange(this.list, entries);
    fill(this.element.children[0], `${say("Held games")} · ${held.size}`);
    this.more.hidden = waiting.size === 0;
    this.element.hidden = entries.length === 0;
  }
}

/** @param {Desk} desk */
export const heldCard = (desk) => new HeldGames(desk);
