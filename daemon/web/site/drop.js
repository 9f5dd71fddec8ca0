// Verifying a log file from the reader's own disk. The daemon stores nothing of it.
import { address, ask } from "./api.js";
import { box, button, el, fill, hint } from "../common/dom.js";
import { Outlet } from "./forms.js";
import { icon, notice, statusBadge, verdictBadges } from "../common/icons.js";
import { longList } from "../common/list.js";
import { gameSummary } from "./search.js";
import { showGame } from "../viewer/viewer.js";
import { say } from "../common/words.js";

/** @import { Verdict } from "../common/types.js" */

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
    /** @type {Verdict} */
    const stored = await ask(`v1/games/${digest}`);
    if (stored.header.host.name === header.host.name) digests.push(digest);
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
 */
async function droppedGame(file, number) {
  const replay = await ask("v1/replay", { access: "read", query: { number }, body: file });
  const container = el("div", { "aria-live": "off" });
  history.replaceState(null, "", location.pathname + location.search); // The step belonged to another game.
  showGame(container, replay);
  const stored = await storedNotice(replay.verdict).catch((error) => notice("unsure", error.message));
  container.querySelector(".headline")?.after(stored || "");
  return container;
}

/**
 * @param {Verdict} verdict
 * @param {() => void} open
 */
function verdictRow(verdict, open) {
  if (verdict.status === "malformed") return [statusBadge(verdict.status), box("", verdict.findings[0].message)];
  const badges = box("badges", verdictBadges(verdict));
  return [button([...gameSummary(verdict.header, verdict.points), badges], open, { class: "game" })];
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
