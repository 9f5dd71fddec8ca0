// Were the tiles rigged? The commits and secrets, the dice, and the wall that they give, beside what was dealt.
import { box, card, disclosure, el, facts, hint, refill, svg } from "../common/dom.js";
import { badge, notice } from "../common/icons.js";
import { inKindOrder, tileList, tileRow } from "../common/tiles.js";
import { partyName, say } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Marks, Replay, Step } from "../common/types.js" */

// Each face's pips, as places in a square of nine.
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {number} face */
function die(face) {
  const pips = [...PIPS[face - 1]]
    .map(Number)
    .map((place) =>
      svg("circle", { cx: 6 + 6 * (place % 3), cy: 6 + 6 * Math.floor(place / 3), r: face === 1 ? 4 : 2.3 }),
    );
  return svg("svg", { class: `die face-${face}`, viewBox: "0 0 24 24", role: "img", "aria-label": face }, pips);
}

/** @type {(matches: boolean) => HTMLElement} */
const matchBadge = (matches) => (matches ? badge("good", say("Matches")) : badge("bad", say("Differs")));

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
 * What the wall gives for some steps, over what the log says.
 * @param {string} title
 * @param {Step[]} steps
 * @param {Marks} marks
 */
function comparison(title, steps, marks) {
  const given = steps.flatMap((step) => inKindOrder(tileList(step.from_wall ?? "")));
  const logged = steps.flatMap(({ move }) => inKindOrder(move.tiles ?? [move.tile ?? ""]));
  const pairs = Array.from({ length: Math.max(given.length, logged.length) }, (_, i) => {
    const rows = [given, logged].map((kinds) => tileRow(kinds.slice(i, i + 1), marks));
    return given[i] === logged[i] ? box("pair", rows) : box("pair unequal", rows, "≠");
  });
  const heading = box("spread", el("b", {}, title), matchBadge(given.join() === logged.join()));
  return pairs.length > 0 && box("comparison", heading, box("pairs", pairs));
}

/**
 * @param {Game} game
 * @param {number} hand
 * @param {NonNullable<Replay["walls"]>[number]} wall
 */
function wallParts(game, hand, { dice, indicator, tiles }) {
  const { first, last } = game.span(hand);
  const marks = { wild: indicator };
  /** @param {string} act */
  const stepsOf = (act) => game.steps.slice(first, last + 1).filter((step) => step.from_wall && step.move.act === act);
  return [
    box("spread", el("h3", {}, say("The wall of hand %s", hand)), box("dice", say("Dice"), dice.map(die))),
    hint(say("In each pair, the upper tile is what the wall gives and the lower one is what the log says.")),
    box(
      "comparisons",
      comparison(say("Wildcard"), stepsOf("start"), marks),
      stepsOf("deal").map((step) =>
        comparison(say("Dealt to %s", partyName(game.header, step.move.seat ?? 0)), [step], marks),
      ),
      comparison(say("Draws, in order"), stepsOf("draw"), marks),
    ),
    disclosure(say("The whole wall"), () => [
      hint(say("Deals and draws come from the front, and a kong's replacement from the back.")),
      tileRow(tiles, marks),
    ]),
  ];
}

/** @param {Game} game */
function fairnessNotice({ replay, verdict }) {
  if (verdict.signed_by === "host")
    return notice("unsure", say("A host-signed record has no secrets, so its shuffle is only the host's word."));
  if (!replay.secrets)
    return notice("unsure", say("An unsigned transcript has no secrets, so its shuffle cannot be checked."));
  if (!replay.seed)
    return notice(
      "unsure",
      say("The wall cannot be checked until all three secrets are revealed and match their commits."),
    );
  if (!verdict.trusted)
    return notice("unsure", say("No trusted host signed this record, so its secrets and its wall prove nothing."));
  if (verdict.findings.some(({ code }) => code === "wrong_tile" || code === "wrong_wild"))
    return notice("bad", say("The host gave a tile that the wall does not. The findings above say where."));
  if (replay.steps.some((step) => step.unjudged))
    return notice(
      "unsure",
      say("Every tile that was judged is the one that the wall gives, but some entries were not judged."),
    );
  return notice("good", say("Every tile dealt and drawn is the one that the wall gives."));
}

/** @param {import("./position.js").Position} position */
export function fairnessCard(position) {
  const { game } = position;
  const { secrets, seed, walls = [] } = game.replay;
  const wall = box("wall");
  position.addEventListener("change", () =>
    refill(wall, [position.hand], () => walls.length > 0 && wallParts(game, position.hand, walls[position.hand - 1])),
  );
  return card(
    say("Was the shuffle fair?"),
    fairnessNotice(game),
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
    wall,
  );
}
