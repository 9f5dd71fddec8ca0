// A player's page: luck, results by opponent, and games.
import { ask } from "./api.js";
import { hostWordNotice, noGamesHint, playerLink, removalNotices, rowsOfHost } from "./audit.js";
import { luckCourse, rangeGauge } from "./charts.js";
import { box, card, dataTable, el, hint } from "../common/dom.js";
import { askingForm, field, keepInAddress, sendForm, submitButton } from "./forms.js";
import { dayFields, dayRange } from "./days.js";
import { foundGames } from "./found.js";
import { notice } from "../common/icons.js";
import { longTable } from "../common/list.js";
import { say, signed } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Audit } from "./audit.js" */
/** @import { LuckCount } from "./charts.js" */

/**
 * @typedef {{hands: number, wildcards: LuckCount, useful_draws: LuckCount}} Luck
 * @typedef {{account: string, name: string, games: number, won: number, lost: number, tied: number,
 *   undecided: number, points: number}} Results
 * @typedef {Results & {host: string, opponents: Results[],
 *   luck: Luck & {sentence: string, days: (Luck & {day: string})[]}}} AuditedPlayer
 */

const OPPONENTS_AT_FIRST = 12;

/** @param {AuditedPlayer} player */
function luckCard({ luck }) {
  if (luck.hands === 0) return card(say("Luck"), hint(say("There are no hands whose tiles could be counted.")));
  /** @type {(title: string, member: "wildcards" | "useful_draws") => HTMLElement} */
  const measure = (title, member) =>
    box(
      "disclosed",
      el("h3", {}, title),
      rangeGauge(luck[member]),
      luck.days.length > 1 && luckCourse(luck.days.map((one) => ({ ...one, count: one[member] }))),
    );
  const isOrdinary = luck.wildcards.range === "ordinary" && luck.useful_draws.range === "ordinary";
  return card(
    say("Luck"),
    notice(isOrdinary ? "good" : "note", el("p", { class: "strong" }, luck.sentence)),
    box("plots", measure(say("Wildcards dealt"), "wildcards"), measure(say("Useful tiles drawn"), "useful_draws")),
    hint(say("With fair tiles, about 19 players in 20 end inside the shaded range, however well they play.")),
  );
}

/** @param {Results[]} rows */
function resultsTable(rows) {
  const headings = [say("Opponent"), say("Played"), say("Won"), say("Lost"), say("Tied"), say("Points")];
  /** @param {Results} row */
  const cells = ({ account, name, games, won, lost, tied, points }) =>
    [playerLink(account, name), games, won, lost, tied, signed(points)];
  return dataTable("lrrrrr", headings, rows.map(cells));
}

/** @param {AuditedPlayer} player */
function opponentsCard({ opponents, games, won, lost, tied, undecided, points }) {
  const mostMetFirst = [...opponents].sort((a, b) => b.games - a.games);
  return card(
    say("Results by opponent"),
    el("p", {}, say("Games %s: won %s, lost %s, tied %s. Points due: %s.", games, won, lost, tied, signed(points))),
    undecided > 0 && hint(say("Games that a referee has still to decide, and that are in no sum: %s", undecided)),
    longTable(mostMetFirst, OPPONENTS_AT_FIRST, resultsTable),
  );
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Child[]>} */
async function playerOf(values, signal) {
  const query = { account: values.account, event: values.event, ...dayRange(values) };
  /** @type {Audit & {players: AuditedPlayer[]}} */
  const audit = await ask("v1/player", { access: "read", query, signal });
  if (audit.players.length === 0) return [...removalNotices(audit), noGamesHint()];
  const sections = audit.hosts.flatMap((host) =>
    rowsOfHost(audit.players, host).flatMap((player) => [
      el("h2", {}, player.name || player.account, " ", el("small", {}, `${player.account} · ${host.host_name}`)),
      hostWordNotice(host),
      luckCard(player),
      opponentsCard(player),
    ]),
  );
  const games = await foundGames({ ...query, order: "started" }, signal);
  return [...removalNotices(audit), ...sections, el("h2", {}, say("The player's games")), games];
}

/** @param {HTMLElement} main */
export function playerPage(main) {
  const scope = [field(say("Account"), "account", { required: true }), field(say("Event"), "event")];
  const { form, outlet } = askingForm(
    [box("fields", scope, dayFields()), box("actions", submitButton(say("Look up")))],
    playerOf,
  );
  keepInAddress(form);
  main.append(box("card", form), outlet);
  if (new URLSearchParams(location.search).get("account")) sendForm(form);
}
