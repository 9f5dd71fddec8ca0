// The table: both hands, melds and discards, the wildcard and the wall's count.
import { box, el, patch, refill } from "../common/dom.js";
import { otherSeat, seatOf } from "./game.js";
import { icon } from "../common/icons.js";
import { meldRow, tile, tileBack, tileList } from "../common/tiles.js";
import { partyName, phrase, say, signed } from "../common/words.js";

/** @import { Header, Seat, Step, Table } from "../common/types.js" */

/** @type {Record<string, string>} */
const CALLS = { chow: phrase("Chow"), pong: phrase("Pong"), kong: phrase("Kong"), win: phrase("Win") };

const LAID_OPEN = ["over", "between_hands", "ended"];

/** A hand of this many draws no other tile, and on a phone has no room to keep a place for one. */
const MOST_HELD = 14;

/** @type {typeof refill} */
const redraw = (element, key, content) => refill(element, key, content, patch);

/**
 * @typedef {object} Scene
 * @property {Table} table
 * @property {Step} step
 * @property {boolean} isFault
 * @property {number} room for discards; it is kept from the start, so that the buttons under the table stay put
 * @property {Seat} seat at the near side
 * @property {boolean} hidesOpponent
 */

class Side {
  /** @param {string} place */
  constructor(place) {
    this.plate = box("plate");
    this.hand = box("hand");
    this.river = box("river");
    this.element = box(`side ${place}`, this.plate, this.hand, this.river);
  }

  /**
   * @param {Header} header
   * @param {Scene} scene
   * @param {Seat} seat
   */
  draw(header, { table, step, isFault, room, ...view }, seat) {
    const { held, melds, discards, apart } = seatOf(table, seat);
    const marks = { wild: table.wild, white: table.white };
    const isActing = step.move.seat === seat;
    const call = isActing && !step.unjudged && CALLS[step.move.act];
    const [due, paid] = [table.points[seat], table.paid[seat]];
    const isDealer = table.dealer === seat;
    redraw(this.plate, [seat, isDealer, due, paid, isActing, call, isActing && isFault], () => [
      el("span", { class: isActing ? "name acting" : "name" }, partyName(header, seat)),
      isDealer && el("span", { class: "dealer" }, say("Dealer")),
      call && el("span", { class: "call" }, isFault && icon("bad"), say(call)),
      box(
        paid === due ? "score" : "score unequal",
        box("", say("Paid"), " ", el("b", {}, signed(paid))),
        box("", say("Due"), " ", el("b", {}, signed(due))),
      ),
    ]);

    const isHidden = view.hidesOpponent && seat !== view.seat && !LAID_OPEN.includes(table.phase);
    /** @param {string} kind */
    const standing = (kind) => (isHidden ? tileBack() : tile(kind, marks));
    redraw(this.hand, [held, melds, apart, marks, isHidden], () => [
      ...melds.map((meld) => meldRow(meld, marks, isHidden)),
      box("tiles held", tileList(held).map(standing)),
      tileList(held).length < MOST_HELD && box("tiles apart", apart && standing(apart)),
    ]);

    redraw(this.river, [discards, marks, room], () => {
      const kinds = tileList(discards);
      return Array.from({ length: room }, (_, i) => (kinds[i] ? tile(kinds[i], marks) : box("tile")));
    });
    this.river.classList.toggle("offers", table.phase === "discard" && table.turn === seat);
  }
}

export class Board {
  /** @param {Header} header */
  constructor(header) {
    this.header = header;
    this.far = new Side("far");
    this.near = new Side("near");
    this.centre = box("centre");
    this.element = box("board", this.far.element, this.centre, this.near.element);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { hand, wild, left } = scene.table;
    this.far.draw(this.header, scene, otherSeat(scene.seat));
    this.near.draw(this.header, scene, scene.seat);
    redraw(this.centre, [hand, wild, left], () =>
      wild
        ? [
            box("gauge", el("b", {}, say("Hand %s", hand))),
            box("gauge", say("Wildcard"), tile(wild, { wild })),
            box("gauge", say("Wall"), el("b", { class: "left" }, left)),
          ]
        : box("gauge", say("Before the first hand")),
    );
  }
}
