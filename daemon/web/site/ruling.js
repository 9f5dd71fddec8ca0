// A referee's ruling on one game.
import { ask } from "./api.js";
import { box, hint } from "../common/dom.js";
import { askingForm, choice, field, submitButton } from "./forms.js";
import { notice } from "../common/icons.js";
import { playerName, say } from "../common/words.js";

/**
 * @param {string} digest
 * @param {import("../common/types.js").Party[]} players
 * @param {() => unknown} onRuled
 */
export function rulingForm(digest, players, onRuled) {
  const numbers = box(
    "fields",
    players.map((_, seat) =>
      field(say("Points of %s", playerName(players, seat)), `points${seat}`, { type: "number" }),
    ),
  );
  const points = box("", numbers, choice("checkbox", say("A forfeit: the points need not cancel"), "forfeit", "true"));
  const { form, element } = askingForm(
    [
      box(
        "actions",
        choice("radio", say("Count the points due"), "decision", "accept", true),
        choice("radio", say("Count other points"), "decision", "points"),
        choice("radio", say("Do not count the game"), "decision", "exclude"),
      ),
      points,
      box(
        "fields reasoned",
        field(say("Referee"), "referee", { required: true }),
        field(say("Reason (players will read it)"), "reason", { required: true }),
      ),
      hint(say("A ruling stays in the ledger for ever, and anyone with the game's link can read it.")),
      box("actions", submitButton(say("Enter the ruling"))),
    ],
    async ({ decision, referee, reason, points0, points1, forfeit }) => {
      const ruled = decision === "points" ? [Number(points0), Number(points1)] : true;
      const body = { referee, reason, [decision]: ruled, forfeit: decision === "points" && Boolean(forfeit) };
      await ask(`v1/games/${digest}/rulings`, { access: "admin", body });
      await onRuled();
      return notice("good", say("The ruling is entered."));
    },
  );
  const showPoints = () => {
    points.hidden = new FormData(form).get("decision") !== "points";
    for (const input of numbers.querySelectorAll("input")) input.required = !points.hidden;
  };
  form.addEventListener("change", showPoints);
  showPoints();
  return element;
}
