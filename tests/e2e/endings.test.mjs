// Games that end early, from a real host to a certified table; and the winning hand that the seats are shown.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { certify, check, eventGames, upload } from "./events.mjs";
import { jinhua, jsonLines, outputOf, temporaryFile, withDaemon } from "./harness.mjs";
import { asHostSigned, resignBeforeWin } from "./host_signed.mjs";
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

for (const form of [[], ["--host-signed"]])
  test(`a dissolved game counts, and a resigned one is held unless accepted ${form}`, () =>
    withDaemon({}, async (daemon) => {
      const records = await eventGames("cup", 12, "--endings", "1", "--rule", "dealer_doubles=1", ...form);
      const verdicts = (await upload(daemon, records)).map(({ verdict }) => verdict);
      assert.deepEqual(new Set(verdicts.map(({ ending }) => ending)), new Set(["dissolved", "resigned"]));
      assert.deepEqual(verdicts.flatMap(({ findings }) => findings), []);

      const gamesOf = async (query) => (await daemon.get(`/v1/standings?event=cup${query}`)).json.games;
      for (const { id, counts, causes, ending } of await gamesOf("")) {
        assert.equal(ending, verdicts.find((verdict) => verdict.id === id).ending);
        assert.deepEqual([counts, causes], ending === "resigned" ? [false, ["resigned"]] : [true, []]);
      }
      assert.ok((await gamesOf("&accept=resigned")).every(({ counts }) => counts));
      const { bundle } = await certify(daemon, "cup", "--accept", "resigned");
      await outputOf(check(daemon, bundle));
    }));

test("a player who resigns has lost the game, even when ahead or level", () =>
  withDaemon({}, async (daemon) => {
    const records = await eventGames("cup", 30, "--endings", "1");
    const verdicts = (await upload(daemon, records)).map(({ verdict }) => verdict);
    const leads = verdicts.filter(({ ending }) => ending === "resigned").map((game) => game.points[game.resigned_by]);
    assert.deepEqual(new Set(leads.map(Math.sign)), new Set([-1, 0, 1]));

    const resultOf = ({ resigned_by: resigner, points }, seat) =>
      resigner === undefined ? Math.sign(points[seat]) : resigner === seat ? -1 : 1;
    const results = records.flatMap(({ players }, i) =>
      players.map(({ account }, seat) => ({ account, result: resultOf(verdicts[i], seat) })),
    );
    const { standings } = (await daemon.get("/v1/standings?event=cup&accept=resigned")).json;
    assert.ok(standings.length > 0);
    for (const { account, won, tied, lost } of standings) {
      const count = (result) => results.filter((one) => one.account === account && one.result === result).length;
      assert.deepEqual([won, tied, lost], [1, 0, -1].map(count), account);
    }
  }));

test("a transcript's ending is said to be the host's word", async () => {
  const [record] = await eventGames("cup", 1, "--endings", "1", "--transcript");
  const file = temporaryFile("game.json", JSON.stringify(record));
  assert.equal(jsonLines((await jinhua(["verify", "--json", file])).stdout)[0].status, "consistent");
  assert.match((await jinhua(["explain", file])).stdout, /(dissolve the game|resigned)\. No player signed for that/);
});

test("explain names the seat to which a resignation gives the win", async () => {
  const record = asHostSigned((await eventGames("cup", 1))[0], resignBeforeWin);
  const winner = record.players[1 - record.log.find(({ act }) => act === "resign").seat].name;
  const { stdout } = await jinhua(["explain", temporaryFile("game.json", JSON.stringify(record))]);
  assert.match(stdout, new RegExp(`resigns.*\\n +\\* ${winner}.* could win at that moment`));
});
