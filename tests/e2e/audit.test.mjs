// `jinhua audit` on files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { simulate } from "./games.mjs";
import { asLines, jinhua, jsonLines, newHost, vectorHost, vectorLines, vectorPath } from "./harness.mjs";
import { rowsOf } from "./rows.mjs";

const audit = async (records, ...args) =>
  JSON.parse((await jinhua(["audit", "--json", ...args, "-"], { input: asLines(records) })).stdout);
const verify = async (records) =>
  jsonLines((await jinhua(["verify", "--json", "-"], { input: asLines(records) })).stdout);
const league = async (count) => (await vectorLines("audit/league")).slice(0, count).map((line) => JSON.parse(line));

test("the sample league's plain cheats and its quiet dumper are named, and no honest account", async () => {
  const { stdout, status } = await jinhua(["audit", "--json", vectorPath("audit/league")]);
  const { suspects } = JSON.parse(stdout);
  assert.equal(status, 0);
  assert.deepEqual(
    suspects.map((row) => [row.account, row.test, row.partner]),
    [
      ["103", "rigged_draws", undefined],
      ["107", "dumps", "130"],
      ["108", "sees_wall", undefined],
      ["117", "rigged_deal", undefined],
      ["120", "dumps", "126"],
    ],
  );
  for (const row of suspects) assert.ok(row.evidence > row.threshold && row.hands.length === 5);
});

test("what is owed is due less paid, once for each game and apart for each host", async () => {
  const hosts = [await newHost(), await newHost()];
  const played = await Promise.all(hosts.map((host) => simulate(host, 60, "--faults", "0.7", "--hands", "2")));
  const records = played.flat().map((line) => JSON.parse(line));
  const expected = new Map();
  let undecided = 0;
  for (const [i, verdict] of (await verify(records)).entries()) {
    if (!["flagged", "consistent"].includes(verdict.status)) continue;
    const isHeld = verdict.findings.some(({ code }) => !/^(wrong_points|wrong_total|timed_out_win)$/.test(code));
    undecided += isHeld;
    for (const seat of isHeld ? [] : [0, 1]) {
      const key = `${records[i].host.key} ${records[i].players[seat].account}`;
      expected.set(key, (expected.get(key) ?? 0) + verdict.points[seat] - verdict.claimed[seat]);
    }
  }
  const result = await audit([...records, ...records], "--trust", records[0].host.key);
  const owed = result.owed.map((row) => [`${row.host} ${row.account}`, row.points]);
  assert.ok(owed.length > 0 && undecided > 0);
  assert.deepEqual(new Map(owed), new Map([...expected].filter(([, points]) => points)));
  assert.equal(result.undecided.length, undecided);
  assert.equal(result.repeats, result.games);
  for (const row of result.owed) assert.equal(row.basis, row.host === records[0].host.key ? "trusted" : "untrusted");
});

test("two versions of one game are both left to be decided", async () => {
  const [game, other] = await league(2);
  const edited = structuredClone(game);
  edited.log.at(-1).points = [1000, -1000];
  const result = await audit([game, other, edited]);
  assert.deepEqual(result.owed, []);
  assert.deepEqual(result.undecided.map((row) => row.reasons.join()).sort(), ["conflict", "conflict,wrong_total"]);
});

test("one play that a host signed under two ids is in conflict, and is not refunded twice", async () => {
  const [game] = await league(1);
  const rows = rowsOf(game).map((row) => ({ ...row, points: [1, -1] }));
  const input = asLines([...rows, ...rows.map((row) => ({ ...row, game: "again" }))]);
  const signed = await jinhua(["import", "--host-key", (await newHost()).file, "-"], { input });
  const result = await audit(jsonLines(signed.stdout));
  assert.deepEqual(result.owed, []);
  assert.deepEqual(result.undecided.map((row) => row.reasons[0]), ["conflict", "conflict"]);
});

