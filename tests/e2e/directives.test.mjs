// An event's settings, rounds, byes, forfeits and directives, from the request to the offline check.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { attest, certify, check, eventGames, resigned, result, signedOff, upload } from "./events.mjs";
import { startDaemon, temporaryFile } from "./harness.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

async function table(event, query = "") {
  const { status, json, text } = await daemon.get(`/v1/standings?event=${event}&${query}`);
  assert.equal(status, 200, text);
  return json;
}

/** Each row as "rank account points won-lost-tied". */
async function rows(event, query) {
  const { standings } = await table(event, query);
  return standings.map((row) => `${row.rank} ${row.account} ${row.points} ${row.won}-${row.lost}-${row.tied}`);
}

async function direct(event, terms, expected = 201) {
  const { status, json, text } = await daemon.post("/v1/directives", { event, ...signedOff, ...terms });
  assert.equal(status, expected, text);
  return json;
}

/** Games such as "A B 8", with ids from 0. */
function play(event, ...games) {
  const split = games.map((game) => game.split(" "));
  return attest(daemon, ...split.map(([a, b, points], id) => result(event, `${id}`, [a, b], Number(points))));
}

/** Certifies, and requires that the bundle checks and covers the receipts. Gives the folder. */
async function assertChecks(event, entries = [], ...args) {
  const { bundle, folder } = await certify(daemon, event, ...args);
  const receipts = entries.flatMap(({ receipt }) => ["--receipt", temporaryFile("receipt", receipt)]);
  const { status, stdout, stderr } = await check(daemon, ...receipts, bundle);
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/takes it into account/g)?.length ?? 0, entries.length);
  return folder;
}

test("settings hold for every view and table, one by one, unless a request says otherwise", async () => {
  await play("kept", "A B 1", "A C 1", "B C 50");
  assert.equal((await daemon.post("/v1/settings", { event: "kept", rank_by: "won,points" })).status, 200);
  const { json } = await daemon.post("/v1/settings", { event: "kept", timezone: "Asia/Shanghai" });
  assert.deepEqual(json, { event: "kept", rank_by: ["won", "points"], timezone: "Asia/Shanghai" });
  assert.deepEqual(await rows("kept"), ["1 A 2 2-0-0", "2 B 49 1-1-0", "3 C -51 0-2-0"]);
  assert.equal((await rows("kept", "rank_by=points"))[0], "1 B 49 1-1-0");
  const { options } = JSON.parse(readFileSync(join(await assertChecks("kept"), "table.json")));
  assert.deepEqual(options, { ...json, utc_offset: "+08:00" });
  for (const bad of [{ timezone: "Mars/Base" }, { rank_by: "luck" }, { rank_by: "won,won" }, { round: 1 }]) {
    assert.equal((await daemon.post("/v1/settings", { event: "kept", ...bad })).status, 422);
  }
  await daemon.post("/v1/settings", { event: "kept", rank_by: null });
  assert.equal((await rows("kept"))[0], "1 B 49 1-1-0");
});

test("one stray early game is held, with its own rules beside the commonest", async () => {
  const [stray] = await eventGames("stray", 1, "--rule", "base=2");
  const others = (await eventGames("stray", 3)).slice(1);
  await upload(daemon, [stray, ...others]);
  const { rules, games } = await table("stray", "games=held");
  assert.deepEqual([rules, games.map((game) => [game.id, game.rules])], [{}, [[stray.id, { base: 2 }]]]);
  await assertChecks("stray", [], "--allow-held");
});

test("head-to-head counts only games among the rows that are still equal", async () => {
  await play("pairs", "B A 1", "A C 90", "A D 1", "B C 1", "D B 1", "C D 1");
  const order = async (keys) => (await rows("pairs", `rank_by=${keys}`)).map((row) => row.slice(0, 3)).join();
  assert.equal(await order("won"), "1 A,1 B,3 C,3 D");
  assert.equal(await order("won,head_to_head,points"), "1 B,2 A,3 C,4 D");
  await play("circle", "A B 1", "B C 1", "C A 1");
  assert.deepEqual((await table("circle", "rank_by=head_to_head")).standings.map(({ rank }) => rank), [1, 1, 1]);
});

test("a sheet with rounds, a bye and forfeits invents no player and no tie", async () => {
  const sheet = [
    "round,id,started,account1,account2,points1,points2,forfeited_by",
    "1,1,2027-03-01T10:00:00Z,A,B,8,-8,",
    "1,2,2027-03-01T10:00:00Z,C,,4,,",
    "第2轮,1,2027-03-01T12:00:00Z,A,C,0,0,A",
    "R2,2,2027-03-01T12:00:00Z,B,轮空,0,,",
    "3.0,1,2027-03-01T14:00:00Z,B,C,0,0,both",
  ];
  const path = temporaryFile("results.csv", sheet.join("\n"));
  for (let time = 0; time < 2; time++) {
    const args = ["attest", "--event", "swiss", "--referee", "李明", "--reason", "Sheet", path];
    const { status, stderr } = await daemon.jinhua(args);
    assert.equal(status, 0, stderr);
  }
  assert.equal((await table("swiss")).results.length, 5);
  assert.deepEqual(await rows("swiss", "round=1"), ["1 A 8 1-0-0", "2 C 4 1-0-0", "3 B -8 0-1-0"]);
  assert.deepEqual(await rows("swiss"), ["1 A 8 1-1-0", "2 C 4 2-1-0", "3 B -8 1-2-0"]);
  await assertChecks("swiss");
  for (const bad of [{ forfeit: true, points: [0, 0] }, { forfeited_by: 0 }, { forfeited_by: "both" }, { round: 0 }]) {
    const results = [{ ...result("swiss", "9", ["A", "B"], 8), ...bad }];
    assert.equal((await daemon.post("/v1/results", { results })).status, 422);
  }
});

