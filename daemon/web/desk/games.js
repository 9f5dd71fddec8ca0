// A game's line on the referee's page, and the list of games that add up to one player's total.
import { address } from "../site/api.js";
import { timeIn, zoneOf } from "./clock.js";
import { causeTitle } from "../common/counting.js";
import { directiveText } from "./directives.js";
import { box, card, dataTable, el } from "../common/dom.js";
import { badge, notice } from "../common/icons.js";
import { signOffLine } from "./ruling.js";
import { say, signed } from "../common/words.js";

/** @import { Desk, TableGame } from "./entering.js" */

/** @param {import("../common/types.js").Party} player */
export const playerCell = ({ name, account }) => [el("b", {}, name || account), " ", name && el("small", {}, account)];

/** @param {{id: string, round?: number}} game */
export const gameLabel = ({ id, round }) => (round ? `${say("Round %s", round)} · ${id}` : id);

/** @param {Pick<TableGame, "bye" | "players" | "forfeit" | "forfeited_by">} game */
export function forfeitText({ players, forfeit, forfeited_by: forfeiter }) {
  if (players.length === 1) return say("Bye");
  if (forfeiter === "both") return say("Double forfeit");
  if (typeof forfeiter === "number") return say("%s forfeited", players[forfeiter].name || players[forfeiter].account);
  return forfeit ? say("Forfeit") : "";
}

/** @param {TableGame} game */
const gameBadges = (game) =>
  box(
    "badges",
    game.signed_by === "host" && badge("note", say("The host's word")),
    !game.digest && badge("note", say("A referee's word")),
    forfeitText(game) && badge("note", forfeitText(game)),
    game.treatment === "replaced" && badge("bad", say("Replaced by a result")),
    game.causes.map((cause) => badge("bad", causeTitle(cause))),
  );

/** @type {(desk: Desk, game: TableGame) => HTMLElement} */
export const gameLine = (desk, game) =>
  el(
    game.digest ? "a" : "div",
    { class: "game", href: Boolean(game.digest) && address(`games/${game.digest}`) },
    box(
      "players",
      game.players.map((player, seat) =>
        box(
          "spread",
          el("span", { class: "clipped" }, playerCell(player)),
          game.points && el("span", { class: "number" }, signed(game.points[seat])),
        ),
      ),
    ),
    box("when", el("span", {}, timeIn(zoneOf(desk.settings), game.started)), el("small", {}, gameLabel(game))),
    gameBadges(game),
  );

/** @type {(desk: Desk, game: TableGame, account: string) => import("../common/dom.js").Child[][]} */
function playedRow(desk, game, account) {
  const seat = game.players.findIndex((player) => player.account === account);
  const opponent = game.players[1 - seat];
  const remarks = [
    forfeitText(game),
    game.treatment === "replaced" && say("Replaced by a result"),
    ...game.causes.map(causeTitle),
    game.referee && `${game.referee}: ${game.reason}`,
  ];
  return [
    [
      game.digest ? el("a", { href: address(`games/${game.digest}`) }, gameLabel(game)) : gameLabel(game),
      el("small", {}, timeIn(zoneOf(desk.settings), game.started)),
    ],
    [...(opponent ? playerCell(opponent) : []), el("small", {}, remarks.filter(Boolean).join(" · "))],
    [game.points ? signed(game.points[seat]) : say("Not counted")],
  ];
}

/**
 * @param {Desk} desk whose table has this account's games
 * @param {string} account
 */
export function accountCard(desk, account) {
  const { standings, games, directives = [] } = desk.table;
  const row = standings.find((other) => other.account === account);
  if (!row && games.length === 0) return notice("bad", say("This event has no game of the account %s.", account));
  const standing = directives.filter((directive) => directive.stands && directive.account === account);
  const rows = [
    ...games.map((game) => playedRow(desk, game, account)),
    ...(row?.adjustment ? [[say("Penalties and bonuses"), "", signed(row.adjustment)]] : []),
    [el("b", {}, say("Total")), "", el("b", {}, signed(row?.points ?? 0))],
  ];
  return card(
    [desk.event, row?.name, account].filter(Boolean).join(" · "),
    dataTable("llr", [say("Game id"), say("Opponent"), say("Points")], rows),
    standing.map((directive) => box("", directiveText(desk, directive), signOffLine(directive))),
  );
}
