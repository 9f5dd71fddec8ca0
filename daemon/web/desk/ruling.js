// A referee's ruling on one game.
import { address, ask, unlessGone } from "../site/api.js";
import { box, el, hint } from "../common/dom.js";
import { enter, numberField, partFor, signingFields, switchParts } from "./entering.js";
import { askingForm, choice, field, menuField, submitButton } from "../site/forms.js";
import { notice } from "../common/icons.js";
import { isConfirmed } from "../site/modal.js";
import { localTime, playerName, refereeName, say, signed } from "../common/words.js";

/** @import { Party, Ruling } from "../common/types.js" */

/** @param {Ruling} ruling */
function decisionText({ exclude, points }) {
  if (exclude) return say("Do not count the game");
  return points ? `${say("Count other points")}: ${points.map(signed).join(" / ")}` : say("Count the points due");
}

/** @param {import("../common/types.js").SignOff} entry */
export const signOffLine = (entry) => hint([refereeName(entry), entry.reason, localTime(entry.time)].join(" · "));

/** @param {Ruling} ruling */
export const rulingLines = (ruling) => box("", el("p", {}, el("b", {}, decisionText(ruling))), signOffLine(ruling));

/**
 * The other halves of a game's conflicts that a ruling lets count.
 * @param {string} digest
 */
async function countedRivals(digest) {
  /** @param {string} one */
  const load = (one) => ask(`v1/games/${one}`, { access: "referee" });
  const game = await load(digest);
  const rivals = await Promise.all(game.conflicts.map(load));
  return { game, rivals: rivals.filter(({ rulings }) => rulings.length > 0 && !rulings[rulings.length - 1].exclude) };
}

/** @param {{id: string, header: import("../common/types.js").Header}} game */
const gameIdentity = ({ id, header }) => JSON.stringify([id, header.players.map(({ account }) => account).sort()]);

/** @param {string} digest */
async function mayCountBesideRivals(digest) {
  const counted = await countedRivals(digest).catch(unlessGone);
  if (!counted) {
    const doubt = say("An erased game is involved, so check for yourself that no game in conflict counts already.");
    return isConfirmed(say("Rule on this game"), [notice("unsure", doubt)], say("Continue"));
  }
  const { game, rivals } = counted;
  if (rivals.length === 0) return true;
  const countsBoth = rivals.some((rival) => gameIdentity(rival) !== gameIdentity(game));
  const warning = countsBoth
    ? say("The other half of this conflict counts already. If the two are one game, it would count twice.")
    : say("The other half of this conflict counts already. It has the same id, so this one would take its place.");
  const links = rivals.map((rival) => el("p", {}, el("a", { href: address(`games/${rival.digest}`) }, rival.id)));
  const label = countsBoth ? say("Count both") : say("Count this one instead");
  return isConfirmed(say("In conflict"), [notice("bad", warning), links], label);
}

/**
 * What one player wins the other loses, so other points are a slip unless the referee says that they are meant.
 * @param {number[]} points
 */
export async function arePointsMeant([first, second]) {
  if (first === -second) return true;
  const question = say("%s and %s do not add up to 0. Is a minus sign missing?", signed(first), signed(second));
  return isConfirmed(say("The points do not cancel"), [notice("unsure", question)], say("Enter these points"));
}

/** @param {string | undefined} value of the menu that says who forfeited */
export const forfeiterOf = (value) => (value === "both" ? value : value ? Number(value) : undefined);

/** @param {Record<string, string>} values */
function rulingOf({ decision, referee, reason, note, points0, points1, forfeited_by: forfeiter }) {
  const signing = { referee, reason, note: note || undefined };
  if (decision !== "points") return { ...signing, [decision]: true };
  const points = [Number(points0), Number(points1)];
  return { ...signing, points, forfeit: Boolean(forfeiter), forfeited_by: forfeiterOf(forfeiter) };
}

/**
 * Asks before it overrides what was entered since the page was shown. Nothing is given if the referee declines.
 * @type {(digest: string, ruling: object, shown: string | number) => Promise<any>}
 */
async function enterRuling(digest, ruling, shown) {
  try {
    return await enter(`v1/games/${digest}/rulings`, ruling, { shown: String(shown) });
  } catch (error) {
    const since = /** @type {any} */ (error).problem?.since;
    if (!since) throw error;
    const content = [rulingLines(since.entry)];
    const title = say("A referee has decided this since the page was shown");
    return (await isConfirmed(title, content, say("Override it"))) && enterRuling(digest, ruling, since.size);
  }
}

/** @param {Party[]} players */
function otherPointsFields(players) {
  const seats = [0, 1];
  return box(
    "fields",
    seats.map((seat) =>
      numberField(say("Points of %s", playerName(players, seat)), `points${seat}`, { required: true }),
    ),
    menuField(say("Forfeited by"), "forfeited_by", [
      ["", say("Nobody")],
      ["0", playerName(players, 0)],
      ["1", playerName(players, 1)],
      ["both", say("Both players")],
    ]),
  );
}

/**
 * @param {{digest: string, players: Party[]}} game
 * @param {() => string | number} shown the state, or the ledger's size, that the page shows
 * @param {(ruling: Ruling) => unknown} onRuled
 */
export function rulingForm({ digest, players }, shown, onRuled) {
  const { form, element } = askingForm(
    [
      box(
        "actions",
        choice("radio", say("Count the points due"), "decision", "accept", true),
        choice("radio", say("Count other points"), "decision", "points"),
        choice("radio", say("Do not count the game"), "decision", "exclude"),
      ),
      partFor("points", otherPointsFields(players)),
      signingFields(),
      field(say("Private note (only referees will read it)"), "note"),
      hint(say("A ruling stays in the ledger for ever, and anyone with the game's link can read it.")),
      box("actions", submitButton(say("Enter the ruling"))),
    ],
    async (values) => {
      const ruling = /** @type {Record<string, any>} */ (rulingOf(values));
      const declined = notice("note", say("Nothing was entered."));
      if (ruling.points && !ruling.forfeit && !(await arePointsMeant(ruling.points))) return declined;
      if (!ruling.exclude && !(await mayCountBesideRivals(digest))) return declined;
      const answer = await enterRuling(digest, ruling, shown());
      if (!answer) return declined;
      await onRuled(answer.ruling);
      return notice("good", say("The ruling is entered."));
    },
  );
  switchParts(form, "decision");
  return element;
}
