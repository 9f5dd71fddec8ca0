// A replay as the pages look things up in it. Nothing here knows a rule: each step says what it changed.

/** @import { Finding, Replay, Table, Win } from "../common/types.js" */

export class Game {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.verdict = replay.verdict;
    this.header = replay.verdict.header;
    this.steps = replay.steps;

    /** The step at which each hand starts. */
    this.starts = this.stepsWhere((step) => step.move.act === "start");

    /** @type {Map<number | undefined, Finding[]>} */
    this.findings = new Map();
    for (const finding of this.verdict.findings)
      this.findings.set(finding.entry, [...this.findingsAt(finding.entry), finding]);
    this.faults = this.stepsWhere((_, index) => this.findings.has(index));
  }

  /** @param {(step: import("../common/types.js").Step, index: number) => unknown} test */
  stepsWhere(test) {
    return this.steps.flatMap((step, index) => (test(step, index) ? [index] : []));
  }

  /** @param {number | undefined} index */
  findingsAt(index) {
    return this.findings.get(index) ?? [];
  }

  /**
   * The hand that a step is listed under, from 1: the joins go with the first hand, and `end` with the last.
   * @param {number} index
   */
  handAt(index) {
    return Math.max(1, this.starts.filter((start) => start <= index).length);
  }

  /** @param {number} hand */
  span(hand) {
    return { first: hand > 1 ? this.starts[hand - 1] : 0, last: (this.starts[hand] ?? this.steps.length) - 1 };
  }

  /**
   * The first step at which the hand's tiles are all on the table.
   * @param {number} hand
   */
  opening(hand) {
    const { first, last } = this.span(hand);
    let index = this.starts[hand - 1] ?? first;
    while (index < last && !this.findings.has(index) && this.steps[index + 1].move.act === "deal") index++;
    return index;
  }

  /**
   * The table after a step. It is always built from the start of the hand, so how one came there cannot matter.
   * @param {number} index
   * @returns {Table}
   */
  tableAt(index) {
    const table = /** @type {Table} */ ({});
    for (let i = this.span(this.handAt(index)).first; i <= index; i++) Object.assign(table, this.steps[i].table);
    return table;
  }

  /**
   * The most discards that lie before a seat at any time in the hand.
   * @param {number} hand
   */
  mostDiscards(hand) {
    const { first, last } = this.span(hand);
    const rivers = this.steps.slice(first, last + 1).map(({ table }) => table.discards0 ?? table.discards1 ?? "");
    return rivers.reduce((most, river) => Math.max(most, river.replace(/\D/g, "").length), 0);
  }

  /**
   * A win that is open after a step, and is not taken. The step that closes it is the one that tells of it.
   * @param {number} index
   */
  openWinAt(index) {
    const next = this.steps[index + 1];
    return next?.passed ?? next?.forestalled;
  }

  /**
   * How much less a seat got than was due. A fine for one's own illegal move is no short payment. Only the
   * moves tell the two apart, so without them nobody is said to be short in a game with a void hand.
   * @param {number} seat
   */
  shortfall(seat) {
    const { difference, fines = [0, 0] } = this.replay;
    if (this.steps.length === 0 && this.verdict.hands?.some(({ outcome }) => outcome === "void")) return 0;
    return difference ? Math.max(0, fines[seat] - difference[seat]) : 0;
  }

  /**
   * The hand's win, from the step that claims it onwards. A resignation gives an open win to the other seat.
   * @param {number} index
   * @returns {{seat: import("../common/types.js").Seat, win: Win} | undefined}
   */
  winBy(index) {
    const step = this.steps.slice(this.span(this.handAt(index)).first, index + 1).find(({ win }) => win);
    if (!step?.win) return undefined;
    const { act, seat = 0 } = step.move;
    return { seat: act === "resign" ? otherSeat(seat) : seat, win: step.win };
  }
}

/**
 * One seat's part of the table.
 * @param {Table} table
 * @param {import("../common/types.js").Seat} seat
 */
export const seatOf = (table, seat) => ({
  held: table[`held${seat}`],
  melds: table[`melds${seat}`],
  discards: table[`discards${seat}`],
  apart: table[`apart${seat}`],
});

/** @type {(seat: import("../common/types.js").Seat) => import("../common/types.js").Seat} */
export const otherSeat = (seat) => (seat ? 0 : 1);

/** @type {import("../common/types.js").Seat[]} */
export const SEATS = [0, 1];