test("a bug in one pattern is one cause, with the day that it began", async () => {
  const games = await league(60);
  for (const [i, verdict] of (await verify(games)).entries()) {
    games[i].started = `2027-03-0${1 + Math.floor(i / 20)}T01:00:00+08:00`;
    const settles = games[i].log.filter(({ act }) => act === "settle");
    for (const [number, hand] of verdict.hands.entries())
      if (i >= 20 && JSON.stringify(hand).includes('"one_home"'))
        settles[number].points = settles[number].points.map((points) => points / 2);
    games[i].log.at(-1).points = [0, 1].map((seat) => settles.reduce((sum, { points }) => sum + points[seat], 0));
  }
  const { causes } = await audit(games);
  assert.deepEqual(
    causes.map((row) => [row.code, row.pattern, row.days.map(({ day }) => day)]),
    [["wrong_points", "one_home", ["2027-03-02", "2027-03-03"]]],
  );
  assert.match(causes[0].example.message, /was paid/);
});

/** The tests that name the host, if it deals only those of the league's first hands that it likes. */
async function hostTests(likes) {
  const games = (await league(840)).filter(({ log }) => likes(log[0].tile, [...log[1].tiles, ...log[2].tiles]));
  for (const game of games) {
    const settled = game.log.findIndex(({ act }) => act === "settle");
    game.log = [...game.log.slice(0, settled + 1), { act: "end", points: game.log[settled].points }];
    game.hands = 1;
  }
  return (await audit(games)).suspects.filter((row) => row.account === null).map((row) => row.test);
}

test("a host is a suspect if its indicators or its deals are uneven, and not otherwise", async () => {
  const honours = (tiles) => tiles.filter((tile) => tile.endsWith("z")).length;
  assert.deepEqual(await hostTests(() => true), []);
  assert.deepEqual(await hostTests((wild) => wild.endsWith("m")), ["host_indicators"]);
  assert.deepEqual(await hostTests((wild, dealt) => dealt.includes(wild)), ["host_deals"]);
  assert.deepEqual(await hostTests((wild, dealt) => !dealt.includes(wild)), ["host_deals"]);
  assert.deepEqual(await hostTests((_, dealt) => honours(dealt) > 6), ["host_deals"]);
});

test("one account's audit has its luck in a sentence, and its results by opponent", async () => {
  const games = await league(200);
  const own = games.filter((game) => game.players.some(({ account }) => account === "117"));
  const { players } = await audit(games, "--account", "117");
  assert.deepEqual(players.map((row) => [row.account, row.games]), [["117", own.length]]);
  assert.equal(players[0].opponents.reduce((sum, row) => sum + row.points, 0), players[0].points);
  assert.equal(players[0].luck.wildcards.range, "above");
  assert.deepEqual(players[0].luck.days.at(-1).wildcards, players[0].luck.wildcards);
  const { stdout } = await jinhua(["audit", "--account", "117", "--lang", "zh-Hans", "-"], { input: asLines(own) });
  assert.match(stdout, /手气好于正常范围/);
});

test("a transcript and a stranger's game are said to prove nothing", async () => {
  const { stdout } = await jinhua(["audit", "--trust", vectorHost, vectorPath("audit/unproven")]);
  assert.equal(stdout.match(/proves nothing/g).length, 2);
});

test("a name stays text in a spreadsheet", async () => {
  const [game] = await league(1);
  game.players[0].name = "=1+1";
  game.log.at(-1).points[0] += 5;
  const { stdout } = await jinhua(["audit", "--csv", "owed", "-"], { input: asLines([game]) });
  const rows = ["\uFEFFaccount,name,points,basis,host,host_name", `"110","'=1+1",-5,"transcript",,"Test host"`, ""];
  assert.equal(stdout, rows.join("\r\n"));
});

test("bad options and missing files give no result, and unusable records are counted", async () => {
  const path = vectorPath("audit/unproven");
  for (const args of [["--csv", "nope"], ["--opponent", "1"], ["--from", "Tuesday"], [`${path}.missing`]]) {
    const { status, stdout } = await jinhua(["audit", ...args, path]);
    assert.deepEqual([status, stdout], [2, ""]);
  }
  const { status, stdout } = await jinhua(["audit", "--json", "-"], { input: "{}" });
  assert.deepEqual([status, JSON.parse(stdout).unusable], [1, 1]);
});
