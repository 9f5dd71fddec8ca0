// A referee's word on the event: a penalty, a bonus, a disqualification, a round's times, or withdrawing an entry.
import { instantIn, timeIn, zoneOf } from "./clock.js";
import { box, hint } from "../common/dom.js";
import { enter, numberField, numberIfGiven, partFor, roundField, signingFields, switchParts } from "./entering.js";
import { askingForm, field, menuField, submitButton } from "../site/forms.js";
import { notice } from "../common/icons.js";
import { isConfirmed } from "../site/modal.js";
import { phrase, say } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

/** @type {Record<string, string>} */
const OPPONENT_EFFECTS = {
  keep: phrase("The opponents keep their results"),
  void: phrase("The games count for nobody"),
  win: phrase("The opponents win those games"),
};

/** @type {(desk: Desk, directive: Record<string, any>) => string} */
export function directiveText(desk, { kind, account, points, opponents, round, from, to, id }) {
  const zone = zoneOf(desk.settings);
  const inRound = round ? ` (${say("Round %s", round)})` : "";
  if (kind === "penalty") return say("%s: a penalty of %s", account, points) + inRound;
  if (kind === "bonus") return say("%s: a bonus of %s", account, points) + inRound;
  if (kind === "disqualification")
    return `${say("%s is disqualified", account)}${inRound} · ${say(OPPONENT_EFFECTS[opponents])}`;
  if (kind === "round") return `${say("Round %s", round)}: ${timeIn(zone, from)} – ${timeIn(zone, to)}`;
  return id ? say("The result %s is withdrawn", id) + inRound : say("An earlier decision is withdrawn");
}

/** @type {(desk: Desk, account: string) => Promise<boolean>} */
async function isAccountMeant({ table }, account) {
  if (table.standings.some((row) => row.account === account)) return true;
  const warning = notice("unsure", say("The standings have no account %s. Is it spelt rightly?", account));
  return isConfirmed(say("Account"), [warning], say("Continue"));
}

/** @param {Desk} desk */
export function directiveForm(desk) {
  /** @type {(label: string, name: string) => HTMLElement} */
  const timeField = (label, name) => field(label, name, { type: "datetime-local", required: true });
  /** @type {[string, string][]} */
  const effects = Object.entries(OPPONENT_EFFECTS).map(([name, title]) => [name, say(title)]);
  const kinds = menuField(say("Decision"), "kind", [
    ["penalty", say("Penalty")],
    ["bonus", say("Bonus")],
    ["disqualification", say("Disqualification")],
    ["round", say("A round's times")],
  ]);
  const { form, element } = askingForm(
    [
      box(
        "fields wide",
        kinds,
        partFor("penalty bonus disqualification", field(say("Account"), "account", { required: true })),
        partFor("penalty bonus", numberField(say("How many points"), "points", { min: 1, required: true })),
        partFor("disqualification", menuField(say("Effect on the opponents"), "opponents", effects)),
        roundField(),
        partFor("round", timeField(say("From"), "from")),
        partFor("round", timeField(say("To"), "to")),
      ),
      partFor("round", hint(say("Uploaded games that start in this time are of this round."))),
      signingFields(),
      box("actions", submitButton(say("Enter the decision"))),
    ],
    async ({ points, round, from, to, ...rest }) => {
      const zone = zoneOf(desk.settings);
      if (rest.account && !(await isAccountMeant(desk, rest.account)))
        return notice("note", say("Nothing was entered."));
      const { directive, stored } = await enter("v1/directives", {
        ...rest,
        event: desk.event,
        points: numberIfGiven(points),
        round: numberIfGiven(round),
        from: from && instantIn(zone, from),
        to: to && instantIn(zone, to),
      });
      await desk.refresh();
      if (stored === "duplicate") return notice("note", say("That stood already, so nothing was entered."));
      return notice("good", say("It is entered."), " ", directiveText(desk, directive));
    },
  );
  switchParts(form, "kind");
  return element;
}

/**
 * @param {Desk} desk
 * @param {{entry?: number, id?: string, round?: number}} subject a directive or a result
 * @param {() => Promise<void>} onEntered
 */
export function withdrawalForm(desk, { entry, id, round }, onEntered) {
  const content = [signingFields(), box("actions", submitButton(say("Enter the withdrawal")))];
  return askingForm(content, async (values) => {
    const subject = entry === undefined ? { id, round } : { entry };
    await enter("v1/directives", { event: desk.event, kind: "withdrawal", ...subject, ...values });
    await onEntered();
    return notice("good", say("It is entered."));
  }).element;
}
