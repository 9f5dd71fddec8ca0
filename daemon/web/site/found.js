// Games as rows of a list, and a list that Back finds as it was left.
import { address, ask } from "./api.js";
import { box, button, el, hint, listenUntil } from "../common/dom.js";
import { Outlet } from "./outlet.js";
import { badge, verdictBadges } from "../common/icons.js";
import { hasComeBack, localTime, phrase, say, signed } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Party, Points } from "../common/types.js" */

/**
 * @typedef {{paid?: Points | null, due?: Points, final?: Points | null}} Figures
 * @typedef {{digest: string, id: string, event?: string, started: string, players: Party[], status: string,
 *   signed_by: string, finding_codes: string[], in_conflict: boolean, ruled: boolean} & Figures} FoundGame
 * @typedef {{games: FoundGame[], next: string | null}} Found
 * @typedef {import("./api.js").RequestOptions["query"]} Query
 */

const PAGE_SIZE = 50;

/** @type {{query: string, found: Found, top: number} | undefined} The rows that the reader has come back to. */
let leftRows = hasComeBack() ? history.state?.search : undefined;

/** @type {[keyof Figures, string][]} */
const FIGURE_TITLES = [
  ["paid", phrase("Paid")],
  ["due", phrase("Due")],
  ["final", phrase("As ruled")],
];

/** @type {Record<string, string>} Those that a stored game can have. */
export const FINDING_TITLES = {
  wrong_points: phrase("Hand paid wrongly"),
  wrong_total: phrase("Wrong total"),
  false_win: phrase("False win"),
  timed_out_win: phrase("Win lost to a timeout"),
  aborted: phrase("Hand broken off"),
  wrong_tile: phrase("Wrong tile from the wall"),
  wrong_wild: phrase("Wrong wildcard"),
  wrong_dealer: phrase("Wrong dealer"),
  wrong_length: phrase("Wrong number of hands"),
  out_of_turn: phrase("Move out of turn"),
  tile_not_held: phrase("Discard not in the hand"),
  illegal_timeout: phrase("Wrong discard on a timeout"),
  illegal_chow: phrase("Illegal chow"),
  illegal_pong: phrase("Illegal pong"),
  illegal_kong: phrase("Illegal kong"),
  bad_commit: phrase("Secret not as promised"),
};

/** @param {string[]} codes */
export const findingBadges = (codes) =>
  Object.entries(FINDING_TITLES).map(([code, title]) => codes.includes(code) && badge("bad", say(title)));

/** @type {(figures: Figures, seat: number) => Child[]} */
const labelledPoints = (figures, seat) =>
  FIGURE_TITLES.map(([name, title]) => {
    const points = figures[name];
    return points && el("span", { class: name }, el("small", {}, say(title)), " ", signed(points[seat]));
  });

/**
 * The players and their points, and which game it was.
 * @param {Pick<FoundGame, "id" | "event" | "started" | "players">} game
 * @param {Figures | null} figures
 */
export const gameSummary = ({ id, event, started, players }, figures) => [
  box(
    "players",
    players.map(({ name, account }, seat) =>
      box(
        "player",
        box("who", el("b", { class: "name" }, name), el("small", {}, account)),
        figures && box("figures", labelledPoints(figures, seat)),
      ),
    ),
  ),
  box("when", el("span", {}, localTime(started)), el("small", {}, [event, id].filter(Boolean).join(" · "))),
];

/** @param {FoundGame} game */
function gameLink(game) {
  const badges = box(
    "badges",
    verdictBadges({ ...game, trusted: true }), // Only a trusted host's games are stored.
    findingBadges(game.finding_codes),
    game.in_conflict && badge("bad", say("In conflict")),
    game.ruled && badge("note", say("Ruled on")),
  );
  const figures = { paid: game.paid, due: game.due, final: game.ruled ? game.final : null };
  const href = address(`games/${game.digest}`);
  return el("a", { class: `game ${game.status}`, href }, gameSummary(game, figures), badges);
}

/** @type {(query: Query, signal: AbortSignal) => Promise<Found>} */
const askForPage = (query, signal) =>
  ask("v1/games", { access: "read", query: { ...query, limit: PAGE_SIZE }, signal });

/**
 * The games found so far, and a button that adds the next page to them and to `found`.
 * @param {Query} query
 * @param {Found} found
 * @returns {Child[]}
 */
function foundList(query, found) {
  if (found.games.length === 0)
    return [hint(say("No game matches. Give the beginning of a name; an account or an event must be exact."))];
  const list = box("games", found.games.map(gameLink));
  const progress = new Outlet();
  /** @param {AbortSignal} signal */
  const addPage = async (signal) => {
    const { games, next } = await askForPage({ ...query, cursor: found.next ?? "" }, signal);
    if (signal.aborted) return null;
    Object.assign(found, { games: [...found.games, ...games], next });
    const links = games.map(gameLink);
    list.append(...links);
    links[0]?.focus();
    more.hidden = !next;
    return null;
  };
  const more = button(say("Show more"), () => progress.show(addPage), { hidden: !found.next });
  return [list, progress.element, more];
}

/**
 * The games that match. Following a link keeps the rows, and their place on the screen, in the browser's history.
 * @param {Query} query
 * @param {AbortSignal} signal
 */
export async function foundGames(query, signal) {
  const restored = leftRows?.query === JSON.stringify(query) ? leftRows : undefined;
  leftRows = undefined;
  const found = restored?.found ?? (await askForPage(query, signal));
  const element = box("stack", foundList(query, found));
  const top = () => element.getBoundingClientRect().top;
  const keepPlace = () => history.replaceState({ search: { query: JSON.stringify(query), found, top: top() } }, "");
  /** @param {number} place */
  const returnTo = (place) => {
    scrollBy(0, top() - place);
    keepPlace();
  };
  // The browser would scroll before the rows are there.
  history.scrollRestoration = "manual";
  listenUntil(document, "click", ({ target }) => target.closest("a") && keepPlace(), signal);
  if (restored) setTimeout(() => returnTo(restored.top));
  return element;
}
