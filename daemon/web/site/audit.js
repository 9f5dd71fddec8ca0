// An audit: what is owed, what is still to be decided, the causes, and the suspects.
import { address, ask } from "./api.js";
import { dayBars, daySpan, dayText } from "./charts.js";
import { box, button, card, dataTable, disclosure, el, hint } from "../common/dom.js";
import { askingForm, field, keepInAddress, sendForm, submitButton } from "./forms.js";
import { dayFields, dayRange } from "./days.js";
import { Outlet } from "./outlet.js";
import { badge, notice } from "../common/icons.js";
import { longList } from "../common/list.js";
import { saveFile } from "./saving.js";
import { FINDING_TITLES, findingBadges } from "./found.js";
import { localTime, say, signed, terms } from "../common/words.js";

/** @import { Child } from "../common/dom.js" */

/**
 * @typedef {{id: string, digest: string, started: string, hand?: number}} AuditedGame
 * @typedef {{host: string, host_name: string, games: number, signed_by_host_alone: number}} AuditedHost
 * @typedef {AuditedGame & {due: number, paid: number, points: number, ruled: boolean}} Debt
 * @typedef {{host: string, account: string, name: string, points: number, games: Debt[]}} Owed
 * @typedef {AuditedGame & {host: string, accounts: string[], reasons: string[]}} Undecided
 * @typedef {{host: string, code: string, pattern: string | null, count: number, wins?: number,
 *   days: {day: string, count: number}[], example: AuditedGame & {message: string}}} Cause
 * @typedef {{message: string, count: number, chances: number, rest_count: number, rest_chances: number}} Lapse
 * @typedef {{host: string, account: string | null, name: string | null, partner?: string, partner_name?: string,
 *   message: string, evidence: number, threshold: number, guarantee: string, hands: AuditedGame[],
 *   lapses?: Lapse[]}} Suspect
 * @typedef {{games: number, pruned: number, erased: number, hosts: AuditedHost[], owed: Owed[],
 *   undecided: Undecided[], causes: Cause[], suspects: Suspect[]}} Audit
 */

/** @type {(account: string, name?: string | null) => Child[]} */
export const playerLink = (account, name) => [
  el("a", { href: address("", { page: "player", account }) }, name || account),
  " ",
  name && el("small", {}, account),
];

/** @param {AuditedGame} game */
function auditedGameLink({ id, digest, hand }) {
  const href = address(`games/${digest}`) + (hand ? `#hand=${hand}` : "");
  return el("a", { href }, hand ? say("%s, hand %s", id, hand) : id);
}

/** @type {<Row extends {host: string}>(rows: Row[], host: {host: string}) => Row[]} */
export const rowsOfHost = (rows, { host }) => rows.filter((row) => row.host === host);

/** @type {(audit: Pick<Audit, "pruned" | "erased">) => Child[]} */
export const removalNotices = ({ pruned, erased }) => [
  pruned > 0 && notice("note", say("Pruned games, which count in the sums but not for luck or suspects: %s", pruned)),
  erased > 0 && notice("note", say("Erased games, which are left out: %s", erased)),
];

/** @param {AuditedHost} host */
export const hostWordNotice = ({ signed_by_host_alone: count }) =>
  count > 0 && notice("unsure", say("Games that no player signed, and that rest on the host's word alone: %s", count));

/** @param {Owed} row */
function owedItem({ account, name, points, games }) {
  /** @param {Debt} game */
  const cells = (game) => [
    [auditedGameLink(game), el("small", {}, localTime(game.started), game.ruled && ` · ${say("Ruled on")}`)],
    ...[game.paid, game.due, game.points].map(signed),
  ];
  const table = () => dataTable("lrrr", [say("Game"), say("Paid"), say("Due"), say("To refund")], games.map(cells));
  const sum = el("b", { class: "number" }, points > 0 ? say("is owed %s", points) : say("owes %s", -points));
  const heading = box("owed", el("span", {}, playerLink(account, name)), sum);
  return [box("", heading, disclosure(say("Games behind this sum: %s", games.length), table))];
}

/** @param {Owed[]} rows */
function owedCard(rows) {
  const largestFirst = [...rows].sort((a, b) => b.points - a.points);
  const content = rows.length > 0 ? longList(largestFirst, owedItem) : hint(say("Nothing is owed."));
  return card(say("Owed (due less paid)"), content);
}

/** @param {Undecided} game */
function undecidedItem(game) {
  const conflict = game.reasons.includes("conflict") && badge("bad", say("In conflict"));
  const when = el("small", {}, `${game.accounts.join(", ")} · ${localTime(game.started)}`);
  return [box("", auditedGameLink(game), " ", when, box("badges", conflict, findingBadges(game.reasons)))];
}

/** @param {Undecided[]} games */
const undecidedCard = (games) =>
  games.length > 0 && card(say("Still to be decided by a referee, and in no sum"), longList(games, undecidedItem));

