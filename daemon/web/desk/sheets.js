// A spreadsheet's rows, which the daemon reads as `jinhua attest` does, and their preview.
import { ask } from "../site/api.js";
import { timeIn, zoneOf } from "./clock.js";
import { box, dataTable, el, hint } from "../common/dom.js";
import { inputNamed, signingFields } from "./entering.js";
import { askingForm, labelled, menuField, submitButton } from "../site/forms.js";
import { forfeitText, gameLabel, playerCell } from "./games.js";
import { notice } from "../common/icons.js";
import { enterResults, inPageWords, resultsNotice } from "./results.js";
import { say, signed } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */
/** @import { Desk } from "./entering.js" */

const ROWS_IN_PREVIEW = 200;

/**
 * Rows that are pasted, or a file that is chosen or dropped. Whichever came last is read.
 * @param {string} example
 */
export function sheetSource(example) {
  const pasted = el("textarea", { rows: 4, placeholder: example, spellcheck: "false" });
  const chooser = el("input", { type: "file" });
  const encodings = menuField(say("The file's encoding"), "encoding", [
    ["", "UTF-8"],
    ["gb18030", say("GB18030 (Simplified Chinese Windows)")],
    ["big5", say("Big5 (Traditional Chinese Windows)")],
    ["utf-16", "UTF-16"],
  ]);
  pasted.addEventListener("input", () => (chooser.value = ""));
  chooser.addEventListener("change", () => (pasted.value = ""));
  const element = box(
    "stack",
    labelled(say("Paste rows from a spreadsheet, with their headings"), pasted),
    box("fields wide", labelled(say("Or drop a CSV file"), chooser), encodings),
  );
  acceptDrops(element, chooser);

  /** @type {(kind: string, query?: Record<string, string>) => Promise<any>} Nothing is given if there are no rows. */
  const read = async (kind, query) => {
    const file = chooser.files?.[0];
    if (!file && !pasted.value.trim()) return undefined;
    const encoding = file && inputNamed(encodings, "encoding").value;
    const body = file ?? new Blob([pasted.value]);
    return ask(`v1/sheets/${kind}`, { access: "read", body, query: { ...query, encoding } }).catch((error) => {
      const lines = [error.message, ...(error.problem?.problems ?? [])];
      throw Object.assign(error, { message: lines.map(inPageWords).join("\n") });
    });
  };
  return { element, read };
}

/**
 * A file that is dropped anywhere on the element is as if it had been chosen.
 * @param {HTMLElement} element
 * @param {HTMLInputElement} chooser
 */
export function acceptDrops(element, chooser) {
  element.addEventListener("dragover", (event) => event.preventDefault());
  element.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    chooser.files = event.dataTransfer.files;
    chooser.dispatchEvent(new Event("change", { bubbles: true }));
  });
}

/** @type {(desk: Desk, results: any[]) => HTMLElement} */
const previewTable = (desk, results) =>
  dataTable(
    "llrlr",
    [say("Game id"), say("Account %s", 1), say("Points %s", 1), say("Account %s", 2), say("Points %s", 2)],
    results.map((result) => [
      [
        gameLabel(result),
        el("small", {}, timeIn(zoneOf(desk.settings), result.started), " ", forfeitText(result)),
        el("small", {}, `${result.referee}: ${result.reason}`),
      ],
      ...[0, 1].flatMap((seat) =>
        result.players[seat] ? [playerCell(result.players[seat]), signed(result.points[seat])] : ["", ""],
      ),
    ]),
  );

/** @type {(desk: Desk, sheet: {results: any[], unused_columns: string}) => Child[]} */
function sheetPreview(desk, { results, unused_columns: unused }) {
  const elsewhere = results.find(({ event }) => event !== desk.event);
  const enterButton = submitButton(say("Enter these results (%s)", results.length));
  const entering = askingForm([box("actions", enterButton)], async () => {
    const answers = await enterResults({ results });
    if (answers) await desk.refresh();
    return resultsNotice(answers);
  });
  return [
    previewTable(desk, results.slice(0, ROWS_IN_PREVIEW)),
    results.length > ROWS_IN_PREVIEW && hint(say("%s more", results.length - ROWS_IN_PREVIEW)),
    unused && notice("unsure", say("These columns are not used: %s", unused)),
    elsewhere && notice("unsure", say("Some rows are for another event, such as %s.", elsewhere.event)),
    entering.element,
  ];
}

/**
 * @param {Child[]} content
 * @param {(values: Record<string, string>) => Promise<Child[] | undefined>} preview gives nothing if there are no rows
 */
export function previewForm(content, preview) {
  const { form, element, clear } = askingForm(
    [content, box("actions", submitButton(say("Preview")))],
    async (values) => (await preview(values)) ?? notice("bad", say("Paste some rows, or choose a file.")),
  );
  // A preview of what is no longer in the form must not be entered.
  for (const type of ["input", "drop"]) form.addEventListener(type, clear);
  return element;
}

/** @param {Desk} desk */
export function sheetForm(desk) {
  const source = sheetSource(say("id, round, started, account1, name1, points1, account2, name2, points2"));
  const orders = menuField(say("Dates that end in their year"), "date_order", [
    ["", "—"],
    ["dmy", say("Day first")],
    ["mdy", say("Month first")],
  ]);
  const advice = say("The referee and the reason are for rows that have none. Times are in %s.", zoneOf(desk.settings));
  const content = [source.element, box("fields wide", orders), signingFields(false), hint(advice)];
  return previewForm(content, async ({ referee, reason, date_order: order }) => {
    const query = { event: desk.event, referee, reason, date_order: order, timezone: zoneOf(desk.settings) };
    const sheet = await source.read("results", query);
    return sheet && sheetPreview(desk, sheet);
  });
}
