// The page that a players' link opens: the standings, and what adds up to one player's points.
import { address, ask } from "./api.js";
import { causeTitle } from "../common/counting.js";
import { box, card, dataTable, disclosure, el, facts, fill, hint } from "../common/dom.js";
import { field } from "./forms.js";
import { setTitle } from "../common/frame.js";
import { badge, notice } from "../common/icons.js";
import { itemsWith, longList, longTable } from "../common/list.js";
import { localTime, phrase, refereeName, say, signed } from "../common/words.js";

/** @typedef {Record<string, any>} Row a row of table.json */

const PLAYERS_AT_ONCE = 100;

/** @type {Record<string, string>} */
const PUBLISHED_TREATMENTS = {
  verified: phrase("Signed by both players, and replayed"),
  vouched: phrase("The host's word"),
  recomputed: phrase("Counts with the computed points"),
  erased: phrase("A player was erased; the points stand"),
  ruled: phrase("A referee has ruled"),
  attested: phrase("A referee's word, with no record"),
  replaced: phrase("Replaced by another entry"),
  held: phrase("Held for a referee"),
};

/** @type {Record<string, string>} */
const PUBLISHED_DIRECTIVES = {
  penalty: phrase("Penalty"),
  bonus: phrase("Bonus"),
  disqualification: phrase("Disqualified"),
};

/** @param {any} entry a ruling, a result or a directive */
const refereeWord = (entry) =>
  facts([
    [say("Referee"), refereeName(entry)],
    [say("Reason"), entry.reason],
    [say("Entered at"), localTime(entry.time)],
  ]);

/** @type {(title: string, points: string) => HTMLElement} */
const pointsLine = (title, points) => box("points-line", el("span", {}, title), el("b", {}, points));

/** @type {(game: Row, account: string, table: Record<string, Row[]>) => HTMLElement} */
function publishedGame(game, account, { rulings, results }) {
  const seat = game.players.findIndex((/** @type {Row} */ player) => player.account === account);
  const opponent = game.players[1 - seat];
  const words = game.digest
    ? rulings.filter(({ digest }) => digest === game.digest)
    : results.filter(({ id, round }) => id === game.id && round === game.round);
  const title = opponent ? say("Against %s", opponent.name || opponent.account) : say("Bye");
  const causes = /** @type {string[]} */ (game.causes);
  const canOpen = game.digest && game.treatment !== "erased";
  const treatment = PUBLISHED_TREATMENTS[game.treatment];
  return box(
    "published-entry",
    pointsLine(title, game.counts ? signed(game.points[seat]) : say("Does not count")),
    hint([game.round && say("Round %s", game.round), localTime(game.started), game.id].filter(Boolean).join(" · ")),
    box(
      "badges",
      treatment && badge("note", say(treatment)),
      game.signed_by === "host" && game.treatment !== "vouched" && badge("note", say("The host's word")),
      game.counts ? [] : causes.map((cause) => badge("note", causeTitle(cause))),
      game.forfeit && badge("note", say("Forfeit")),
    ),
    words.length > 0 && disclosure(say("The referee's reason"), () => refereeWord(words[words.length - 1])),
    canOpen && el("a", { class: "button", href: address(`games/${game.digest}`) }, say("Open the game")),
  );
}

/** @param {Row} directive */
function publishedDirective(directive) {
  const { kind, points, stands } = directive;
  const change = points ? signed(kind === "penalty" ? -points : points) : "";
  return box(
    "published-entry",
    pointsLine(say(PUBLISHED_DIRECTIVES[kind]), stands ? change : say("Does not count")),
    disclosure(say("The referee's reason"), () => refereeWord(directive)),
  );
}

/** @type {(link: string, row: Row, table: Record<string, Row[]>) => HTMLElement} */
function playerCard(link, row, table) {
  const { directives = [] } = table;
  const own = directives.filter(({ account, kind }) => account === row.account && PUBLISHED_DIRECTIVES[kind]);
  return card(
    row.name || row.account,
    facts([
      [say("Account"), row.account],
      [say("Rank"), row.rank ?? say("Disqualified")],
      [say("Won, lost, tied"), `${row.won} / ${row.lost} / ${row.tied}`],
    ]),
    longList(table.games, (game) => [publishedGame(game, row.account, table)], PLAYERS_AT_ONCE),
    own.map(publishedDirective),
    pointsLine(say("Points in all"), signed(row.points)),
    box("actions", el("a", { class: "button", href: address("", { table: link }) }, say("All players"))),
  );
}

/** @type {(link: string, standings: Row[]) => HTMLElement} */
function playersCard(link, standings) {
  const shown = box("");
  /** @param {Row} row */
  const cells = ({ rank, account, name, points }) => [
    rank ?? "—",
    [el("a", { href: address("", { table: link, account }) }, name || account), el("small", {}, account)],
    el("b", {}, signed(points)),
  ];
  /** @param {Row[]} rows */
  const table = (rows) => dataTable("rlr", [say("Rank"), say("Player"), say("Points")], rows.map(cells));
  /** @param {string} wanted */
  const show = (wanted) => {
    const rows = itemsWith(wanted, standings, ({ account, name }) => [account, name]);
    const none = hint(say("No name or account is written so. Try the account, or the other Chinese script."));
    fill(shown, rows.length > 0 ? longTable(rows, PLAYERS_AT_ONCE, table) : none);
  };
  show("");
  const finder = field(say("Find your name or account"), "player", { oninput: (event) => show(event.target.value) });
  return card(say("Standings"), finder, shown);
}

/** @type {(about: Row, account: string | undefined) => HTMLElement} */
function standingNotice({ table, certified, corrected, correction }, account) {
  if (!table) return notice("note", say("Live standings: not certified, and they may still change."));
  if (!corrected) return notice("good", say("Certified on %s", localTime(certified)));
  const onward = correction
    ? el("a", { href: address("", { table: correction, account }) }, say("Open the corrected table"))
    : say("The new one is not published yet. Ask the organiser.");
  return notice("bad", say("This table has been corrected, and no longer stands."), " ", onward);
}

/** @type {(link: string, id: string) => HTMLElement} */
const proofCard = (link, id) =>
  card(
    say("Check it yourself"),
    hint(
      say("The proof holds the table and every game. With the organiser's key, jinhua check recomputes it offline."),
    ),
    el("p", { class: "published-link" }, el("code", {}, id)),
    box(
      "actions",
      el("a", { class: "button", href: address(`v1/published/${link}/files.zip`) }, say("Save the proof")),
    ),
  );

/** @type {(main: HTMLElement, link: string, signal: AbortSignal) => Promise<void>} */
export async function publishedPage(main, link, signal) {
  const account = new URLSearchParams(location.search).get("account") ?? undefined;
  const path = `v1/published/${encodeURIComponent(link)}`;
  const rows = ask(`${path}/rows`, { query: { account }, signal });
  const [about, table] = await Promise.all([ask(path, { signal }), rows]);
  const row = table.standings.find((/** @type {Row} */ other) => other.account === account);
  const hostWord = table.host_signed > 0 && say("%s: %s", say("Games on the host's word"), table.host_signed);
  const held = table.treatments.held > 0 && say("%s: %s", say("Held games"), table.treatments.held);
  setTitle(about.event);
  main.append(
    box(
      "stack",
      el("h1", {}, about.event),
      standingNotice(about, account),
      row ? playerCard(link, row, table) : playersCard(link, table.standings),
      [hostWord, held].map((text) => text && hint(text)),
      about.table && proofCard(link, about.table),
    ),
  );
}