test("a sheet's times are in the event's zone, and the tool says who forfeited in which round", async () => {
  await daemon.post("/v1/settings", { event: "zoned", timezone: "Asia/Tokyo" });
  const sheet = "round,id,started,account1,account2,points1,points2,forfeited_by\n2,1,2027/3/1 20:00,A,B,0,0,B\n";
  const args = ["attest", "--event", "zoned", "--referee", "R", "--reason", "Sheet", temporaryFile("r.csv", sheet)];
  assert.match((await daemon.jinhua(args)).stdout, /2027-03-01T20:00:00\+09:00 .* Round 2 +B forfeited/);
  const { json } = await daemon.post("/v1/sheets/results?event=zoned&referee=R&reason=Sheet", sheet);
  assert.equal(json.results[0].started, "2027-03-01T20:00:00+09:00");
});

test("a result that gains a round counts once", async () => {
  const plain = result("moved", "1", ["A", "B"], 8);
  for (const version of [plain, { ...plain, round: 1 }, plain]) {
    await attest(daemon, version);
    assert.deepEqual(await rows("moved"), ["1 A 8 1-0-0", "2 B -8 0-1-0"]);
  }
  await assertChecks("moved");
});

test("signed games get their round from its times", async () => {
  const at = (hour) => `2027-03-01T${hour}:00:00Z`;
  const first = await direct("timed", { kind: "round", round: 1, from: at(10), to: at(12) });
  const second = await direct("timed", { kind: "round", round: 2, from: at(12), to: at(14) });
  await direct("timed", { kind: "round", round: 3, from: at(13), to: at(15) }, 422);
  const games = (await eventGames("timed", 3)).map((game, i) => resigned(game, { started: at(10 + 2 * i) }));
  await upload(daemon, games);
  const listed = (await table("timed", "round=1")).games.map((game) => [game.round, game.treatment, ...game.causes]);
  assert.deepEqual(listed, [
    [1, "verified"],
    [2, "set_aside", "later_round"],
    [undefined, "held", "no_round"],
  ]);
  await assertChecks("timed", [first, second]);
});

test("penalties and bonuses add up, are entered once, and can be withdrawn", async () => {
  await play("fined", "A B 8");
  const terms = { kind: "penalty", account: "A", points: 20 };
  const penalty = await direct("fined", terms);
  const bonus = await direct("fined", { kind: "bonus", account: "A", points: 1 });
  assert.deepEqual((await direct("fined", terms)).directive, penalty.directive);
  assert.deepEqual(await rows("fined"), ["1 B -8 0-1-0", "2 A -11 1-0-0"]);
  await direct("fined", { ...terms, account: "a" }, 422);
  await direct("other", { kind: "withdrawal", entry: penalty.directive.entry }, 422);
  const withdrawal = await direct("fined", { kind: "withdrawal", entry: penalty.directive.entry });
  assert.equal((await rows("fined"))[0], "1 A 9 1-0-0");
  assert.equal((await direct("fined", terms)).stored, "new");
  await assertChecks("fined", [penalty, bonus, withdrawal]);
});

test("a disqualification does to the opponents what it states", async () => {
  await play("out", "X A 12", "X B -8", "A B 2");
  for (const [opponents, expected] of Object.entries({
    keep: ["1 B 6 1-1-0", "2 A -10 1-1-0", "null X 4 1-1-0"],
    void: ["1 A 2 1-0-0", "2 B -2 0-1-0", "null X 0 0-0-0"],
    win: ["1 B 6 1-1-0", "2 A 2 2-0-0", "null X -8 0-2-0"],
  })) {
    const entered = await direct("out", { kind: "disqualification", account: "X", opponents });
    assert.deepEqual(await rows("out"), expected);
    await assertChecks("out", [entered]);
  }
  await direct("out", { kind: "disqualification", account: "X" }, 422);
});

test("a withdrawn result stays listed, and may be entered again", async () => {
  const [entered] = await play("undone", "A B 8", "C D 2");
  const withdrawal = await direct("undone", { kind: "withdrawal", id: "0" });
  assert.equal((await direct("undone", { kind: "withdrawal", id: "0" })).stored, "duplicate");
  assert.deepEqual(await rows("undone"), ["1 C 2 1-0-0", "2 D -2 0-1-0"]);
  assert.deepEqual((await table("undone")).games[0].causes, ["withdrawn"]);
  await assertChecks("undone", [entered, withdrawal]);
  assert.deepEqual((await play("undone", "A B 8", "C D 2")).map(({ stored }) => stored), ["new", "duplicate"]);
  assert.equal((await rows("undone"))[0], "1 A 8 1-0-0");
});
