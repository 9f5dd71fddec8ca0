// Were the tiles rigged? The answer, any hand's wall, and the commits and secrets.
import { box, card, el, facts, fill, hint } from "../common/dom.js";
import { badge, notice } from "../common/icons.js";
import { showButton } from "./notable.js";
import { differs, isUncompared, matchBadge, wallPairs, wallParts } from "./shuffle.js";
import { partyName, say } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Show } from "./notable.js" */
/** @import { Replay } from "../common/types.js" */

/** @type {(game: Game, secret: NonNullable<Replay["secrets"]>[number]) => HTMLElement} */
const secretBox = (game, { party, commit, secret, matches }) =>
  box(
    "secret",
    box(
      "spread",
      el("b", {}, partyName(game.header, party)),
      secret ? matchBadge(Boolean(matches)) : badge("unsure", say("Not revealed")),
    ),
    facts([
      [say("Commit, given before the game"), el("code", {}, commit)],
      [say("Secret, revealed later"), secret && el("code", {}, secret)],
    ]),
  );

/**
 * The steps with a wrong tile, and those whose tiles were not compared. A fifth copy is wrong even with no wall.
 * @param {Game} game
 */
function doubtfulSteps(game) {
  /** @param {number} index */
  const isFound = (index) => game.findingsAt(index).some(({ code }) => code === "wrong_tile" || code === "wrong_wild");
  return {
    wrong: game.stepsWhere((step, index) => isFound(index) || wallPairs(step).some(differs)),
    uncompared: game.stepsWhere(isUncompared),
  };
}

/** @type {(game: Game, steps: number[]) => string} */
const handsText = (game, steps) =>
  [...new Set(steps.map((index) => game.handAt(index)))].map((hand) => say("Hand %s", hand)).join(" · ");

/**
 * Why the wall can give no answer, if it cannot.
 * @param {Game} game
 */
function missingGround({ replay, verdict }) {
  if (verdict.signed_by === "host")
    return say("A host-signed record has no secrets, so its shuffle is only the host's word.");
  if (!replay.secrets) return say("An unsigned transcript has no secrets, so its shuffle cannot be checked.");
  if (!replay.seed)
    return say("The wall cannot be checked until all three secrets are revealed and match their commits.");
  return !verdict.trusted && say("No trusted host signed this record, so its secrets and its wall prove nothing.");
}

/**
 * @param {Game} game
 * @param {ReturnType<typeof doubtfulSteps>} steps
 * @param {Show} show
 */
function fairnessNotice(game, { wrong, uncompared }, show) {
  const ground = missingGround(game);
  if (wrong.length > 0 && game.verdict.trusted) {
    const text = say("%s: the host gave a tile that the wall does not have there.", handsText(game, wrong));
    const proof = ground && hint(say("The log alone proves it: there is a fifth copy, or a deal of the wrong size."));
    return notice("bad", box("moment", el("p", {}, text), showButton(wrong[0], show)), proof);
  }
  if (ground) return notice("unsure", ground);
  const count = hint(say("Tiles compared with the wall: %s.", game.steps.flatMap(wallPairs).length));
  if (uncompared.length === 0)
    return notice("good", el("p", {}, say("Every tile dealt and drawn is the one that the wall gives.")), count);
  const text = say("%s: some tiles could not be compared. All the others match the wall.", handsText(game, uncompared));
  return notice("unsure", el("p", {}, text), count);
}

/**
 * A menu of hands over the chosen one's wall. It opens at the first hand in doubt.
 * @param {Game} game
 * @param {ReturnType<typeof doubtfulSteps>} steps
 */
function wallChooser(game, { wrong, uncompared }) {
  const walls = game.replay.walls ?? [];
  if (walls.length === 0) return false;
  const rigged = new Set(wrong.map((index) => game.handAt(index)));
  const options = walls.map((_, i) => el("option", { value: i + 1 }, say("Hand %s", i + 1), rigged.has(i + 1) && " ⚠"));
  const menu = el("select", { "aria-label": say("The wall to compare") }, options);
  const wall = box("wall");
  const draw = () => fill(wall, wallParts(game, Number(menu.value), walls[menu.selectedIndex]));
  menu.value = String(game.handAt(wrong[0] ?? uncompared[0] ?? 0));
  menu.addEventListener("change", draw);
  draw();
  return [box("actions", menu), wall];
}

/**
 * @param {Game} game
 * @param {Show} show
 */
export function fairnessCard(game, show) {
  const { secrets, seed } = game.replay;
  const steps = doubtfulSteps(game);
  const section = card(
    say("Was the shuffle fair?"),
    fairnessNotice(game, steps, show),
    wallChooser(game, steps),
    secrets && [
      hint(
        say("Before the game, the host and both players each chose a secret and gave its SHA-256 as a commit."),
        " ",
        say("The three secrets together fix every wall, so no two of them can choose the tiles."),
      ),
      box(
        "secrets",
        secrets.map((secret) => secretBox(game, secret)),
      ),
    ],
    facts([
      [say("Seed"), seed && el("code", {}, seed)],
      [say("Digest"), game.verdict.digest && el("code", {}, game.verdict.digest)],
    ]),
  );
  section.id = "fairness";
  return section;
}
