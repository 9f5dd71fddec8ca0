// An event's page: its standings as they are now, and all that an organiser or a referee does to them.
import { address, ask } from "../site/api.js";
import { certifyCard } from "./certify.js";
import { directiveForm } from "./directives.js";
import { box, button, card, dataTable, disclosure, el, fill, hint, refill } from "../common/dom.js";
import { activeFilters, filteredOptions, filtersForm, optionsInForce } from "./filters.js";
import { fillForm, keepInAddress, sendForm, valuesOf } from "../site/forms.js";
import { Outlet } from "../site/outlet.js";
import { accountCard } from "./games.js";
import { heldCard } from "./held.js";
import { historyCard } from "./history.js";
import { badge, notice } from "../common/icons.js";
import { keepingPlace } from "./keeping.js";
import { longTable } from "../common/list.js";
import { logsForm } from "./logs.js";
import { publishControl } from "../site/publish.js";
import { resultForm } from "./results.js";
import { saveFile } from "../site/saving.js";
import { newEventForm, rosterForm, settingsForm } from "./settings.js";
import { sheetForm } from "./sheets.js";
import { phrase, say, signed } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

const LATEST_RESULTS = 1000;

const COUNT_COLUMNS = {
  games: phrase("Games"),
  won: phrase("Won"),
  lost: phrase("Lost"),
  tied: phrase("Tied"),
  hands_won: phrase("Hands won"),
  self_draws: phrase("Self-draws"),
  dealt_in: phrase("Dealt in"),
  timeouts: phrase("Timeouts"),
  best_doubles: phrase("Best doubles"),
};

const HOST_WORD = phrase(
  "Games that count on the host's word: %s. No player signed their moves, and their shuffles cannot be checked.",
);

const ROWS_AT_ONCE = 200;

/** @param {string} account empty for the whole event */
function addressOfAccount(account) {
  const query = Object.fromEntries(new URLSearchParams(location.search));
  return address("", { ...query, account });
}

/** @param {Record<string, any>} row */
const standingCells = (row) => [
  row.rank,
  [
    el("a", { href: addressOfAccount(row.account) }, row.name || row.account),
    el("small", {}, row.account),
    row.disqualified && badge("bad", say("Disqualified")),
    Boolean(row.adjustment) && el("small", {}, `${say("Penalties and bonuses")} ${signed(row.adjustment)}`),
    Boolean(row.byes) && el("small", {}, say("Byes: %s", row.byes)),
  ],
  el("b", {}, signed(row.points)),
  ...Object.keys(COUNT_COLUMNS).map((name) => row[name]),
];

/** @param {Record<string, any>[]} rows */
function standingsTable(rows) {
  const counts = Object.values(COUNT_COLUMNS).map((title) => say(title));
  const headings = [say("Rank"), say("Player"), say("Points"), ...counts];
  /** @param {Record<string, any>[]} some */
  const table = (some) => dataTable("rl".padEnd(headings.length, "r"), headings, some.map(standingCells));
  return longTable(rows, ROWS_AT_ONCE, table);
}

/** @param {Desk} desk */
function standingsCard(desk) {
  const content = box("stack standings");
  const saving = new Outlet();
  const save = () => saveFile("v1/standings.xlsx", `${desk.event}.xlsx`, { body: desk.options });
  const actions = box(
    "actions",
    button(say("Refresh"), desk.refresh),
    button(say("Save the workbook"), () => saving.show(save)),
  );
  const link = box("");
  const update = () => {
    const { standings, host_signed: hostSigned } = desk.table;
    fill(
      content,
      hostSigned > 0 && notice("note", say(HOST_WORD, hostSigned)),
      standings.length > 0 ? standingsTable(standings) : hint(say("No game counts yet.")),
      optionsInForce(desk),
    );
    const standingsLink = () => publishControl({ standings: desk.options }, desk.event);
    refill(link, [desk.options], () => disclosure(say("Publish the live standings"), standingsLink));
  };
  return { element: card(desk.event, content, actions, saving.element, link), update };
}

