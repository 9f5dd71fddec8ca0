// Which event the page shows, and what narrows its standings for this view alone.
import { instantIn, timeIn, zoneOf } from "./clock.js";
import { shortId } from "./certify.js";
import { box, button, el, facts } from "../common/dom.js";
import { numberIfGiven, roundField } from "./entering.js";
import { choice, field, menuField, submitButton } from "../site/forms.js";
import { dayFields } from "../site/days.js";
import { rulesText } from "./held.js";
import { acceptChoices, acceptTitle, listedIn, RANK_KEY_TITLES } from "./settings.js";
import { say } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

/** What a correction takes from the earlier table, unless it is given the settings in their place. */
const INHERITED_OPTIONS = ["host", "from", "to", "rules", "roster", "accept", "signed_by", "rank_by", "timezone"];

/** @param {string[]} events */
export function filtersForm(events) {
  const more = [
    box("fields", roundField(say("After round")), dayFields(), field(say("Host keys, if there are several"), "host")),
    acceptChoices(),
    choice("checkbox", say("A correction uses the event's present settings"), "afresh", "true"),
  ];
  /** @type {[string, string][]} */
  const names = events.map((event) => [event, event]);
  return el(
    "form",
    { class: "stack" },
    box("actions", menuField(say("Event"), "event", names), submitButton(say("Show"))),
    el("details", {}, el("summary", {}, say("More options")), box("stack", more)),
    el("input", { type: "hidden", name: "supersedes" }),
  );
}

/**
 * A table's options. Days are whole ones on the event's clocks, the last one included.
 * @type {(event: string, values: Record<string, string>, settings: Record<string, any>) => Record<string, any>}
 */
export function filteredOptions(event, values, settings) {
  /** @type {(day: string, time: string) => string | undefined} */
  const instant = (day, time) => (day ? instantIn(zoneOf(settings), `${day}T${time}`) : undefined);
  const given = Object.entries({
    host: listedIn(values.host),
    accept: listedIn(values.accept),
    signed_by: values.signed_by,
    round: numberIfGiven(values.round),
    from: instant(values.from, "00:00"),
    to: instant(values.to, "24:00"),
    supersedes: values.supersedes,
  }).filter(([, value]) => value);
  const afresh = values.supersedes && values.afresh ? INHERITED_OPTIONS : [];
  return { event, ...Object.fromEntries([...afresh.map((name) => [name, settings[name] ?? null]), ...given]) };
}

/** @type {Record<string, (value: string) => string>} */
const FILTER_TEXTS = {
  round: (round) => `${say("After round")} ${round}`,
  from: (day) => `${say("From")} ${day}`,
  to: (day) => `${say("To")} ${day}`,
  host: (keys) => `${say("Host")} ${listedIn(keys)?.map(shortId).join(" ")}`,
  accept: (codes) => codes.split(",").map(acceptTitle).join(" · "),
  signed_by: () => say("Hold games that the players did not sign"),
  supersedes: (id) => say("Correcting table %s", shortId(id)),
  afresh: () => say("A correction uses the event's present settings"),
};

/** @type {(desk: Desk, values: Record<string, string>) => HTMLElement | false} Each has a button that removes it. */
export function activeFilters(desk, values) {
  const buttons = Object.entries(FILTER_TEXTS).flatMap(([name, text]) =>
    values[name] ? [button(`${text(values[name])} ×`, () => desk.filter(name, ""), { title: say("Remove") })] : [],
  );
  return buttons.length > 0 && box("actions filters", buttons);
}

/** @param {Desk} desk What the table on the screen was made with, wherever that came from. */
export function optionsInForce({ settings, table }) {
  const { from, to, roster, rank_by: keys, accept, signed_by: signers, timezone } = { ...table.options };
  const zone = zoneOf({ timezone: timezone ?? settings.timezone });
  return facts([
    [say("Rank by"), keys?.map((/** @type {string} */ key) => say(RANK_KEY_TITLES[key])).join(" › ")],
    [say("From"), from && timeIn(zone, from)],
    [say("To"), to && timeIn(zone, to)],
    [say("Time zone"), zone],
    [say("Roster"), roster && say("Entrants: %s", roster.length)],
    [say("House rules"), rulesText(table.rules)],
    [say("Accepted"), accept?.map(acceptTitle).join(" · ")],
    [say("Held games"), signers === "all" && say("Not signed by the players")],
  ]);
}
