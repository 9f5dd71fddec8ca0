// Games that end early, and the winning hand that is shown: JavaScript seats at a real host.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Table, startHost, stopAll, withTable } from "./live.mjs";

after(stopAll);

const vote = async (host, table, seat) => table.exchange(host, table.from(seat, await table.seats[seat].dissolve()));

test("two votes dissolve a game, and an offer that has lapsed does not count", () =>
  withTable({ hands: 4 }, async (host, table) => {
    const awaited = await table.playUntil(host, "discard");
    await vote(host, table, 1 - awaited);
    assert.equal(table.seats[awaited].view.dissolve_offered_by, 1 - awaited);
    await table.exchange(host, await table.move("discard"));
    await vote(host, table, awaited);
    assert.equal(table.seats[0].record, undefined);
    await vote(host, table, 1 - awaited);
    const { status, ending, points, hands } = await table.finish(host);
    assert.deepEqual([status, ending, points, hands[0].outcome], ["verified", "dissolved", [0, 0], "dissolve"]);
  }));

test("an offer that the host held back is of no use later", () =>
  withTable({}, async (host, table) => {
    await table.playUntil(host, "discard");
    const held = await table.seats[0].dissolve();
    await table.exchange(host, await table.move("discard"));
    await table.exchange(host, table.from(0, { ...held, at: table.seats[0].log.length }));
    assert.equal(table.seats[0].refused.code, "bad_signature");
  }));

test("a seat that resigns pays a win that its opponent could claim", () =>
  withTable({ hands: 256, rules: { dealer_doubles: 1 } }, async (host, table) => {
    const winner = await table.playUntil(host, "win");
    await table.exchange(host, table.from(1 - winner, await table.seats[1 - winner].resign()));
    const verdict = await table.finish(host);
    assert.deepEqual([verdict.ending, verdict.resigned_by], ["resigned", 1 - winner]);
    assert.equal(verdict.points[winner], table.seats[1 - winner].reveal.sum.at(-1).points);
  }));

test("the loser is shown the winning hand during the pause, and refuses a false one", async () => {
  const [host, table] = [await startHost(), await Table.create("t", { hands: 256, pause_ms: 600_000 })];
  const endPause = () => table.exchange(host, { type: "timeout", table: "t", at: table.seats[0].log.length });
  await table.exchange(host, table.opening);
  while (!table.seats.some(({ legal }) => legal[0]?.act === "win"))
    await (table.seats[0].view.state === "paused" ? endPause() : table.exchange(host, await table.move()));
  const move = await table.move("win");
  const loser = table.seats[1 - move.seat];
  const lines = await host.ask(move);
  const { message } = lines.find(({ seat }) => seat === loser.number);
  const other = (tile) => (tile === "1m" ? "2m" : "1m");
  for (const spoil of [
    ({ reading: { groups: [first] } }) => (first.tiles[0] = first.faces[0] = other(first.tiles[0])),
    ({ opened: [deal] }) => (deal.tiles[0] = other(deal.tiles[0])),
    (reveal) => (reveal.tile = other(reveal.tile)),
    (reveal) => (reveal.winner = loser.number),
    (reveal) => reveal.sum.at(-1).points++,
    (reveal) => reveal.opened.pop(),
    (reveal) => delete reveal.reading,
  ]) {
    const spoilt = structuredClone(message);
    spoil(spoilt.reveal);
    await assert.rejects(loser.receive(spoilt), { code: "wrong_reveal" });
    assert.equal(loser.reveal, undefined);
  }
  await table.deliver(lines);
  assert.deepEqual([loser.view.state, loser.legal, loser.reveal], ["paused", [], message.reveal]);
  await endPause();
  assert.deepEqual([loser.view.state, loser.view.hand], ["playing", loser.reveal.hand + 1]);
  await host.stop();
});

test("a seat refuses an ending that the host lists among its moves", () =>
  withTable({}, async (host, table) => {
    const [seat] = table.seats;
    const message = { from: seat.log.length, entries: [], legal: [{ act: "resign", seat: 0 }] };
    await assert.rejects(seat.receive(message), { code: "malformed" });
  }));