/** @param {Desk} desk */
function deskCards(desk) {
  const [standings, held, history, certify] = [standingsCard, heldCard, historyCard, certifyCard].map((make) =>
    make(desk),
  );
  const entering = card(
    say("Enter games and decisions"),
    disclosure(say("One result, bye or forfeit"), () => resultForm(desk)),
    disclosure(say("Results from a spreadsheet"), () => sheetForm(desk)),
    disclosure(say("Upload game logs"), () => logsForm(desk)),
    disclosure(say("Penalty, bonus, disqualification or round"), () => directiveForm(desk)),
  );
  const setup = card(
    say("The event's settings"),
    disclosure(say("Ranking, dates and house rules"), () => settingsForm(desk)),
    disclosure(say("Roster"), () => rosterForm(desk)),
  );
  return {
    element: box("stack", standings.element, held.element, entering, history.element, certify.element, setup),
    update: () => Promise.all([standings, held, history, certify].map((part) => part.update())),
  };
}

/** @type {(desk: Desk, hosts: string[]) => HTMLElement} */
const hostChoice = (desk, hosts) =>
  notice(
    "unsure",
    el("p", {}, say("The event has games from several hosts. Whose should count?")),
    box(
      "actions",
      hosts.map((host) => button(el("code", {}, host), () => desk.filter("host", host))),
      button(say("All of them"), () => desk.filter("host", hosts.join())),
    ),
  );

/**
 * @param {string} event
 * @param {HTMLFormElement} form the filters
 */
function openDesk(event, form) {
  const account = new URLSearchParams(location.search).get("account") ?? "";
  const [chosen, progress, content] = [box(""), new Outlet(), box("stack")];
  progress.element.classList.add("progress");
  /** @type {ReturnType<typeof deskCards> | undefined} */
  let cards;

  /** @param {AbortSignal} signal */
  const load = async (signal) => {
    const values = valuesOf(form);
    fill(chosen, activeFilters(desk, values));
    const settings = await ask("v1/settings", { access: "read", query: { event }, signal });
    const options = filteredOptions(event, values, settings);
    const results = desk.wantsAllResults ? undefined : LATEST_RESULTS;
    const query = account ? { account } : { games: "refereed", results };
    const table = await ask("v1/standings", { access: "read", query, body: options, signal }).catch((error) => {
      if (error.problem?.hosts?.length > 1 && !options.host) return error.problem;
      throw error;
    });
    content.hidden = !table.standings;
    if (!table.standings) return hostChoice(desk, table.hosts);
    Object.assign(desk, { settings, options, table });
    if (account) {
      fill(content, el("a", { href: addressOfAccount("") }, say("All the standings")), accountCard(desk, account));
      return null;
    }
    cards ??= deskCards(desk);
    await keepingPlace(cards.update);
    if (!content.hasChildNodes()) content.append(cards.element);
    return null;
  };
  const desk = /** @type {Desk} */ ({
    event,
    refresh: async () => void (await progress.show(load)),
    filter: (name, value) => {
      fillForm(form, new URLSearchParams({ [name]: value }));
      sendForm(form);
    },
  });
  return { desk, element: box("stack desk", chosen, progress.element, content) };
}

/**
 * @param {string | null} asked an event that has settings and no game yet is in no list
 * @param {AbortSignal} signal
 */
async function knownEvents(asked, signal) {
  /** @type {{events: {event: string, last: string}[]}} */
  const { events } = await ask("v1/events", { access: "read", signal });
  const names = events.sort((a, b) => b.last.localeCompare(a.last)).map(({ event }) => event);
  if (!asked || names.includes(asked)) return names;
  const settings = await ask("v1/settings", { access: "read", query: { event: asked }, signal });
  return Object.keys(settings).length > 1 ? [asked, ...names] : names;
}

/** @type {(main: HTMLElement, signal: AbortSignal) => Promise<void>} */
export async function standingsPage(main, signal) {
  const asked = new URLSearchParams(location.search).get("event");
  const events = await knownEvents(asked, signal);
  const creating = disclosure(say("New event"), () => newEventForm(events));
  const form = filtersForm(events);
  const place = box("stack");
  main.append(box("card", events.length > 0 ? form : hint(say("No game names an event yet.")), creating), place);
  /** @type {Desk | undefined} */
  let shown;
  keepInAddress(form);
  form.addEventListener("change", () => sendForm(form));
  form.addEventListener("submit", (submitted) => {
    submitted.preventDefault();
    const event = new FormData(form).get("event");
    if (typeof event !== "string") return;
    if (shown && event !== shown.event) return location.assign(address("", { page: "standings", event }));
    if (!shown) {
      const { desk, element } = openDesk(event, form);
      fill(place, element);
      shown = desk;
    }
    shown.refresh();
  });
  if (asked && !events.includes(asked)) fill(place, notice("bad", say("There is no event called %s.", asked)));
  else if (events.length > 0) sendForm(form);
}
