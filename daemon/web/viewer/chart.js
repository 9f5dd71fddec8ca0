// Points by hand, for the seat at the near side: what was due, and beside it what was paid if that differs.
import { box, button, card, dataTable, disclosure, el, refill } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { partyName, phrase, say, signed, terms } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { HandResult, Seat } from "../common/types.js" */

// The columns wrap, so that none is out of sight. A longer game is drawn in parts, with a menu of them.
const HANDS_AT_ONCE = 16;

/** @type {Record<string, string>} */
const OUTCOMES = {
  draw: phrase("Drawn"),
  abort: phrase("Aborted"),
  dissolve: phrase("Dissolved"),
  resign: phrase("Resigned"),
  void: phrase("Void"),
  unfinished: phrase("Unfinished"),
};

/** @type {(game: Game, hand: HandResult) => string} */
const outcomeText = (game, { outcome, winner = 0, by = "" }) =>
  outcome === "win"
    ? `${say("%s wins", partyName(game.header, winner))} · ${terms.win_by[by]}`
    : say(OUTCOMES[outcome]);

/** @type {(kind: string, points: number, largest: number) => HTMLElement} */
function bar(kind, points, largest) {
  const element = box(`bar ${kind} ${points < 0 ? "down" : "up"}`, el("span", {}, signed(points)));
  element.style.setProperty("--share", String(Math.abs(points) / largest));
  return element;
}

/**
 * @param {Game} game
 * @param {Seat} seat
 * @param {number} first the first hand that is drawn
 * @param {import("./notable.js").Show} show
 */
function chartParts(game, seat, first, show) {
  const hands = game.verdict.hands ?? [];
  const largest = Math.max(1, ...hands.flatMap(({ points, claimed = [] }) => [...points, ...claimed]).map(Math.abs));
  const faulty = new Set(game.verdict.findings.map((finding) => finding.hand));
  /** @param {number} hand */
  const showResult = (hand) => {
    const { first, last } = game.span(hand);
    const settled = game.steps[last].move.act === "end" ? last - 1 : last;
    show(game.faults.find((step) => step >= first && step <= settled) ?? settled);
  };
  const columns = hands.slice(first - 1, first - 1 + HANDS_AT_ONCE).map((result) => {
    const { hand, points, claimed = points } = result;
    const bars = [
      bar("due", points[seat], largest),
      claimed[seat] !== points[seat] && bar("paid", claimed[seat], largest),
    ];
    const content = [box("bars", bars), box("axis", faulty.has(hand) && icon("bad"), hand)];
    return button(content, () => showResult(hand), { tabindex: -1, title: outcomeText(game, result) });
  });
  const rows = () =>
    hands.map((result) => [
      button([faulty.has(result.hand) && icon("bad"), say("Hand %s", result.hand)], () => showResult(result.hand)),
      outcomeText(game, result),
      result.claimed ? signed(result.claimed[seat]) : "—",
      signed(result.points[seat]),
    ]);
  return [
    box(
      "hint swatches",
      el("b", {}, say("Points of %s", partyName(game.header, seat))),
      el("span", {}, el("span", { class: "swatch due" }), say("Due")),
      el("span", {}, el("span", { class: "swatch paid" }), say("Paid, where it differs")),
    ),
    el("div", { class: "chart", "aria-hidden": "true", tabindex: -1 }, columns),
    disclosure(say("As a table"), () =>
      dataTable("llrr", [say("Hand"), say("Result"), say("Paid"), say("Due")], rows()),
    ),
  ];
}

/** @param {number} hand */
const firstOfPart = (hand) => hand - ((hand - 1) % HANDS_AT_ONCE);

/** @param {Game} game */
function partMenu({ starts, verdict }) {
  const faulty = new Set(verdict.findings.map(({ hand }) => hand && firstOfPart(hand)));
  const firsts = starts.map((_, i) => i + 1).filter((hand) => hand === firstOfPart(hand));
  const options = firsts.map((first) => {
    const title = say("Hands %s to %s of %s", first, Math.min(first + HANDS_AT_ONCE - 1, starts.length), starts.length);
    return el("option", { value: first }, title, faulty.has(first) && " ⚠");
  });
  return el("select", { "aria-label": say("Points by hand"), hidden: firsts.length === 1 }, options);
}

/**
 * @param {import("./position.js").Position} position
 * @param {import("./notable.js").Show} show
 */
export function chartCard(position, show) {
  const content = box("disclosed");
  const menu = partMenu(position.game);
  const draw = () => {
    const first = Number(menu.value);
    refill(content, [position.seat, first], () => chartParts(position.game, position.seat, first, show));
    const columns = content.querySelectorAll(".chart button");
    columns.forEach((column, i) => column.classList.toggle("shown", first + i === position.hand));
  };
  menu.addEventListener("change", draw);
  position.addEventListener("change", () => {
    menu.value = String(firstOfPart(position.hand));
    draw();
  });
  return card(say("Points by hand"), menu, content);
}
