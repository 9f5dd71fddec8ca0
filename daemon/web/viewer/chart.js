// Points by hand, for the seat at the near side: what was due, and beside it what was paid if that differs.
import { box, button, card, dataTable, disclosure, el, refill } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { partyName, phrase, say, signed, terms } from "../common/words.js";

/** @import { Game } from "./game.js" */
/** @import { HandResult, Seat } from "../common/types.js" */

/** @type {Record<string, string>} */
const OUTCOMES = {
  draw: phrase("Drawn"),
  abort: phrase("Aborted"),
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
 * @param {import("./answer.js").Show} show
 */
function chartParts(game, seat, show) {
  const hands = game.verdict.hands ?? [];
  const largest = Math.max(1, ...hands.flatMap(({ points, claimed = [] }) => [...points, ...claimed]).map(Math.abs));
  const faulty = new Set(game.verdict.findings.map((finding) => finding.hand));
  /** @param {number} hand */
  const showResult = (hand) => {
    const { first, last } = game.span(hand);
    const settled = game.steps[last].move.act === "end" ? last - 1 : last;
    show(game.faults.find((step) => step >= first && step <= settled) ?? settled);
  };
  const columns = hands.map((result) => {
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

/**
 * Marks the hand that the replay is in, and brings it into sight in a long game.
 * @param {Element} chart
 * @param {number} hand
 */
function markHand(chart, hand) {
  const column = /** @type {HTMLElement} */ (chart.children[hand - 1]);
  if (column.classList.contains("shown")) return;
  chart.querySelector(".shown")?.classList.remove("shown");
  column.classList.add("shown");
  const left = column.offsetLeft - chart.scrollLeft;
  if (left < 0 || left + column.offsetWidth > chart.clientWidth) chart.scrollLeft += left - chart.clientWidth / 2;
}

/**
 * @param {import("./position.js").Position} position
 * @param {import("./answer.js").Show} show
 */
export function chartCard(position, show) {
  const content = box("disclosed");
  position.addEventListener("change", () => {
    refill(content, [position.seat], () => chartParts(position.game, position.seat, show));
    markHand(content.getElementsByClassName("chart")[0], position.hand);
  });
  return card(say("Points by hand"), content);
}
