// Verifying a log file from the reader's own disk. The daemon stores nothing of it.
import { ask } from "./api.js";
import { box, button, el, fill, hint } from "../common/dom.js";
import { Outlet } from "./forms.js";
import { icon, notice, statusBadge } from "../common/icons.js";
import { longList } from "../common/list.js";
import { gameSummary } from "./search.js";
import { showGame } from "../viewer/viewer.js";
import { say } from "../common/words.js";

/** @import { Verdict } from "../common/types.js" */

/**
 * @param {File} file
 * @param {number} number the record's place in the file, from 1
 */
async function droppedGame(file, number) {
  const replay = await ask("v1/replay", { access: "read", query: { number }, body: file });
  const container = el("div", { "aria-live": "off" });
  history.replaceState(null, "", location.pathname + location.search); // The step belonged to another game.
  showGame(container, replay);
  return container;
}

/**
 * @param {Verdict} verdict
 * @param {() => void} open
 */
function verdictRow(verdict, open) {
  const status = statusBadge(verdict.status);
  if (verdict.status === "malformed") return [status, box("", verdict.findings[0].message)];
  return [button([...gameSummary(verdict.header, verdict.points), box("badges", status)], open, { class: "game" })];
}

/** @param {File} file */
async function verdictsOf(file) {
  /** @type {{results: {verdict: Verdict}[]}} */
  const { results } = await ask("v1/verify", { access: "read", body: file });
  const verdicts = results.map(({ verdict }) => verdict);
  if (verdicts.length === 0) return notice("unsure", say("The file has no record."));
  if (verdicts.length === 1 && verdicts[0].status !== "malformed") return droppedGame(file, 1);

  const opened = new Outlet();
  /** @param {Verdict} verdict */
  const open = async (verdict) => {
    await opened.show(() => droppedGame(file, verdicts.indexOf(verdict) + 1));
    opened.element.scrollIntoView();
  };
  const failed = verdicts.filter(({ status }) => status !== "verified");
  const verified = verdicts.filter(({ status }) => status === "verified");
  const count = say("Records in %s: %s. Verified: %s.", file.name, verdicts.length, verified.length);
  const list = longList([...failed, ...verified], (verdict) => verdictRow(verdict, () => open(verdict)));
  return box("stack", box("card dropped", notice(failed.length > 0 ? "bad" : "good", count), list), opened.element);
}

/** @param {HTMLElement} main */
export function dropPage(main) {
  const outlet = new Outlet();

  /** @param {FileList | null | undefined} files */
  const take = (files) => {
    const file = files?.[0];
    if (!file) return;
    if (files.length > 1) fill(outlet.element, notice("unsure", say("Drop one file at a time.")));
    else outlet.show(() => verdictsOf(file));
    input.value = ""; // So that the same file can be chosen again.
  };
  const input = el("input", { type: "file" });
  input.addEventListener("change", () => take(input.files));
  const title = el("b", {}, say("Drop a log file here, or choose one"));
  const help = hint(say("Plain, .zst or .gz. The daemon verifies it and stores nothing."));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  });
  main.append(el("label", { class: "dropzone" }, icon("upload"), title, help, input), outlet.element);
}
