// The top of a game's page: whether all is well, who was paid what, and what went wrong.
import { causeTitle, whyNotCounted } from "../common/counting.js";
import { box, dataTable, el, facts, hint } from "../common/dom.js";
import { SEATS } from "./game.js";
import { icon, notice, provenBy, STATUS_TONES, verdictBadges } from "../common/icons.js";
import { longList } from "../common/list.js";
import { findingText, pointsText, ruleText } from "./moves.js";
import { notable, showButton } from "./notable.js";
import { localTime, partyName, phrase, refereeName, say, signed, terms } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { Child } from "../common/dom.js" */
/** @import { Counting, Header, Ruling, Stored } from "../common/types.js" */
/** @import { Show } from "./notable.js" */

/** @type {Record<string, string>} */
const HEADLINES = {
  verified: phrase("Every move was legal, and every hand was paid correctly."),
  vouched: phrase("By the host's word, every move was legal and every hand was paid correctly."),
  consistent: phrase("No fault was found in it."),
  flagged: phrase("Something went wrong in this game."),
  incomplete: phrase("This record stops early or hides some tiles, so only a part of the game can be judged."),
  unauthentic: phrase("A signature is missing or wrong, so this record proves nothing and is not replayed."),
};

/** @type {(verdict: Game["verdict"], party: string) => boolean} Whether the party's own signature is proven. */
const isProvenOf = (verdict, party) => ["all", party].includes(provenBy(verdict));

/**
 * @param {Game} game
 * @param {number} seat
 */
function moneyTexts(game, seat) {
  const [name, missing, fine] = [partyName(game.header, seat), game.shortfall(seat), -(game.replay.fines?.[seat] ?? 0)];
  const fined = isProvenOf(game.verdict, `seat${seat}`)
    ? say("%s made an illegal move and lost %s in the void hand. The rules have no such fine.", name, fine)
    : say("The record blames %s for a void hand, and takes %s in it. The rules have no such fine.", name, fine);
  return [missing > 0 && say("%s got %s less than was due.", name, missing), fine > 0 && fined];
}

/**
 * The heading, and then the lines under it.
 * @param {Game} game
 */
function headlineTexts(game) {
  const { verdict } = game;
  const { status } = verdict;
  const heading = say(HEADLINES[status]);
  if (status === "unauthentic") return [heading];
  if (!verdict.trusted)
    return [
      say("No trusted host signed this record, so anyone could have made it."),
      status === "flagged" ? say("As written it has faults, but it is no evidence against anyone.") : heading,
    ];
  if (status === "verified")
    return [heading, say("Both players and a trusted host signed the moves, and the tiles are those of the shuffle.")];
  const shortfalls = SEATS.flatMap((seat) => moneyTexts(game, seat));
  if (verdict.signed_by !== "host") return [heading, ...shortfalls];
  return [
    status === "flagged" ? say("By the host's word, something went wrong in this game.") : heading,
    say("Only the host signed: the moves and the shuffle are its word, and prove nothing against a player."),
    ...shortfalls,
  ];
}

/** @param {Counting | undefined} counting */
const isLeftOut = (counting) => Boolean(counting && !counting.counts && counting.treatment !== "no_event");

/** @param {Counting} counting */
const leftOutTexts = ({ treatment, causes = [] }) => [
  whyNotCounted(treatment),
  causes.length > 0 && say("%s: %s", say("Reason"), causes.map(causeTitle).join(" · ")),
];

/**
 * A fault or a lack of proof is said first. Praise is not, if the game does not count.
 * @type {(game: Game, counting: Counting | undefined) => HTMLElement}
 */
function headline(game, counting) {
  const { status, trusted } = game.verdict;
  const isDoubtful = status === "flagged" ? !trusted : isLeftOut(counting);
  const tone = isDoubtful ? "unsure" : STATUS_TONES[status];
  const leftOut = counting && isLeftOut(counting) ? leftOutTexts(counting) : [];
  const isPraised = trusted && status !== "flagged";
  const [heading, ...lines] = [
    ...(isPraised ? [...leftOut, ...headlineTexts(game)] : [...headlineTexts(game), ...leftOut]),
    counting?.points && say("In the event's standings it counts as %s.", pointsText(game.header, counting.points)),
  ];
  const text = box(
    "",
    el("h2", {}, heading),
    lines.map((line) => line && el("p", {}, line)),
  );
  return box(`headline ${tone}`, icon(tone), text);
}

