// Verifying a log file from the reader's own disk. The daemon stores nothing of it.
import { address, ask, unlessGone } from "./api.js";
import { box, button, disclosure, el, hint, listenUntil } from "../common/dom.js";
import { Outlet } from "./outlet.js";
import { icon, notice, statusBadge, verdictBadges } from "../common/icons.js";
import { longList } from "../common/list.js";
import { findingBadges, gameSummary } from "./found.js";
import { leavePlace, showGame } from "../viewer/viewer.js";
import { say } from "../common/words.js";

/** @import { Verdict } from "../common/types.js" */

const SNIFFED_BYTES = 1024;
const TOO_LARGE = 413;

/** How each begins, in hex: zstd, a zstd frame that is skipped, and gzip. */
const COMPRESSED = /^(28b52ffd|5.2a4d18|1f8b)/;

/** The daemon tells whoever saved a log as UTF-16 what to do. */
const UTF16 = /^(fffe|feff)/;

/**
 * Whoever edits a record can take its keys away, so the host is matched by name.
 * @param {Verdict} verdict
 * @returns {Promise<string[]>} the digests of the stored games with this host's name and this id
 */
async function storedDigests({ header }) {
  /** @type {{games: {digest: string}[]}} */
  const { games } = await ask("v1/games", { access: "read", query: { id: header.id } });
  const digests = [];
  for (const { digest } of games) {
    /** @type {Verdict | undefined} */
    const stored = await ask(`v1/games/${digest}`).catch(unlessGone);
    if (stored?.header.host.name === header.host.name) digests.push(digest);
  }
  return digests;
}

/** @param {Verdict} verdict */
async function storedNotice(verdict) {
  const links = (await storedDigests(verdict)).map((digest) => {
    const text =
      digest === verdict.digest && verdict.trusted
        ? say("This game is stored here. Open it")
        : say("A signed game with this host name and id is stored here. Open it, and go by that one");
    return el("p", { class: "strong" }, el("a", { href: address(`games/${digest}`) }, text));
  });
  return links.length > 0 && notice("note", links);
}

/**
 * @param {File} file
 * @param {number} number the record's place in the file, from 1
 * @param {AbortSignal} signal
 */
async function droppedGame(file, number, signal) {
  const replay = await ask("v1/replay", { access: "read", query: { number }, body: file, signal });
  const container = el("div", { "aria-live": "off" });
  history.replaceState(history.state, "", location.pathname + location.search); // The step belonged to another game.
  showGame(container, replay);
  const stored = new Outlet();
  container.querySelector(".headline")?.after(stored.element);
  stored.show(() => storedNotice(replay.verdict));
  return container;
}

/** @param {string[]} reasons the daemon's, which are for whoever wrote the file */
const technicalDetails = (reasons) =>
  disclosure(say("Technical details"), () => longList(reasons, (reason) => [box("", reason)]));

/**
 * @param {Verdict} verdict
 * @param {() => void} open
 */
function verdictRow(verdict, open) {
  if (verdict.status === "malformed")
    return [box("", statusBadge(verdict.status), technicalDetails([verdict.findings[0].message]))];
  const badges = box("badges", verdictBadges(verdict), findingBadges(verdict.findings.map(({ code }) => code)));
  const summary = gameSummary(verdict.header, { paid: verdict.claimed, due: verdict.points });
  return [button([...summary, badges], open, { class: "game" })];
}

/**
 * Several records, those with faults first. Each opens below the list, and Back returns to its row.
 * @param {File} file
 * @param {Verdict[]} verdicts
 * @param {AbortSignal} signal
 */
