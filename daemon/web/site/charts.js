// The audit's charts. Each drawing stretches to its card, and its labels are ordinary text, so they read on a phone.
import { box, el, svg } from "../common/dom.js";
import { say, signed } from "../common/words.js";

/** @typedef {{observed: number, expected: number, low: number, high: number, range: string}} LuckCount */

const DAY_MILLISECONDS = 86_400_000;
const FEWEST_DAYS_DRAWN = 14;

// In hundredths of the chart, so that one finding in a year of days can still be seen.
const LEAST_BAR = { width: 0.6, height: 3 };

/** @param {string} day such as 2027-03-02 */
const dayNumber = (day) => Date.parse(day) / DAY_MILLISECONDS;

/** @param {string | number} day a date, or its number */
export function dayText(day) {
  const date = new Date(typeof day === "number" ? day * DAY_MILLISECONDS : day);
  const style = /** @type {const} */ ({ timeZone: "UTC", weekday: "short", month: "short", day: "numeric" });
  return date.toLocaleDateString(document.documentElement.lang, { ...style, year: "numeric" });
}

/** @type {(label: string, ...shapes: (SVGElement | SVGElement[])[]) => SVGElement} */
const drawing = (label, ...shapes) =>
  svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label }, ...shapes);

/** @type {(left: string, right: string) => HTMLElement} */
const axisEnds = (left, right) => box("spread hint", el("span", {}, left), el("span", {}, right));

/** @param {number[]} values */
const greatest = (values) => values.reduce((most, value) => Math.max(most, value));

/**
 * The days that several charts share, with room on the left to show that nothing came before.
 * @param {string[]} days
 * @returns {[number, number]}
 */
export function daySpan(days) {
  const last = greatest(days.map(dayNumber));
  const first = -greatest(days.map((day) => -dayNumber(day)));
  return [Math.min(first - 1, last + 1 - FEWEST_DAYS_DRAWN), last];
}

/**
 * @param {{day: string, count: number}[]} days
 * @param {[number, number]} span
 */
export function dayBars(days, [first, last]) {
  const most = greatest(days.map(({ count }) => count));
  const slot = 100 / (last + 1 - first);
  const width = Math.max(slot * 0.8, LEAST_BAR.width);
  const bars = days.map(({ day, count }) => {
    const height = Math.max((100 * count) / most, LEAST_BAR.height);
    const x = Math.min((dayNumber(day) - first) * slot, 100 - width);
    return svg("rect", { x, y: 100 - height, width, height }, svg("title", {}, `${dayText(day)}: ${count}`));
  });
  const label = say("Findings each day; the tallest bar is %s", most);
  return box("plot day-bars", el("small", {}, label), drawing(label, bars), axisEnds(dayText(first), dayText(last)));
}

/**
 * A count as a mark on a line, with the ordinary range shaded around what chance gives.
 * @param {LuckCount} count
 */
export function rangeGauge({ observed, low, high }) {
  const middle = (low + high) / 2;
  const reach = Math.max(high - low, 1.15 * Math.abs(observed - middle), 1);
  /** @param {number} value */
  const place = (value) => 50 + (50 * (value - middle)) / reach;
  const label = say("%s, where the ordinary range is %s to %s", observed, low, high);
  const shapes = [
    svg("path", { class: "chance", d: "M0 50H100" }),
    svg("rect", { class: "band", x: place(low), y: 20, width: place(high) - place(low), height: 60 }),
    svg("path", { class: "course", d: `M${place(observed)} 0V100` }),
  ];
  const ends = axisEnds(say("Less luck"), say("More luck"));
  return box("plot luck-range", el("p", {}, label), drawing(label, shapes), ends);
}

/**
 * How far a running count has been from what chance gives, inside the ordinary range. All begin at 0.
 * @param {{day: string, hands: number, count: LuckCount}[]} days each with the sums up to its end
 */
export function luckCourse(days) {
  const last = days[days.length - 1];
  const reach = Math.ceil(
    greatest(days.map(({ count: c }) => Math.max(1, c.high - c.expected, Math.abs(c.observed - c.expected)))),
  );
  /** @param {"observed" | "low" | "high"} member */
  const points = (member) =>
    days.map(({ hands, count }) => {
      const y = 50 - (48 * (count[member] - count.expected)) / reach;
      return `${(100 * hands) / Math.max(last.hands, 1)},${y}`;
    });
  const label = say("Ahead of or behind chance, from %s to %s", signed(-reach), signed(reach));
  const shapes = [
    svg("polygon", { class: "band", points: ["0,50", ...points("high"), ...points("low").reverse()].join(" ") }),
    svg("path", { class: "chance", d: "M0 50H100" }),
    svg("polyline", { class: "course", points: ["0,50", ...points("observed")].join(" ") }),
  ];
  return box("plot", el("small", {}, label), drawing(label, shapes), axisEnds(dayText(days[0].day), dayText(last.day)));
}
