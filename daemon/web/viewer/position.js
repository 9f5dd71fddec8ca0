// Where the reader is in a replay: the step, the seat, and whether it is playing. The URL follows it.

/** @import { Game } from "./game.js" */
/** @import { Seat } from "../common/types.js" */

const PLAY_MILLISECONDS = 650;

// Browsers limit how often a page may rewrite its address, and a held key would pass that limit.
const ADDRESS_MILLISECONDS = 250;

export class Position extends EventTarget {
  /** @param {Game} game */
  constructor(game) {
    super();
    this.game = game;
    this.step = 0;
    /** @type {Seat} */
    this.seat = 0;
    this.hidesOpponent = false;
    this.isPlaying = false;
    this.playTimer = 0;
    this.addressTimer = 0;
    this.readAddress();
  }

  get hand() {
    return this.game.handAt(this.step);
  }

  /** By default a replay opens at the first finding or deal (of `hand`, if given), for whoever was paid too little. */
  readAddress() {
    const given = new URLSearchParams(location.hash.slice(1));
    const step = Number.parseInt(given.get("step") ?? "", 10);
    const isSecondShort = this.game.shortfall(1) > 0;
    this.seat = (given.has("seat") ? given.get("seat") === "1" : isSecondShort) ? 1 : 0;
    const hand = Number(given.get("hand"));
    const namesHand = Number.isInteger(hand) && hand >= 1 && hand <= this.game.starts.length;
    const faults = this.game.faults.filter((fault) => !namesHand || this.game.handAt(fault) === hand);
    this.step = this.within(Number.isNaN(step) ? (faults[0] ?? this.game.opening(namesHand ? hand : 1)) : step);
  }

  get fragment() {
    return `#step=${this.step}&seat=${this.seat}`;
  }

  /** @param {number} step */
  within(step) {
    return Math.max(0, Math.min(step, this.game.steps.length - 1));
  }

  /** @param {Partial<Pick<Position, "step" | "seat" | "hidesOpponent" | "isPlaying">>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.stop();
    if (this.isPlaying) this.playTimer = window.setTimeout(() => this.playOn(), PLAY_MILLISECONDS);
    const keepAddress = () => history.replaceState(history.state, "", this.fragment);
    this.addressTimer = window.setTimeout(keepAddress, ADDRESS_MILLISECONDS);
    this.dispatchEvent(new Event("change"));
  }

  stop() {
    clearTimeout(this.playTimer);
    clearTimeout(this.addressTimer);
  }

  /** @param {number} step */
  goTo(step) {
    this.change({ step: this.within(step), isPlaying: false });
  }

  /** @param {number} hand */
  goToHand(hand) {
    if (hand > this.game.starts.length) this.goTo(Infinity);
    else this.goTo(hand < 1 ? 0 : this.game.opening(hand));
  }

  goToNextFinding() {
    const { faults } = this.game;
    this.goTo(faults.find((step) => step > this.step) ?? faults[0] ?? this.step);
  }

  /** Play stops at a finding, and at the end. */
  playOn() {
    const step = this.within(this.step + 1);
    this.change({ step, isPlaying: step < this.game.steps.length - 1 && !this.game.findings.has(step) });
  }

  togglePlay() {
    if (this.isPlaying) this.change({ isPlaying: false });
    else this.playOn();
  }

  swapSeats() {
    this.change({ seat: this.seat ? 0 : 1 });
  }
}
