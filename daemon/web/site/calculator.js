// What is this hand worth? The page only gathers the tiles; the daemon scores them.
import { ask } from "./api.js";
import { box, button, el, hint } from "../common/dom.js";
import { askingForm, choice, field, fillForm, sendForm, submitButton, valuesOf } from "./forms.js";
import { notice } from "../common/icons.js";
import { Picker } from "./picker.js";
import { tileRow } from "../common/tiles.js";
import { winParts } from "../viewer/win.js";
import { say, terms } from "../common/words.js";

const FLAGS = ["kong_bloom", "sea_moon", "heavenly", "earthly"];

/**
 * What must still be picked, if anything.
 * @param {Picker} picker
 */
function missingTiles({ chosen: { wild, hand, win }, heldCount, melds }) {
  if (!wild.length || !hand.length || !win.length)
    return say("Choose the wildcard, the held tiles and the winning tile.");
  if (melds.some((meld) => meld.length < 3)) return say("The last meld is not complete.");
  return (
    hand.length !== heldCount &&
    say("Besides the melds and the winning tile, %s tiles should be held, not %s.", heldCount, hand.length)
  );
}

/**
 * A browser says nothing of a bad value that is folded away, so this unfolds the rules and says it.
 * @param {HTMLDetailsElement} rules
 */
function badRule(rules) {
  const input = [...rules.querySelectorAll("input")].find(({ validity }) => !validity.valid);
  if (!input) return undefined;
  rules.open = true;
  input.focus();
  const { title, least, most } = terms.rules[input.name];
  return say("The house rule “%s” takes a whole number from %s to %s.", title, least, most);
}

/**
 * @param {{waits: string[], reason?: string, doubles: number}} answer
 * @param {string} wild
 */
function noWinNotice({ waits, reason, doubles }, wild) {
  const wouldWin = [say("Would have won"), " ", tileRow(waits, { wild })];
  return notice(
    "bad",
    el("p", { class: "strong" }, say("The hand does not win.")),
    el(
      "p",
      {},
      reason === "discarded_wildcard" && say("A discarded wildcard cannot be claimed, unless a house rule allows it."),
      reason === "too_few_doubles" && say("Its doubles are %s, and the house rules ask for more.", doubles),
      !reason && terms.findings.false_win,
    ),
    el("p", {}, waits.length > 0 ? wouldWin : say("No tile would have won.")),
  );
}

/**
 * @param {Picker} picker
 * @param {Record<string, string>} values
 */
async function scoreOf(picker, values) {
  const { wild, hand, win } = picker.notations;
  const melds = picker.melds.map((meld) => meld.join(""));
  const flags = values.flags?.split(",") ?? [];
  const dealer = values.dealer ? true : undefined;
  const given = Object.keys(terms.rules).filter((name) => values[name]);
  const rules = Object.fromEntries(given.map((name) => [name, Number(values[name])]));
  const answer = await ask("v1/score", { body: { wild, hand, win, melds, by: values.by, flags, dealer, rules } });
  if (!answer.wins) return noWinNotice(answer, wild);
  const worth = notice("good", say("The hand wins, and the loser pays %s.", answer.points));
  return box("card won", worth, winParts(answer, { wild }));
}

function circumstances() {
  const ways = Object.entries(terms.win_by).map(([by, title], i) => choice("radio", title, "by", by, i === 0));
  const flags = FLAGS.map((flag) => choice("checkbox", terms.rules[flag].title, "flags", flag));
  return [box("actions", ways), box("actions", flags, choice("checkbox", say("the dealer wins"), "dealer", "1"))];
}

function foldedRules() {
  const fields = Object.entries(terms.rules).map(([name, { title, standard, least, most }]) =>
    field(title, name, { type: "number", min: least, max: most, placeholder: standard }),
  );
  return el("details", {}, el("summary", {}, say("House rules")), box("fields", fields));
}

/**
 * The address holds the whole question, so that it outlives a change of language, and can be sent to someone.
 * @param {Record<string, string | null>} question
 */
function keepQuestion(question) {
  const lang = new URLSearchParams(location.search).get("lang");
  const given = Object.entries({ page: "calculator", lang, ...question, place: null }).filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(/** @type {string[][]} */ (given))}`);
}

/** @param {HTMLElement} main */
export function calculatorPage(main) {
  const changed = () => {
    // If the page grew shorter, it would scroll, and move the keys.
    main.style.minHeight = `${main.offsetHeight}px`;
    clearAnswer();
    keepQuestion({ ...valuesOf(form), ...picker.notations });
  };
  const clear = () => {
    form.reset();
    picker.load(new URLSearchParams());
    changed();
  };
  /** @param {Record<string, string>} values */
  const answer = async (values) => {
    const problem = badRule(rules) || missingTiles(picker);
    return problem ? notice("unsure", problem) : scoreOf(picker, values);
  };
  const showAnswer = () => requestAnimationFrame(() => outlet.scrollIntoView({ block: "nearest" }));

  const picker = new Picker(changed);
  const rules = foldedRules();
  const { form, outlet, clear: clearAnswer } = askingForm(
    [
      hint(say("Select a row, then pick its tiles. Tap a chosen tile to take it away.")),
      picker.element,
      circumstances(),
      rules,
      box("actions", submitButton(say("Score the hand")), button(say("Clear"), clear)),
    ],
    (values) => answer(values).finally(showAnswer),
  );
  form.noValidate = true;
  form.addEventListener("input", changed);
  main.append(box("card", form), outlet);

  const given = new URLSearchParams(location.search);
  fillForm(form, given);
  picker.load(given);
  rules.open = Object.keys(terms.rules).some((name) => given.has(name));
  if (!missingTiles(picker)) sendForm(form);
}
