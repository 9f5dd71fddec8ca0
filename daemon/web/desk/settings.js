// An event's settings, which every view of its standings and every table uses.
import { address, ask } from "../site/api.js";
import { clockIn, instantIn, zoneOf } from "./clock.js";
import { box, el, fill, hint } from "../common/dom.js";
import { numberField, partFor, switchParts } from "./entering.js";
import { askingForm, choice, field, fillForm, menuField, submitButton, valuesOf } from "../site/forms.js";
import { notice } from "../common/icons.js";
import { previewForm, sheetSource } from "./sheets.js";
import { phrase, say, terms } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

/** @type {Record<string, string>} */
export const RANK_KEY_TITLES = {
  points: phrase("Points"),
  won: phrase("Won"),
  head_to_head: phrase("Head to head"),
  hands_won: phrase("Hands won"),
  self_draws: phrase("Self-draws"),
  best_doubles: phrase("Best doubles"),
  lost: phrase("Fewer games lost"),
  dealt_in: phrase("Fewer hands dealt in"),
  timeouts: phrase("Fewer timeouts"),
};

/** @type {Record<string, string>} */
const ACCEPT_TITLES = {
  aborted: phrase("Count games with an aborted hand"),
  wrong_length: phrase("Count games of another length than agreed"),
  resigned: phrase("Count resigned games"),
};

const RANK_MENUS = 4;

/** @param {string} code */
export const acceptTitle = (code) =>
  ACCEPT_TITLES[code] ? say(ACCEPT_TITLES[code]) : say("Count games that break this rule: %s", terms.findings[code]);

/** @param {string[]} codes besides the usual ones */
export const acceptChoices = (codes = []) =>
  box(
    "actions",
    [...new Set([...Object.keys(ACCEPT_TITLES), ...codes])].map((code) =>
      choice("checkbox", acceptTitle(code), "accept", code),
    ),
    choice("checkbox", say("Hold games that the players did not sign"), "signed_by", "all"),
  );

/** @param {string | undefined} text */
export const listedIn = (text) => text?.match(/[^\s,]+/g) ?? undefined;

/** @param {number} place */
function rankMenu(place) {
  /** @type {[string, string][]} */
  const keys = Object.entries(RANK_KEY_TITLES).map(([key, title]) => [key, say(title)]);
  return menuField(place ? say("then by") : say("Rank by"), `rank${place}`, [["", "—"], ...keys]);
}

const houseRuleFields = () =>
  box(
    "fields",
    Object.entries(terms.rules).map(([name, { title, is_pattern: isPattern, least, most }]) =>
      most === 1 && !isPattern
        ? menuField(title, `rule_${name}`, [
            ["0", say("No")],
            ["1", say("Yes")],
          ])
        : numberField(title, `rule_${name}`, { min: least, max: most, required: true }),
    ),
  );

/** @type {(desk: Desk) => Record<string, string>} */
function settingsValues({ settings, table }) {
  const { from, to, rank_by: keys = [], host = [], accept = [], signed_by: signers = "" } = settings;
  const [zone, rules] = [zoneOf(settings), settings.rules ?? table.rules ?? {}];
  return {
    timezone: zone,
    from: from ? clockIn(zone, from) : "",
    to: to ? clockIn(zone, to) : "",
    host: host.join(" "),
    accept: accept.join(),
    signed_by: signers,
    rules: settings.rules ? "fixed" : "commonest",
    ...Object.fromEntries(keys.map((/** @type {string} */ key, /** @type {number} */ i) => [`rank${i}`, key])),
    ...Object.fromEntries(
      Object.entries(terms.rules).map(([name, { standard }]) => [`rule_${name}`, Number(rules[name] ?? standard)]),
    ),
  };
}

/** @type {(values: Record<string, string>) => Record<string, any>} Null unsets. */
function settingsOf(values) {
  /** @param {string} prefix */
  const named = (prefix) => Object.entries(values).filter(([name, value]) => name.startsWith(prefix) && value);
  const keys = named("rank").map(([, key]) => key);
  const rules = named("rule_").map(([name, value]) => `${name.slice("rule_".length)}=${value}`);
  return {
    timezone: values.timezone,
    from: values.from ? instantIn(values.timezone, values.from) : null,
    to: values.to ? instantIn(values.timezone, values.to) : null,
    host: listedIn(values.host) ?? null,
    accept: listedIn(values.accept) ?? null,
    signed_by: values.signed_by ?? null,
    rank_by: keys.length > 0 ? [...new Set(keys)] : null,
    rules: values.rules === "fixed" ? rules.join() : null,
  };
}

