// Finding games.
import { address, ask } from "./api.js";
import { box, button, el, hint } from "../common/dom.js";
import {
  askingForm,
  dayFields,
  dayRange,
  field,
  keepInAddress,
  menuField,
  Outlet,
  sendForm,
  submitButton,
} from "./forms.js";
import { badge, icon, verdictBadges } from "../common/icons.js";
import { localTime, say, signed, terms } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Party, Points } from "../common/types.js" */

/**
 * @typedef {{digest: string, id: string, event?: string, started: string, players: Party[], points: Points,
 *   status: string, signed_by: string, in_conflict: boolean, ruled: boolean}} FoundGame
 */

const PAGE_SIZE = 50;

/**
 * The players and their points, and which game it was.
 * @param {Pick<FoundGame, "id" | "event" | "started" | "players">} game
 * @param {Points | null | undefined} points
 */
export const gameSummary = ({ id, event, started, players }, points) => [
  box(
    "players",
    players.map(({ name, account }, seat) =>
      box("spread", el("span", {}, el("b", {}, name), " ", el("small", {}, account)), points && signed(points[seat])),
    ),
  ),
  box("when", el("span", {}, localTime(started)), el("small", {}, [event, id].filter(Boolean).join(" · "))),
];

/** @param {FoundGame} game */
function gameLink(game) {
  const badges = box(
    "badges",
    verdictBadges({ ...game, trusted: true }), // Only a trusted host's games are stored.
    game.in_conflict && badge("bad", say("In conflict")),
    game.ruled && badge("note", say("Ruled on")),
  );
  const href = address(`games/${game.digest}`);
  return el("a", { class: `game ${game.status}`, href }, gameSummary(game, game.points), badges);
}

/**
 * One page of games, and a button that puts the next in its own place.
 * @param {import("./api.js").RequestOptions["query"]} query
 * @returns {Promise<Child[]>}
 */
async function foundGames(query) {
  /** @type {{games: FoundGame[], next: string | null}} */
  const { games, next } = await ask("v1/games", { access: "read", query: { ...query, limit: PAGE_SIZE } });
  if (games.length === 0)
    return [hint(say("No game matches. A name, an account or an event must be written exactly."))];
  const rest = new Outlet();
  const showMore = async () => {
    await rest.show(() => foundGames({ ...query, cursor: next ?? "" }));
    rest.element.querySelector("a")?.focus();
  };
  if (next) rest.element.append(button(say("Show more"), showMore));
  return [box("games", games.map(gameLink)), rest.element];
}

/** @param {HTMLElement} main */
export function searchPage(main) {
  /** @type {[string, string][]} */
  const statuses = [
    ["", say("Any")],
    ["flagged", terms.statuses.flagged],
    ["verified", terms.statuses.verified],
    ["vouched", terms.statuses.vouched],
  ];
  const showFlagged = () => {
    /** @type {HTMLSelectElement} */ (form.elements.namedItem("status")).value = "flagged";
    sendForm(form);
  };
  const { form, outlet } = askingForm(
    [
      box(
        "fields",
        field(say("Name"), "name"),
        field(say("Account"), "account"),
        field(say("Event"), "event"),
        menuField(say("Status"), "status", statuses),
        dayFields(),
        field(say("Game id"), "id"),
      ),
      box("actions", submitButton(say("Search")), button([icon("bad"), say("Only those with findings")], showFlagged)),
    ],
    (values) => foundGames({ ...values, ...dayRange(values) }),
  );
  keepInAddress(form);
  main.append(box("card", form), outlet);
  sendForm(form);
}
