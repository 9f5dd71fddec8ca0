// Entering results, with the questions that the daemon has about them, and the form for one result.
import { clockIn, instantIn, zoneOf } from "./clock.js";
import { box, el } from "../common/dom.js";
import {
  enter,
  inputNamed,
  numberField,
  numberIfGiven,
  partFor,
  roundField,
  signingFields,
  switchParts,
} from "./entering.js";
import { askingForm, field, fillForm, menuField, submitButton } from "../site/forms.js";
import { notice } from "../common/icons.js";
import { longList } from "../common/list.js";
import { arePointsMeant, forfeiterOf } from "./ruling.js";
import { isConfirmed } from "../site/modal.js";
import { phrase, say, signed } from "../common/words.js";

/** @import { Desk } from "./entering.js" */

/** The daemon's refusals end by naming the tool's options. On a page, a control with a label does each one's job. */
const ADVICE_ON_THE_PAGE = {
  "--encoding": phrase("Choose the file's encoding above, or save it as CSV UTF-8."),
  "--date-order": phrase("Choose the order of day and month above."),
  "--reason": phrase("Fill in the reason above."),
  "--referee": phrase("Fill in the referee above."),
};

/** @param {string} refusal */
export function inPageWords(refusal) {
  const clauses = refusal.split(/[;；]/);
  const advice = Object.entries(ADVICE_ON_THE_PAGE).find(([option]) => refusal.includes(option))?.[1];
  const facts = clauses.filter((clause) => !/--[a-z]+/.test(clause)).join(";") || refusal;
  return advice ? `${facts} — ${say(advice)}` : facts;
}

/** @type {Record<string, [string, string]>} By the member that a refusal needs: its question, and the answer. */
const RESULT_QUESTIONS = {
  replace: [phrase("This would replace another game with the same id"), phrase("Replace it")],
  distinct_accounts: [phrase("An account looks like another"), phrase("They are different players")],
};

/**
 * Puts the daemon's questions to the referee. Nothing is given if they decline.
 * @param {Record<string, any>} body
 * @returns {Promise<any[] | undefined>}
 */
export async function enterResults(body) {
  try {
    return (await enter("v1/results", body)).results;
  } catch (error) {
    /** @type {{needs: string, detail: string}[] | undefined} */
    const refused = /** @type {any} */ (error).problem?.refused;
    if (!refused || body[refused[0].needs]) throw error;
    const { needs } = refused[0];
    const details = refused.filter((one) => one.needs === needs).map(({ detail }) => inPageWords(detail));
    const [question, answer] = RESULT_QUESTIONS[needs];
    const isMeant = await isConfirmed(say(question), [longList(details, (text) => [box("", text)])], say(answer));
    return isMeant ? enterResults({ ...body, [needs]: true }) : undefined;
  }
}

/** @param {any[] | undefined} answers */
export function resultsNotice(answers) {
  if (!answers) return notice("note", say("Nothing was entered."));
  const known = answers.filter(({ stored }) => stored === "duplicate").length;
  const remarks = answers.flatMap(({ id, replaced, outruled_by: outruledBy }) => [
    ...replaced.map((/** @type {{points: number[]}} */ { points }) =>
      say("%s replaced a game with the points %s.", id, points.map(signed).join(" / ")),
    ),
    ...(outruledBy ? [say("%s does not count, since a ruling counts the signed game with its id.", id)] : []),
  ]);
  return notice(
    "good",
    el("p", {}, say("Results entered: %s. There already: %s.", answers.length - known, known)),
    remarks.length > 0 && longList(remarks, (text) => [box("", text)]),
  );
}

/** @param {number} seat */
const seatFields = (seat) =>
  box(
    "fields",
    field(say("Account %s", seat + 1), `account${seat}`, { required: true }),
    field(say("Name %s", seat + 1), `name${seat}`),
    numberField(say("Points %s", seat + 1), `points${seat}`, { required: true }),
  );

/** @type {(desk: Desk, result: any) => Record<string, string>} The form's values for a result that was entered. */
function resultValues(desk, { id, round, started, players, points, forfeit, forfeited_by: forfeiter }) {
  const seats = players.flatMap((/** @type {any} */ { account, name }, /** @type {number} */ seat) => [
    [`account${seat}`, account],
    [`name${seat}`, name],
    [`points${seat}`, points[seat]],
  ]);
  const loser = forfeit ? Number(points[1] < points[0]) : "played";
  const outcome = players.length === 1 ? "bye" : (forfeiter ?? loser);
  const clock = clockIn(zoneOf(desk.settings), started);
  return { id, round: round ?? "", started: clock, outcome, ...Object.fromEntries(seats) };
}

/** @type {(desk: Desk, values: Record<string, string>, earlier: any) => Record<string, any>} */
function resultOf(desk, values, earlier) {
  const { id, round, started, outcome, referee, reason } = values;
  const seats = outcome === "bye" ? [0] : [0, 1];
  const isForfeit = outcome !== "bye" && outcome !== "played";
  // The field has no seconds, and a correction must have its result's very time.
  const isTimeKept = earlier && started === resultValues(desk, earlier).started;
  return {
    id,
    event: desk.event,
    round: numberIfGiven(round),
    started: isTimeKept ? earlier.started : instantIn(zoneOf(desk.settings), started),
    players: seats.map((seat) => ({ account: values[`account${seat}`], name: values[`name${seat}`] })),
    points: seats.map((seat) => Number(values[`points${seat}`])),
    ...(isForfeit && { forfeit: true, forfeited_by: forfeiterOf(outcome) }),
    referee,
    reason,
  };
}

/**
 * @param {Desk} desk
 * @param {any} [earlier] the result to start from
 * @param {() => Promise<void>} onEntered
 * @param {(result: Record<string, any>) => Promise<any[] | undefined>} [send] in place of simply entering it
 */
export function resultForm(desk, earlier, onEntered = desk.refresh, send = undefined) {
  const zone = zoneOf(desk.settings);
  const { form, element } = askingForm(
    [
      box(
        "fields wide",
        field(say("Game id"), "id", { required: true }),
        roundField(),
        field(say("Started"), "started", { type: "datetime-local", required: true, value: clockIn(zone) }),
        menuField(say("Outcome"), "outcome", [
          ["played", say("Played out")],
          ["bye", say("Bye")],
          ["0", say("Player %s forfeited", 1)],
          ["1", say("Player %s forfeited", 2)],
          ["both", say("Double forfeit")],
        ]),
      ),
      seatFields(0),
      partFor("played 0 1 both", seatFields(1)),
      signingFields(),
      box("actions", submitButton(say("Enter the result"))),
    ],
    async (values) => {
      const result = resultOf(desk, values, earlier);
      if (values.outcome === "played" && result.points[0] !== -result.points[1]) {
        if (!result.points.includes(0))
          return notice("bad", say("The points do not cancel. Correct them, or choose a forfeit as the outcome."));
        if (!(await arePointsMeant(result.points))) return resultsNotice(undefined);
      }
      const answers = await (send ? send(result) : enterResults({ results: [result] }));
      if (answers) await onEntered();
      if (answers && !earlier)
        for (const name of ["id", "account0", "name0", "points0", "account1", "name1", "points1"])
          inputNamed(form, name).value = "";
      return resultsNotice(answers);
    },
  );
  if (earlier) fillForm(form, new URLSearchParams(resultValues(desk, earlier)));
  // Under another id a correction would be a second game.
  for (const name of ["id", "round"]) inputNamed(form, name).readOnly = Boolean(earlier) && !send;
  switchParts(form, "outcome");
  return element;
}
