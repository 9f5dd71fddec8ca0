// Certifying the table that is on the screen, and handing over those that are certified.
import { ask } from "../site/api.js";
import { causeTitle } from "../common/counting.js";
import { box, button, card, dataTable, disclosure, el, fill, hint } from "../common/dom.js";
import { arrange, keeping } from "./keeping.js";
import { askingForm, choice, submitButton } from "../site/forms.js";
import { Outlet } from "../site/outlet.js";
import { gameLabel, playerCell } from "./games.js";
import { badge, notice } from "../common/icons.js";
import { publishControl } from "../site/publish.js";
import { saveFile } from "../site/saving.js";
import { isConfirmed } from "../site/modal.js";
import { localTime, say, signed } from "../common/words.js";

/** @import { Desk, TableGame } from "./entering.js" */
/** @typedef {{id: string, time: string, supersedes: string | null, correction?: string}} CertifiedTable */

/** By their last part in the API, the names that `jinhua check` expects. */
const TABLE_FILES = {
  "table.html": "table.html",
  "table.csv": "table.csv",
  "table.json": "table.json",
  certificate: "certificate",
  bundle: "bundle.tar.zst",
};

const LEADERS_CONFIRMED = 3;

/** @param {string} id */
export const shortId = (id) => id.slice(0, 12);

/** @type {(desk: Desk, table: CertifiedTable) => HTMLElement} */
function certifiedItem(desk, { id, time, correction }) {
  const saving = new Outlet();
  /** @type {(label: string, part: string, name: string) => HTMLElement} */
  const saver = (label, part, name) =>
    button(label, () => saving.show(() => saveFile(`v1/tables/${id}/${part}`, name)));
  const stem = `${desk.event}-${shortId(id)}`;
  const corrected = correction && badge("bad", say("Corrected by %s", shortId(correction)));
  const files = () => Object.entries(TABLE_FILES).map(([part, name]) => saver(name, part, name));
  return box(
    "held",
    el("p", {}, el("b", {}, localTime(time)), " ", el("code", {}, shortId(id)), " ", corrected),
    box(
      "actions",
      saver(say("Save all files"), "files.zip", `${stem}.zip`),
      saver(say("Save the workbook"), "table.xlsx", `${stem}.xlsx`),
      !correction && button(say("Correct this table"), () => desk.filter("supersedes", id)),
    ),
    disclosure(say("Single files"), () => box("actions", files())),
    saving.element,
    publishControl({ table: id }, desk.event),
  );
}

/** @typedef {{standings: Record<string, any>[], games: TableGame[]}} ChangedRows */

/**
 * One row for each thing that either side has.
 * @template T
 * @param {string} heading
 * @param {T[][]} sides before, and now
 * @param {{key: (row: T) => string, title: (row: T) => any, text: (row: T) => string}} describe
 */
function changeTable(heading, sides, { key, title, text }) {
  const subjects = new Map([...sides[1], ...sides[0]].map((row) => [key(row), row]));
  const rows = [...subjects].map(([name, subject]) => [
    title(subject),
    ...sides.map((side) => side.filter((row) => key(row) === name).map(text)[0] ?? "—"),
  ]);
  return rows.length > 0 && dataTable("lll", [heading, say("As shown"), say("Now")], rows);
}

/** @param {{before: ChangedRows, now: ChangedRows}} changes */
const changesNotice = ({ before, now }) => [
  notice("bad", say("Nothing was certified, because the table has changed. Look at it again, and then certify.")),
  changeTable(say("Player"), [before.standings, now.standings], {
    key: (row) => row.account,
    title: (row) => playerCell(/** @type {any} */ (row)),
    text: (row) => `${row.rank ? say("Rank %s", row.rank) : say("Disqualified")} · ${signed(row.points)}`,
  }),
  changeTable(say("Game id"), [before.games, now.games], {
    key: (game) => game.digest ?? gameLabel(game),
    title: gameLabel,
    text: (game) => game.points?.map(signed).join(" / ") ?? (game.causes.map(causeTitle).join() || say("Not counted")),
  }),
];

/** @type {(desk: Desk, held: number, standing: CertifiedTable[]) => Promise<boolean>} */
function isCertifyingMeant({ table, options }, held, standing) {
  const leaders = table.standings.slice(0, LEADERS_CONFIRMED);
  const rows = leaders.map((row) => [row.rank, playerCell(/** @type {any} */ (row)), signed(row.points)]);
  const isBeside = !options.supersedes && standing.length > 0;
  const content = [
    dataTable("rlr", [say("Rank"), say("Player"), say("Points")], rows),
    held > 0 && notice("unsure", say("Held games that will not count: %s", held)),
    options.supersedes && notice("note", say("It corrects table %s.", shortId(options.supersedes))),
    isBeside && notice("unsure", say("It corrects no earlier table, so those will stand beside it.")),
    hint(say("A certified table never changes. It can only be corrected by another.")),
  ];
  return isConfirmed(say("Certify this table?"), content, say("Certify"));
}

/** @param {Desk} desk */
export function certifyCard(desk) {
  /** @type {CertifiedTable[]} */
  let tables = [];
  const heldCount = () => desk.table.games.filter(({ treatment }) => treatment === "held").length;
  const allowHeld = choice("checkbox", say("Certify without the held games"), "allow_held", "true");
  const correcting = box("");
  const list = box("held-games certified");
  const item = keeping((/** @type {CertifiedTable} */ table) => certifiedItem(desk, table));

  /** @param {Record<string, string>} values */
  const certify = async (values) => {
    const { options, table } = desk;
    if (table.games.length + table.standings.length === 0) return notice("bad", say("No game counts yet."));
    if (heldCount() > 0 && !values.allow_held)
      return notice("bad", say("Games are held: %s. Rule on them, or tick the box above.", heldCount()));
    const standing = tables.filter(({ correction }) => !correction);
    if (!(await isCertifyingMeant(desk, heldCount(), standing))) return null;
    const body = { ...options, allow_held: heldCount() > 0, lang: document.documentElement.lang };
    const answer = await ask("v1/tables", { access: "admin", body, query: { shown: table.state } }).catch((error) => {
      if (error.problem?.changes || error.problem?.correction) return error.problem;
      throw error;
    });
    await desk.refresh();
    if (answer.changes) return changesNotice(answer.changes);
    if (answer.correction) return notice("bad", say("That table has a correction already. Correct the latest one."));
    if (answer.stored === "duplicate")
      return notice("note", say("This table was certified already, as %s.", shortId(answer.id)));
    return notice("good", say("The table is certified. Its files are first in the list below."));
  };
  const { element } = askingForm(
    [
      hint(say("Certifying signs the table above and enters it in the ledger. Anyone can check its bundle offline.")),
      correcting,
      allowHeld,
      box("actions", submitButton(say("Certify this table"))),
    ],
    certify,
  );

  const update = async () => {
    const { supersedes } = desk.options;
    /** @type {{tables: CertifiedTable[]}} */
    const found = await ask("v1/tables", { access: "read", query: { event: desk.event } });
    /** @param {string} id */
    const correctionOf = (id) => found.tables.find((other) => other.supersedes === id)?.id;
    tables = found.tables.map((table) => ({ ...table, correction: correctionOf(table.id) }));
    arrange(list, tables.map(item));
    allowHeld.hidden = heldCount() === 0;
    correcting.hidden = !supersedes || Boolean(correctionOf(supersedes));
    const earlier = shortId(supersedes ?? "");
    const text = say("The standings above have the options of table %s, which they will correct.", earlier);
    fill(correcting, notice("note", text));
  };
  return { element: card(say("Certified tables"), element, list), update };
}
