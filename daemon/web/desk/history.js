// What referees have entered, latest first, each with the form that changes it.
import { directiveText, withdrawalForm } from "./directives.js";
import { box, button, card, disclosure, el, fill } from "../common/dom.js";
import { inputNamed } from "./entering.js";
import { arrange, keeping } from "./keeping.js";
import { field } from "../site/forms.js";
import { gameLine } from "./games.js";
import { badge, notice } from "../common/icons.js";
import { itemsWith } from "../common/list.js";
import { notesList } from "../site/referees.js";
import { resultForm } from "./results.js";
import { rulingForm, rulingLines, signOffLine } from "./ruling.js";
import { say } from "../common/words.js";

/** @import { Desk, ShownTable, TableGame } from "./entering.js" */
/** @typedef {{name: string, time: string, game?: TableGame, versions: any[]}} PastEntry its latest version is last */

const ENTRIES_AT_ONCE = 10;

/** @param {{digest?: string | null, id: string, round?: number, started?: string}} entry */
const entryName = ({ digest, id, round, started }) => digest ?? JSON.stringify([id, round, started]);

/** @type {(table: ShownTable) => PastEntry[]} */
function pastEntries({ games, rulings, results, directives = [] }) {
  /** @type {Map<string, any[]>} */
  const versionsOf = new Map();
  for (const one of [...rulings, ...results])
    versionsOf.set(entryName(one), [...(versionsOf.get(entryName(one)) ?? []), one]);
  const ofGames = games.flatMap((game) => {
    const [name, versions] = [entryName(game), versionsOf.get(entryName(game))];
    return versions && game.treatment !== "held" ? [{ name, time: versions[0].time, game, versions }] : [];
  });
  const ofEvent = directives.map((one) => ({ name: String(one.entry), time: one.time, versions: [one] }));
  return [...ofGames, ...ofEvent].reverse().sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
}

/** @type {(desk: Desk, entry: PastEntry, onChanged: () => Promise<void>) => import("../common/dom.js").Child[]} */
function pastEntryContent(desk, { game, versions }, onChanged) {
  const [latest, ...earlier] = [...versions].reverse();
  if (!game) {
    const isStanding = latest.stands && latest.kind !== "withdrawal";
    return [
      el("p", {}, el("b", {}, directiveText(desk, latest)), " ", !latest.stands && badge("unsure", say("Withdrawn"))),
      signOffLine(latest),
      isStanding && disclosure(say("Withdraw"), () => withdrawalForm(desk, latest, onChanged)),
    ];
  }
  const { digest, players } = game;
  if (!digest)
    return [
      gameLine(desk, game),
      signOffLine(latest),
      disclosure(say("Correct this result"), () => resultForm(desk, latest, onChanged)),
      !game.causes.includes("withdrawn") && disclosure(say("Withdraw"), () => withdrawalForm(desk, game, onChanged)),
    ];
  return [
    gameLine(desk, game),
    rulingLines(latest),
    ...earlier.map((ruling) => el("del", {}, rulingLines(ruling))),
    disclosure(say("Change the ruling"), () => [
      notesList(digest),
      rulingForm({ digest, players }, () => desk.table.state, onChanged),
    ]),
  ];
}

/** @param {Desk} desk */
export function historyCard(desk) {
  let limit = ENTRIES_AT_ONCE;
  /** @type {Set<string>} */
  const changedHere = new Set();
  const list = box("held-games past");
  const finder = field(say("Find by id, account or name"), "find", { type: "search", oninput: () => update() });
  const more = button(say("Show more"), () => {
    limit *= 2;
    update();
  });
  const earlier = button("", () => {
    desk.wantsAllResults = true;
    desk.refresh();
  });
  const element = card("", box("fields wide", finder), list, box("actions", more, earlier));
  const item = keeping((/** @type {PastEntry} */ entry) => {
    const onChanged = () => {
      changedHere.add(entry.name);
      return desk.refresh();
    };
    const done = changedHere.has(entry.name) && notice("good", say("It is entered."));
    return box("held", pastEntryContent(desk, entry, onChanged), done);
  });
  const update = () => {
    const all = pastEntries(desk.table);
    const found = itemsWith(inputNamed(finder, "find").value, all, ({ game, versions }) => [
      game?.id,
      versions[0].account,
      ...(game?.players ?? []).flatMap(({ account, name }) => [account, name]),
    ]);
    fill(element.children[0], `${say("Rulings, results and decisions")} · ${all.length}`);
    arrange(list, found.slice(0, limit).map(item));
    more.hidden = found.length <= limit;
    earlier.hidden = !desk.table.earlier_results;
    fill(earlier, say("Fetch the earlier results too (%s)", desk.table.earlier_results ?? 0));
    element.hidden = all.length === 0;
  };
  return { element, update };
}