/** @param {Game} game */
function balance({ verdict, header, replay: { paid, difference } }) {
  const { points, hands, findings } = verdict;
  if (!points || !paid) return [];
  const rows = SEATS.map((seat) => [
    [el("b", {}, header.players[seat].name), el("small", {}, header.players[seat].account)],
    signed(paid[seat]),
    signed(points[seat]),
    difference ? el("span", { class: difference[seat] ? "differs" : "" }, signed(difference[seat])) : "?",
  ]);
  const table = dataTable("lrrr", [say("Player"), say("Paid"), say("Due"), say("Difference")], rows);
  table.classList.add("balance");
  const hasUnscored = hands?.some(({ outcome }) => outcome === "void" || outcome === "unfinished");
  const hasOtherSum = findings.some(({ code }) => code === "wrong_total");
  return [
    !verdict.trusted && hint(say("These sums are only what the unproven record says. Pay nothing on it.")),
    table,
    verdict.ending === "dissolved" && hint(say("The record ends with both players' votes to dissolve the game.")),
    verdict.resigned_by !== undefined &&
      hint(say("The record ends with the resignation of %s.", partyName(header, verdict.resigned_by))),
    hasUnscored && hint(say("A void or unfinished hand counts as 0 in what is due.")),
    hasOtherSum && hint(say("Paid is the host's total at the end of the game, which is not the sum of its hands.")),
  ];
}

/**
 * Only a party whose own signature is proven is said to be at fault.
 * @param {Game["verdict"]} verdict
 * @param {string} party
 */
export function blameText(verdict, party) {
  const name = partyName(verdict.header, party);
  if (isProvenOf(verdict, party)) return say("At fault: %s", name);
  return say("The record names %s for this entry, but nothing proves that they made it.", name);
}

/** @type {(game: Game, entry: number | undefined) => boolean} */
const isLateClaim = (game, entry = 0) => Boolean(game.steps[entry - 1]?.forestalled);

/** @type {(game: Game, show: Show) => Child[]} */
const findingList = (game, show) =>
  longList(game.verdict.findings, ({ message, code, entry, blame }) => [
    icon("bad"),
    box(
      "",
      findingText(game.header, message),
      hint(ruleText(game.header, code)),
      blame && hint(blameText(game.verdict, blame)),
      isLateClaim(game, entry) && hint(say("The hand could win until the entry just before this claim.")),
    ),
    entry !== undefined && entry < game.steps.length && showButton(entry, show),
  ]);

/** @type {(header: Header, ruling: Ruling) => string} */
function rulingText(header, ruling) {
  if (ruling.exclude) return say("The game does not count.");
  return ruling.points
    ? say("The game counts as %s.", pointsText(header, ruling.points))
    : say("The points due count.");
}

/**
 * The latest first.
 * @param {Header} header
 * @param {Stored} stored
 */
const rulingNotices = (header, { rulings, counting }) =>
  [...rulings].reverse().map((ruling, age) => {
    const name = refereeName(ruling);
    const title = age === 0 ? say("Ruling by %s", name) : say("Earlier ruling by %s, now replaced", name);
    return notice(
      "note",
      el("p", { class: "strong" }, title),
      age === 0 && !ruling.exclude && isLeftOut(counting)
        ? el("p", {}, say("This ruling has no effect on the standings now."))
        : el(age === 0 ? "p" : "del", {}, rulingText(header, ruling)),
      hint(ruling.reason, " · ", localTime(ruling.time)),
    );
  });

/** @param {Stored} stored */
function conflictNotice({ conflicts, other_conflicts: unnamed = 0 }) {
  const isServed = location.protocol !== "file:";
  const others = conflicts.map((digest) =>
    el("p", {}, el(isServed ? "a" : "span", { href: isServed && digest }, el("code", {}, digest))),
  );
  return (
    others.length + unnamed > 0 &&
    notice(
      "bad",
      el("p", { class: "strong" }, say("The host signed another game with this id, secret or play:")),
      others,
      unnamed > 0 && el("p", {}, say("Games that are not shown, such as other players': %s", unnamed)),
    )
  );
}

/**
 * @param {Game} game
 * @param {Stored | undefined} stored
 * @param {Show} show
 */
export function answerCard(game, stored, show) {
  return el(
    "section",
    { class: "card answer" },
    headline(game, stored?.counting),
    balance(game),
    stored && [conflictNotice(stored), ...rulingNotices(game.header, stored)],
    game.verdict.findings.length > 0 && findingList(game, show),
    notable(game, show),
  );
}

/** @param {[string, number]} rule its name and its value */
export function houseRuleText([name, value]) {
  const { title, is_pattern: isPattern, most } = terms.rules[name];
  if (isPattern) return say("doubles for %s: %s", title, value);
  if (most > 1) return say("%s: %s", title, value);
  return value ? title : say("%s: no", title);
}

/** @param {Game} game */
export function gameTitle({ header, verdict }) {
  const rules = Object.entries(header.rules ?? {}).map(houseRuleText);
  return box(
    "title",
    box(
      "title-line",
      el("h1", {}, say("%s against %s", partyName(header, 0), partyName(header, 1))),
      verdictBadges(verdict),
    ),
    facts([
      [say("Started"), localTime(header.started)],
      [say("Event"), header.event],
      [say("Game id"), header.id],
      [say("Host"), header.host.name],
      [say("Note"), header.note],
      [say("House rules"), rules.join(" · ")],
    ]),
  );
}