function recordList(file, verdicts, signal) {
  const opened = new Outlet();
  /** @type {number | undefined} */
  let shown;
  const followHistory = async () => {
    const number = history.state?.record;
    if (number === shown) return;
    shown = number;
    if (!number) return opened.put();
    const answered = opened.show((wanted) => droppedGame(file, number, wanted));
    opened.element.scrollIntoView();
    if (await answered) opened.element.scrollIntoView();
  };
  listenUntil(window, "popstate", followHistory, signal);
  /** @param {Verdict} verdict */
  const open = (verdict) => {
    leavePlace({ record: verdicts.indexOf(verdict) + 1 });
    shown = undefined;
    followHistory();
  };
  const failed = verdicts.filter(({ status }) => status !== "verified" && status !== "vouched");
  const vouched = verdicts.filter(({ status }) => status === "vouched");
  const verified = verdicts.filter(({ status }) => status === "verified");
  const count = [
    say("Records in %s: %s. Verified: %s.", file.name, verdicts.length, verified.length),
    vouched.length > 0 && ` ${say("Vouched, on the host's word: %s.", vouched.length)}`,
  ];
  const list = longList([...failed, ...vouched, ...verified], (verdict) => verdictRow(verdict, () => open(verdict)));
  return box("stack", box("card dropped", notice(failed.length > 0 ? "bad" : "good", count), list), opened.element);
}

/**
 * Tells from its first bytes what a file is, so that a video is not sent over a phone's connection to be refused.
 * @param {File} file
 * @returns {Promise<"compressed" | "text" | "other">}
 */
async function kindOfFile(file) {
  const unreadable = () =>
    Promise.reject(new Error(say("%s cannot be read. If it is a folder, choose a file in it.", file.name)));
  const start = await new Response(file.slice(0, SNIFFED_BYTES)).arrayBuffer().catch(unreadable);
  const bytes = [...new Uint8Array(start)];
  const hex = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (COMPRESSED.test(hex)) return "compressed";
  const text = new TextDecoder().decode(new Uint8Array(bytes));
  const isBinary = text.startsWith("%PDF") || bytes.some((byte) => byte < "\t".charCodeAt(0));
  return isBinary && !UTF16.test(hex) && !text.trimStart().startsWith("{") ? "other" : "text";
}

/** @type {(advice: string, reasons: string[]) => HTMLElement} */
const refusal = (advice, reasons) => box("stack", notice("bad", advice), technicalDetails(reasons));

/**
 * @param {File} file
 * @param {AbortSignal} signal
 */
async function verdictsOf(file, signal) {
  const kind = await kindOfFile(file);
  if (kind === "other")
    return notice("bad", say("%s is not a game log. If it is an archive, unpack it first.", file.name));
  /** @type {{results: {verdict: Verdict}[]} | Error} */
  const answer = await ask("v1/verify", { access: "read", body: file, signal }).catch((error) =>
    error.status === TOO_LARGE ? error : Promise.reject(error),
  );
  if (answer instanceof Error) {
    const advice =
      kind === "text"
        ? say("%s is too large. Compress it as .zst or .gz, or split it into smaller files.", file.name)
        : say("%s is too large even when compressed. Split it into smaller files.", file.name);
    return refusal(advice, [answer.message]);
  }
  const verdicts = answer.results.map(({ verdict }) => verdict);
  if (verdicts.length === 0) return notice("unsure", say("The file has no record."));
  if (verdicts.every(({ status }) => status === "malformed")) {
    const reasons = verdicts.map(({ findings }) => findings[0].message);
    return refusal(say("%s is not a game log, or is damaged: no game can be read from it.", file.name), reasons);
  }
  return verdicts.length === 1 ? droppedGame(file, 1, signal) : recordList(file, verdicts, signal);
}

/** @param {HTMLElement} main */
export function dropPage(main) {
  const outlet = new Outlet();

  /** @param {FileList | null | undefined} files */
  const take = (files) => {
    const file = files?.[0];
    if (!file) return;
    history.replaceState(null, ""); // What it says was about another file.
    if (files.length > 1) outlet.put(notice("unsure", say("Drop one file at a time.")));
    else outlet.show((signal) => verdictsOf(file, signal));
    input.value = ""; // So that the same file can be chosen again.
  };
  const input = el("input", { type: "file" });
  input.addEventListener("change", () => take(input.files));
  const title = el("b", {}, say("Drop a log file here, or choose one"));
  const help = hint(say("Plain, .zst or .gz. The daemon verifies it and stores nothing."));
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    const isFolder = event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory;
    if (isFolder) outlet.put(notice("unsure", say("That is a folder. Open it, and drop a log file from it.")));
    else take(event.dataTransfer?.files);
  });
  main.append(el("label", { class: "dropzone" }, icon("upload"), title, help, input), outlet.element);
}
