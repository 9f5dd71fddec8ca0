// Finding games.
import { address, ask } from "./api.js";
import { box, button, el, hint } from "../common/dom.js";
import {
  askingForm,
  dayRange,
  field,
  fillForm,
  keepInAddress,
  menuField,
  Outlet,
  sendForm,
  submitButton,
  timeFields,
  valuesOf,
} from "./forms.js";
import { badge, icon, verdictBadges } from "../common/icons.js";
import { localTime, phrase, say, signed, terms } from "../common/words.js";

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
export const askForPage = (query, signal) =>
  ask("v1/games", { access: "read", query: { ...query, limit: PAGE_SIZE }, signal });

/**
 * The games found so far, and a button that adds the next page to them and to `found`.
 * @param {Query} query
 * @param {Found} found
 * @returns {Child[]}
 */
export function foundList(query, found) {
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
 * @param {Record<string, string>} values
 * @returns {Query}
 */
function queryOf(values) {
  const { name: nickname, account, opponent, event, id, status, finding, ruled, order } = values;
  return { nickname, account: [account, opponent], event, id, status, finding, ruled, order, ...dayRange(values) };
}

/** From yesterday evening until this morning, in the reader's time zone. */
function lastNight() {
  const today = new Date();
  const yesterday = new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1);
  // Sweden writes dates as a date field takes them.
  const [from, to] = [yesterday, today].map((day) => day.toLocaleDateString("sv"));
  return { from, from_time: "18:00", to, to_time: "06:00" };
}

/** @type {(label: string, name: string, titles: Record<string, string>) => HTMLElement} */
const filterMenu = (label, name, titles) => menuField(label, name, [["", say("Any")], ...Object.entries(titles)]);

function commonFields() {
  const { flagged, verified, vouched } = terms.statuses;
  const findings = Object.fromEntries(Object.entries(FINDING_TITLES).map(([code, title]) => [code, say(title)]));
  return box(
    "fields",
    field(say("Name"), "name"),
    field(say("Account"), "account"),
    timeFields(),
    field(say("Event"), "event"),
    field(say("Game id"), "id"),
    filterMenu(say("Status"), "status", { flagged, verified, vouched }),
    filterMenu(say("What went wrong"), "finding", findings),
  );
}

function rarerFields() {
  const fields = box(
    "fields",
    field(say("Opponent's account"), "opponent"),
    filterMenu(say("Referee's ruling"), "ruled", { true: say("Ruled on"), false: say("Not ruled on") }),
    menuField(say("Order"), "order", [
      ["started", say("Latest played first")],
      ["received", say("Latest received first")],
    ]),
  );
  return el("details", {}, el("summary", {}, say("More options")), fields);
}

/** @param {HTMLElement} main */
export function searchPage(main) {
  /** @type {{found: Found, top: number} | undefined} The rows as the reader left them, and their place on the screen */
  let left = performance.navigation.type === performance.navigation.TYPE_BACK_FORWARD ? history.state?.search : null;
  /** @type {Found | undefined} */
  let found;
  /** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Child[]>} */
  const answer = async (values, signal) => {
    const [query, restored] = [queryOf(values), left];
    found = left = undefined;
    found = restored?.found ?? (await askForPage(query, signal));
    if (restored) setTimeout(() => returnTo(restored.top));
    return foundList(query, found);
  };

  const keepPlace = () => {
    const search = found && { found, top: outlet.getBoundingClientRect().top };
    history.replaceState({ search }, "");
  };
  /** @param {number} top */
  const returnTo = (top) => {
    scrollBy(0, outlet.getBoundingClientRect().top - top);
    keepPlace();
  };

  const rarer = rarerFields();
  /** @param {Record<string, string>} values */
  const sendWith = (values) => {
    fillForm(form, new URLSearchParams(values));
    sendForm(form);
  };
  const { form, outlet } = askingForm(
    [
      commonFields(),
      rarer,
      box(
        "actions",
        submitButton(say("Search")),
        button(say("Last night"), () => sendWith(lastNight())),
        button([icon("bad"), say("Only those with findings")], () => sendWith({ status: "flagged" })),
      ),
    ],
    answer,
  );
  // The browser would scroll before the rows are there.
  history.scrollRestoration = "manual";
  document.addEventListener("click", ({ target }) => target instanceof Element && target.closest("a") && keepPlace());
  keepInAddress(form);
  main.append(box("card", form), outlet);
  const { opponent, ruled } = valuesOf(form);
  rarer.open = Boolean(opponent || ruled);
  sendForm(form);
}
