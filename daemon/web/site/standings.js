// An event's standings as they are now, and the games that are held out of them.
import { address, ask } from "./api.js";
import { certifyCard } from "./certify.js";
import { box, card, dataTable, disclosure, el, hint } from "../common/dom.js";
import {
  askingForm,
  choice,
  dayFields,
  dayRange,
  field,
  keepInAddress,
  menuField,
  sendForm,
  submitButton,
} from "./forms.js";
import { badge, notice } from "../common/icons.js";
import { longList } from "../common/list.js";
import { rulingForm } from "./ruling.js";
import { gameSummary } from "./search.js";
import { phrase, say, signed, terms } from "../common/words.js";

/**
 * @typedef {{id: string, digest: string | null, started: string, players: import("../common/types.js").Party[],
 *   signed_by: string, causes: string[],
 *   findings: string[]}} HeldGame
 */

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

/** @type {Record<string, string>} */
const HOLD_CAUSES = {
  conflict: phrase("In conflict"),
  other_rules: phrase("Other house rules"),
  off_roster: phrase("Not on the roster"),
  untrusted_host: phrase("Host not trusted"),
  findings: phrase("Has findings"),
  host_signed: phrase("Not signed by the players"),
  id_taken: phrase("Another game's result has this id"),
  doubtful_account: phrase("An account looks like another"),
};

const HOST_WORD = phrase(
  "Games that count on the host's word: %s. No player signed their moves, and their shuffles cannot be checked.",
);

const ROWS_AT_ONCE = 200;

/** @param {Record<string, any>[]} rows */
function standingsTable(rows) {
  const headings = [
    say("Rank"),
    say("Player"),
    say("Points"),
    ...Object.values(COUNT_COLUMNS).map((title) => say(title)),
  ];
  /** @param {Record<string, any>} row */
  const cells = (row) => [
    row.rank,
    [el("a", { href: address("", { account: row.account }) }, row.name || row.account), el("small", {}, row.account)],
    el("b", {}, signed(row.points)),
    ...Object.keys(COUNT_COLUMNS).map((name) => row[name]),
  ];
  /** @param {Record<string, any>[]} some */
  const table = (some) => dataTable("rl".padEnd(headings.length, "r"), headings, some.map(cells));
  const rest = rows.slice(ROWS_AT_ONCE);
  return [
    table(rows.slice(0, ROWS_AT_ONCE)),
    rest.length > 0 && disclosure(say("%s more", rest.length), () => table(rest)),
  ];
}

/**
 * @param {HeldGame} game
 * @param {() => void} onRuled
 */
function heldItem(game, onRuled) {
  const causes = box(
    "badges",
    game.signed_by === "host" && badge("note", say("The host's word")),
    game.causes.map((cause) => badge("bad", say(HOLD_CAUSES[cause] ?? cause))),
  );
  const { digest } = game;
  if (!digest) {
    const advice = say(
      "This is an attested result. Settle it with jinhua attest and --replace or --distinct-accounts.",
    );
    return box("", box("game", gameSummary(game, null), causes), hint(advice));
  }
  return box(
    "",
    el("a", { class: "game", href: address(`games/${digest}`) }, gameSummary(game, null), causes),
    game.findings.map((code) => hint(terms.findings[code])),
    disclosure(say("Rule on this game"), () => rulingForm(digest, game.players, onRuled)),
  );
}

/**
 * @param {Record<string, string>} values
 * @param {() => void} onRuled
 */
async function standingsOf(values, onRuled) {
  /** @param {string | undefined} text */
  const list = (text) => text?.match(/[^\s,]+/g) ?? undefined;
  const options = {
    event: values.event,
    host: list(values.host),
    accept: list(values.accept),
    signed_by: values.signed_by || undefined,
    ...dayRange(values),
  };
  /** @type {{standings: Record<string, any>[], games: HeldGame[], host_signed: number}} */
  const table = await ask("v1/standings", { access: "read", query: { games: "held" }, body: options });
  const { standings, games, host_signed: hostSigned } = table;
  return box(
    "stack",
    hostSigned > 0 && notice("note", say(HOST_WORD, hostSigned)),
    card(options.event, standings.length > 0 ? standingsTable(standings) : hint(say("No game counts yet."))),
    games.length > 0 &&
      card(
        `${say("Held games")} · ${games.length}`,
        hint(say("A held game does not count until a referee rules on it.")),
        box(
          "held-games",
          longList(games, (game) => [heldItem(game, onRuled)]),
        ),
      ),
    await certifyCard(options, games.length > 0),
  );
}

/** @param {string[]} events */
function standingsForm(events) {
  const moreOptions = [
    box("fields", dayFields(), field(say("Host keys, if there are several"), "host")),
    box(
      "actions",
      choice("checkbox", say("Count games with an aborted hand"), "accept", "aborted"),
      choice("checkbox", say("Count games of another length than agreed"), "accept", "wrong_length"),
      choice("checkbox", say("Count resigned games"), "accept", "resigned"),
      choice("checkbox", say("Hold games that the players did not sign"), "signed_by", "all"),
    ),
  ];
  const { form, outlet } = askingForm(
    [
      box(
        "actions",
        menuField(
          say("Event"),
          "event",
          events.map((event) => [event, event]),
        ),
        submitButton(say("Show")),
      ),
      el("details", {}, el("summary", {}, say("More options")), box("stack", moreOptions)),
    ],
    (values) => standingsOf({ ...values, event: String(new FormData(form).get("event")) }, () => sendForm(form)),
  );
  keepInAddress(form);
  form.addEventListener("change", () => sendForm(form));
  return { form, outlet };
}

/** @param {HTMLElement} main */
export async function standingsPage(main) {
  /** @type {{events: {event: string, last: string}[]}} */
  const { events } = await ask("v1/events", { access: "read" });
  if (events.length === 0) return main.append(notice("note", say("No game names an event yet.")));
  const latestFirst = events.sort((a, b) => b.last.localeCompare(a.last)).map(({ event }) => event);
  const { form, outlet } = standingsForm(latestFirst);
  main.append(box("card", form), outlet);
  sendForm(form);
}