/** @type {(cause: Cause, span: [number, number]) => Child[]} */
function causeItem({ code, pattern, count, wins = 0, days, example }, span) {
  const title = pattern
    ? say("%s: %s of %s wins were paid wrongly", terms.rules[pattern].title, count, wins)
    : `${say(FINDING_TITLES[code])} ×${count}`;
  const rows = () => days.map((one) => [dayText(one.day), one.count]);
  return [
    box(
      "disclosed",
      el("h3", {}, title, " ", el("code", {}, code)),
      el("p", {}, say("First on %s:", dayText(days[0].day)), " ", auditedGameLink(example)),
      hint(example.message),
      dayBars(days, span),
      disclosure(say("As a table"), () => dataTable("lr", [say("Day"), say("Findings")], rows())),
    ),
  ];
}

/** @param {Cause[]} causes */
function causesCard(causes) {
  if (causes.length === 0) return false;
  const span = daySpan(causes.flatMap(({ days }) => days.map(({ day }) => day)));
  const commonestFirst = [...causes].sort((a, b) => b.count - a.count);
  return card(say("Causes"), longList(commonestFirst, (cause) => causeItem(cause, span)));
}

/** @param {Lapse[]} lapses */
const lapseTable = (lapses) =>
  dataTable(
    "lrr",
    [say("How often the player"), say("That opponent"), say("The rest")],
    lapses.map((one) => [one.message, `${one.count}/${one.chances}`, `${one.rest_count}/${one.rest_chances}`]),
  );

/** @param {Suspect} suspect */
function suspectItem({ account, name, partner, partner_name, message, evidence, threshold, guarantee, hands, lapses }) {
  const assumption =
    guarantee === "proved"
      ? say("The bound is proved, if each hand had a fresh shuffle and no games were withheld or picked.")
      : say("The bound is only measured, on bots. It assumes that an honest player plays all opponents alike.");
  return [
    box(
      "disclosed suspect",
      el("h3", {}, account === null ? say("The host") : playerLink(account, name), " ", message),
      partner && el("p", {}, say("That opponent"), " ", playerLink(partner, partner_name)),
      box("badges", badge("unsure", say("Evidence %s; %s is needed", evidence, threshold))),
      hint(assumption),
      lapses && lapseTable(lapses.filter(({ count }) => count > 0)),
      hands.length > 0 && box("actions", el("span", {}, say("Best shown by")), hands.map(auditedGameLink)),
    ),
  ];
}

/** @type {(suspects: Suspect[], isPicked: boolean) => HTMLElement} */
const suspectsCard = (suspects, isPicked) =>
  card(
    say("Suspects (leads for a person to look into, and not verdicts)"),
    suspects.length === 0
      ? hint(say("Nobody is suspected. A rare cheat can take more games to show."))
      : [
          hint(say("Evidence is a power of ten: honest play reaches 6 at most once in a million tries.")),
          isPicked && notice("unsure", say("One account was picked, which weakens this. Audit everyone to be sure.")),
          ...longList(suspects, suspectItem),
        ],
  );

/** @param {Record<string, string | undefined>} query */
function auditFiles(query) {
  const outlet = new Outlet();
  /** @type {(label: string, path: string, name: string, csv?: string) => HTMLElement} */
  const saver = (label, path, name, csv) =>
    button(label, () =>
      outlet.show((signal) => saveFile(path, name, { access: "confidential", query: { ...query, csv }, signal })),
    );
  const refunds = saver(say("Save the refund list (CSV)"), "v1/audit", "owed.csv", "owed");
  return [box("actions", refunds, saver(say("Save all as a workbook"), "v1/audit.xlsx", "audit.xlsx")), outlet.element];
}

/** @type {(values: Record<string, string>, signal: AbortSignal) => Promise<Child[]>} */
async function auditOf(values, signal) {
  const query = { event: values.event, account: values.account, opponent: values.opponent, ...dayRange(values) };
  /** @type {Audit} */
  const audit = await ask("v1/audit", { access: "confidential", query, signal });
  /** @type {(host: AuditedHost) => Child[]} */
  const section = (host) => [
    el("h2", {}, say("Host %s, games audited: %s", host.host_name || host.host.slice(0, 8), host.games)),
    audit.hosts.length > 1 && el("code", {}, host.host),
    hostWordNotice(host),
    owedCard(rowsOfHost(audit.owed, host)),
    undecidedCard(rowsOfHost(audit.undecided, host)),
    causesCard(rowsOfHost(audit.causes, host)),
    suspectsCard(rowsOfHost(audit.suspects, host), Boolean(values.account)),
  ];
  const found = audit.games > 0 ? [...auditFiles(query), ...audit.hosts.flatMap(section)] : [noGamesHint()];
  return [...removalNotices(audit), ...found];
}

export const noGamesHint = () => hint(say("No game matches. An account or an event must be written exactly."));

/** @param {HTMLElement} main */
export function auditPage(main) {
  const scope = [field(say("Event"), "event"), field(say("Account"), "account"), field(say("Opponent"), "opponent")];
  const { form, outlet } = askingForm(
    [box("fields", scope, dayFields()), box("actions", submitButton(say("Run the audit")))],
    auditOf,
  );
  keepInAddress(form);
  main.append(box("card", form), outlet);
  // An audit of a whole store can take minutes, so only an address that narrows it starts one.
  const query = new URLSearchParams(location.search);
  if (["event", "account", "from"].some((name) => query.get(name))) sendForm(form);
}