/** @param {Record<string, any>} settings */
const zoneField = (settings) =>
  field(say("Time zone"), "timezone", { required: true, value: zoneOf(settings), placeholder: "Asia/Shanghai" });

/** @type {(desk: Desk, changes: object) => Promise<void>} */
async function saveSettings(desk, changes) {
  await ask("v1/settings", { access: "admin", body: { event: desk.event, ...changes } });
  await desk.refresh();
}

/** @param {Desk} desk */
export function settingsForm(desk) {
  const menus = Math.max(RANK_MENUS, desk.settings.rank_by?.length ?? 0);
  const { form, element } = askingForm(
    [
      box(
        "fields wide",
        zoneField(desk.settings),
        field(say("From"), "from", { type: "datetime-local" }),
        field(say("To"), "to", { type: "datetime-local" }),
        field(say("Host keys, if there are several"), "host"),
      ),
      box(
        "fields",
        Array.from({ length: menus }, (_, place) => rankMenu(place)),
      ),
      acceptChoices(desk.settings.accept),
      box(
        "actions",
        choice("radio", say("The house rules are those of most games"), "rules", "commonest"),
        choice("radio", say("Fix the house rules"), "rules", "fixed"),
      ),
      partFor("fixed", houseRuleFields()),
      box("actions", submitButton(say("Save the settings"))),
    ],
    async (values) => {
      // Only what was changed here is sent, so what another has set meanwhile stays.
      const wanted = settingsOf(values);
      const changes = Object.entries(wanted).filter(([name, value]) => String(value) !== String(saved[name]));
      await saveSettings(desk, Object.fromEntries(changes));
      saved = wanted;
      return notice("good", say("The settings are saved."));
    },
  );
  fillForm(form, new URLSearchParams(settingsValues(desk)));
  switchParts(form, "rules");
  let saved = /** @type {Record<string, any>} */ ({ ...settingsOf(valuesOf(form)), timezone: desk.settings.timezone });
  return element;
}

/** @param {{account: string}[]} roster */
const rosterLines = (roster) => [
  el("p", {}, say("Entrants: %s", roster.length)),
  el("p", { class: "hint roster" }, roster.map(({ account }) => account).join(" · ")),
];

/** @param {Desk} desk */
export function rosterForm(desk) {
  const source = sheetSource(say("account, key"));
  const inForce = box("stack");
  const showInForce = () => {
    const { roster } = desk.settings;
    fill(inForce, roster && rosterLines(roster));
    inForce.hidden = removing.form.hidden = !roster;
  };
  /** @type {(label: string, roster: {account: string}[] | null) => ReturnType<typeof askingForm>} */
  const saving = (label, roster) =>
    askingForm([box("actions", submitButton(label))], async () => {
      await saveSettings(desk, { roster });
      showInForce();
      return notice("good", say("The settings are saved."));
    });
  const removing = saving(say("Remove the roster"), null);
  const content = [hint(say("Games of anyone who is not on the roster are held.")), source.element];
  const element = previewForm(content, async () => {
    const sheet = await source.read("roster");
    return sheet && [...rosterLines(sheet.roster), saving(say("Use this roster"), sheet.roster).element];
  });
  showInForce();
  return [element, inForce, removing.element];
}

/** @param {string[]} events those that there are */
export function newEventForm(events) {
  const content = [
    box("fields wide", field(say("The event's name"), "name", { required: true }), zoneField({})),
    hint(say("Uploaded games belong to the event if they name it in just this way.")),
    box("actions", submitButton(say("Create the event"))),
  ];
  return askingForm(content, async ({ name, timezone }) => {
    if (events.includes(name)) return notice("bad", say("There is an event of that name already."));
    await ask("v1/settings", { access: "admin", body: { event: name, timezone } });
    location.assign(address("", { page: "standings", event: name }));
    return null;
  }).element;
}
