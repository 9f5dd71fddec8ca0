// `jinhua fit`, on the sample server's games and on games simulated under known house rules.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tilesOf } from "./disputes.mjs";
import { asLines, jinhua, jsonLines, root, vectorPath } from "./harness.mjs";

const fit = async (input) => JSON.parse((await jinhua(["fit", "--json", "-"], { input })).stdout);
const asOptions = (rules) => Object.entries(rules).flatMap(([name, value]) => ["--rule", `${name}=${value}`]);

async function simulate(rules, games, ...options) {
  const { stdout } = await jinhua(["simulate", "--games", `${games}`, ...asOptions(rules), ...options]);
  return jsonLines(stdout);
}

/** The ids of the games that have findings if they declare these rules. */
async function flaggedUnder(rules, transcripts) {
  const input = asLines(transcripts.map((record) => ({ ...record, rules })));
  const verdicts = jsonLines((await jinhua(["verify", "--json", "-"], { input })).stdout);
  return verdicts.filter(({ findings, status }) => findings.length && status !== "malformed").map(({ id }) => id);
}

test("on the sample it finds the four rules, and leaves the eight wrong payments", async () => {
  const answers = JSON.parse(readFileSync(join(root, "tests/vectors/rows.answers.json"), "utf8"));
  const tiles = join(root, "tests/vectors/rows.tiles.json");
  const input = (await jinhua(["import", "--tiles", tiles, vectorPath("rows")])).stdout;
  const found = await fit(input);
  assert.deepEqual(found.rules, answers.rules);
  assert.deepEqual(found.explains, { half_flush: 50, base: 773, dealer_keeps: 300, dealer_doubles: 399 });
  const wrong = answers.games.filter((game) => game.due !== game.paid).map((game) => game.id);
  assert.deepEqual(found.unexplained.map((game) => game.id), wrong);
  const { stdout } = await jinhua(["fit", "-"], { input });
  assert.equal(stdout.split("\n")[0], asOptions(found.rules).join(" "));
  assert.match(stdout, /88055 {2}Hand 1: the winner was paid 15, but 8 was due/);
});

test("faults do not become rules, and the games that are left are those that verify flags", async () => {
  const records = await simulate({}, 300, "--transcript", "--faults", "0.3");
  const found = await fit(asLines(records));
  assert.deepEqual(found.rules, {});
  assert.deepEqual(found.unexplained.map((game) => game.id), await flaggedUnder({}, records));
});

test("a game that is given twice counts once, so its wrong payment does not become a rule", async () => {
  const records = await simulate({}, 1, "--transcript", "--hands", "1");
  for (const entry of records[0].log.slice(-2)) entry.points = entry.points.map((points) => 3 * points);
  const once = await fit(asLines(records));
  assert.deepEqual([once.rules, once.unexplained.length], [{}, 1]);
  assert.deepEqual(await fit(asLines([...records, ...records])), once);
});

test("it finds the rules that change what is legal, in signed records too", async () => {
  for (const rules of [{ dealer_keeps: 1, dead_tiles: 60 }, { min_doubles: 2 }]) {
    const found = await fit(asLines(await simulate(rules, 200)));
    assert.deepEqual([found.rules, found.unexplained], [rules, []]);
  }
});

test("with no drawn hand, it finds dead tiles from the wins that were paid for the last tiles", async () => {
  const records = await simulate({ dead_tiles: 60 }, 200, "--transcript", "--hands", "1");
  const won = records.filter(({ log }) => log.some(({ act }) => act === "win"));
  const found = await fit(asLines(won));
  assert.deepEqual([Object.keys(found.rules), found.unexplained], [["dead_tiles"], []]);
  assert.ok([found, ...found.alternatives].some(({ rules }) => rules.dead_tiles === 60));
});

test("it finds free timeouts where auto-play often keeps the drawn tile", async () => {
  const records = await simulate({}, 20, "--transcript");
  for (const { log } of records)
    for (const entry of log.filter(({ act }, i) => act === "discard" && i % 9 === 0)) entry.act = "timeout";
  assert.deepEqual((await fit(asLines(records))).rules, { free_timeouts: 1 });
});

test("it finds that a discarded wildcard may be won on", async () => {
  const rows = [1, 2].map((game) => ({
    game, hand: 1, started: 1803902400, players: [{ account: 1 }, { account: 2 }], dealer: 0, wild: "9s",
    deals: [tilesOf("1147m147p1479s123z"), tilesOf("123456m789p234s1z")],
    moves: [[0, "discard", "9s"], [1, "win"]],
    points: [-8, 8],
  }));
  const found = await fit((await jinhua(["import", "-"], { input: asLines(rows) })).stdout);
  assert.deepEqual([found.rules, found.unexplained], [{ win_on_wild: 1 }, []]);
});

test("it says where two rules fit equally", async () => {
  const found = await fit(asLines(await simulate({ self_draw_doubles: 0, cap: 1 }, 50, "--transcript")));
  assert.deepEqual(found.rules, { cap: 1, self_draw_doubles: 0 });
  assert.deepEqual(found.alternatives, [{ instead_of: "cap", rules: { max_points: 8 } }]);
});

const choices = {
  base: [1, 2, 5, 10], cap: [2, 3], self_draw_doubles: [0, 2], dealer_doubles: [1, 2], max_points: [24, 50, 64],
  min_doubles: [1], home_each: [1], dealer_keeps: [1], dead_tiles: [34, 70], win_on_wild: [1], knock: [0, 2],
  one_home: [0, 2], half_flush: [0, 2], seven_pairs: [2, 3], all_pungs: [2], wild_pair: [1, 3], two_home: [1, 3],
  unrelated: [1, 2], three_wilds: [0, 2], kong_bloom: [2], sea_tiles: [1, 8], sea_moon: [2],
};

test("under random rules, with some wrong payments, it explains as much as the true rules with no more", async () => {
  let state = Number(process.env.SEED ?? 1);
  const below = (count) => (state = (state * 48271) % 2147483647) % count;
  const pick = (items) => items[below(items.length)];
  for (let round = 0; round < Number(process.env.ROUNDS ?? 8); round++) {
    const names = Array.from({ length: 2 + below(6) }, () => pick(Object.keys(choices)));
    const rules = Object.fromEntries(names.map((name) => [name, pick(choices[name])]));
    const records = await simulate(rules, 150, "--transcript");
    const spoilt = records.filter((_, i) => i % 30 === 0);
    for (const { log } of spoilt)
      for (const entry of [log.find(({ act }) => act === "settle"), log.at(-1)])
        entry.points = [entry.points[0] + 777, entry.points[1] - 777];
    const found = await fit(asLines(records));
    const left = found.unexplained.map((game) => game.id);
    const context = JSON.stringify([rules, found.rules, left.length]);
    assert.deepEqual(left, await flaggedUnder(found.rules, records), context);
    /* A rule that only one hand needs is not taken. */
    const spared = Object.keys(rules).length - Object.keys(found.rules).length;
    assert.ok(spared >= 0 && left.length >= spoilt.length && left.length <= spoilt.length + spared, context);
  }
});

test("input that is no record is named, with exit status 1", async () => {
  const { status, stdout, stderr } = await jinhua(["fit", "-"], { input: '{"game": 1}\n' });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /line 1.*\n.*jinhua import first/);
});
