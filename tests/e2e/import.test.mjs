// `jinhua import`: a server's rows, as databases export them, and every way in which they can be wrong.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  asLines, build, jinhua, jsonLines, launch, newHost, root, temporaryFile, vectorLines, vectorPath,
} from "./harness.mjs";
import { rowsOf } from "./rows.mjs";

const tilesPath = join(root, "tests/vectors/rows.tiles.json");
const tiles = JSON.parse(readFileSync(tilesPath, "utf8"));
const answers = JSON.parse(readFileSync(join(root, "tests/vectors/rows.answers.json"), "utf8"));
const rules = Object.entries(answers.rules).flatMap(([name, value]) => ["--rule", `${name}=${value}`]);
const sample = (await vectorLines("rows")).map((line) => JSON.parse(line));

/** The rows of the sample's first three games, which have four hands each. */
const three = () => structuredClone(sample.slice(0, 12));
const importText = (input, map = tilesPath) => jinhua(["import", "--tiles", map, ...rules, "-"], { input });
const importRows = (rows, map) => importText(asLines(rows), map);
const idsIn = ({ stdout }) => jsonLines(stdout).map((record) => record.id);
const verdictsOf = async (input) => jsonLines((await jinhua(["verify", "--json", "-"], { input })).stdout);
const withoutHands = (rows) => rows.map((row) => ({ ...row, hands: undefined }));
const clean = (await importRows(three())).stdout;

test("the sample becomes host-signed records with the right points, and again with the same bytes", async () => {
  const host = await newHost();
  const args = ["import", "--tiles", tilesPath, ...rules, "--host-key", host.file, vectorPath("rows")];
  const { status, stdout, stderr } = await jinhua(args);
  assert.deepEqual([status, stderr], [0, ""]);
  const verdicts = jsonLines((await jinhua(["verify", "--json", "--trust", host.key, "-"], { input: stdout })).stdout);
  assert.deepEqual(
    verdicts.map((verdict) => [verdict.id, verdict.points[0], verdict.claimed[0], verdict.status]),
    answers.games.map(({ id, due, paid }) => [id, due, paid, due === paid ? "vouched" : "flagged"]),
  );
  assert.equal((await jinhua(args)).stdout, stdout);
});

test("simulated games keep their results and findings, or are refused with a line and a member", async () => {
  const code = (tile) => `牌-${tile}`;
  const map = Object.fromEntries(Object.values(tiles).map((tile) => [code(tile), tile]));
  const mapPath = temporaryFile("tiles.json", JSON.stringify(map));
  const simulated = await jinhua(["simulate", "--games", "400", "--hands", "3", "--transcript", "--faults", "0.2"]);
  const before = await verdictsOf(simulated.stdout);
  const isWhole = ({ status, hands }) => (status === "consistent" || status === "flagged") && hands.length;
  const records = jsonLines(simulated.stdout).filter((_, i) => isWhole(before[i]));
  const rows = records.flatMap((record, i) => rowsOf(record, { code, firstDraw: i % 2 === 0 }));
  const imported = await jinhua(["import", "--tiles", mapPath, "-"], { input: asLines(rows) });
  const after = new Map((await verdictsOf(imported.stdout)).map((verdict) => [verdict.id, verdict]));
  const inHands = (verdict) => verdict.findings.filter((finding) => finding.hand).map(({ code }) => code);
  for (const verdict of before.filter(isWhole)) {
    if (after.has(verdict.id)) {
      assert.deepEqual(after.get(verdict.id).hands, verdict.hands);
      assert.deepEqual(inHands(after.get(verdict.id)), inHands(verdict));
    } else {
      assert.equal(verdict.status, "flagged");
      assert.match(imported.stderr, new RegExp(`line \\d+: game ${verdict.id}: (moves|deals|hands?)\\b`));
    }
  }
  assert.ok([...after.values()].some((verdict) => inHands(verdict).includes("false_win")));
});

const quoted = (text) => text.replace(/(?<=[[,:])-?\d+(?=[\],}])/g, '"$&"');
const columnsAsText = (row) => ({
  ...row,
  ...Object.fromEntries(["players", "deals", "moves", "points"].map((name) => [name, JSON.stringify(row[name])])),
  dissolved: 0,
});
const spellings = {
  "an array": (rows) => JSON.stringify(rows),
  "a pretty array": (rows) => JSON.stringify(rows, null, 2),
  "pretty rows": (rows) => rows.map((row) => JSON.stringify(row, null, "\t")).join("\n"),
  "byte order marks and CRLF": (rows) => rows.map((row) => `\ufeff${JSON.stringify(row)}\r\n`).join(""),
  "numbers as strings": (rows) => quoted(asLines(rows)),
  "numbers with a fraction": (rows) => asLines(rows).replace(/(?<=[[,:])-?\d+(?=[\],}])/g, "$&.0"),
  "acts in capitals": (rows) => asLines(rows).replace(/(?<=\[[01],)"[a-z]+"/g, (act) => act.toUpperCase()),
  "a flag with a fraction": (rows) => asLines(rows).replace(/^\{/gm, '{"dissolved":0.0,'),
  "arrays in text columns": (rows) => `[${rows.map((row) => JSON.stringify(columnsAsText(row))).join(",\n")}]`,
  milliseconds: (rows) => asLines(rows.map((row) => ({ ...row, started: row.started * 1000 }))),
  "RFC 3339": (rows) => asLines(rows.map((row) => ({ ...row, started: new Date(row.started * 1000).toISOString() }))),
  "unknown members": (rows) => asLines(rows.map((row) => ({ x: { game: [{ moves: 2 }] }, ...row, dissolved: null }))),
  "hands in reverse": (rows) => asLines(rows.sort((a, b) => a.game - b.game || b.hand - a.hand)),
  "no hands": (rows) => asLines(withoutHands(rows)),
  "zstd --long": (rows) => execFileSync("zstd", ["--long"], { input: asLines(rows) }),
  gzip: (rows) => gzipSync(asLines(rows)),
};
for (const [name, spell] of Object.entries(spellings))
  test(`the same records come from ${name}`, async () => {
    const { status, stdout, stderr } = await importText(spell(three()));
    assert.deepEqual([status, stderr], [0, ""]);
    assert.equal(stdout, clean);
  });

test("a game may span two files", async () => {
  const files = [three().slice(0, 6), three().slice(6)].map((rows) => temporaryFile("rows.jsonl", asLines(rows)));
  assert.equal((await jinhua(["import", "--tiles", tilesPath, ...rules, ...files])).stdout, clean);
});

test("64-bit ids keep every digit, and nicknames are tidied", async () => {
  const text = asLines(three().slice(0, 4))
    .replaceAll("88001", "18446744073709551615")
    .replaceAll("10007", "9007199254740993")
    .replaceAll('"007"', `"a\\u0000\\nb${"美".repeat(100)}"`)
    .replaceAll('"張偉"', '"x\\ude00y"');
  const [{ id, players }] = jsonLines((await importText(text)).stdout);
  assert.equal(id, "18446744073709551615");
  assert.deepEqual(players, [
    { name: `ab${"美".repeat(84)}`, account: "9007199254740993" },
    { name: "xy", account: "10008" },
  ]);
});

test("a room may be dissolved at any point of a hand, and nobody is at fault", async () => {
  const [first, second] = three();
  const cuts = second.moves.map((_, count) => ({ moves: second.moves.slice(0, count) }));
  const rows = [...cuts, { moves: [], deals: [[], []] }].flatMap((cut, game) => [
    { ...first, game },
    { ...second, game, points: [0, 0], dissolved: true, ...cut },
  ]);
  const verdicts = await verdictsOf((await importRows(rows)).stdout);
  assert.equal(verdicts.length, cuts.length + 1);
  for (const { status, points } of verdicts) assert.deepEqual([status, points], ["consistent", first.points]);
});

/** Each spoils the second game, whose rows are lines 5 to 8. */
const findMove = (rows, act) => rows.slice(4, 8).flatMap((row) => row.moves).find((move) => move[1] === act);
const faults = [
  [(rows) => (rows[5].wild = 99), /line 6: game 88002: wild: no tile has the code "99"/],
  [(rows) => (rows[5].moves[3][1] = "riichi"), /line 6: game 88002: moves\[3\]: expected draw, .* found "riichi"/],
  [(rows) => rows[5].moves.splice(4, 2, rows[5].moves[2]), /line 6: game 88002: moves\[\d\]: .*a move is missing/],
  [(rows) => rows[5].moves.pop(), /line 6: game 88002: moves: they stop before the hand is won/],
  [(rows) => findMove(rows, "chow").push(findMove(rows, "chow").splice(2, 1)[0]), /moves\[\d+\]: a chow gives the/],
  [(rows) => findMove(rows, "chow").pop(), /moves\[\d+\]: a chow gives the discard/],
  [(rows) => rows[5].deals.reverse(), /line 6: game 88002: .*deals/],
  [(rows) => rows[5].deals[0].splice(0, 2), /line 6: game 88002: deals\[0\]: it has 1[12] tiles/],
  [(rows) => delete rows[5].points, /line 6: game 88002: points: it is missing/],
  [(rows) => (rows[5].points[0] = 1.5), /line 6: game 88002: points\[0\]: expected a whole number/],
  [(rows) => (rows[4].started = 20270301120000), /line 5: game 88002: started: expected Unix seconds/],
  [(rows) => (rows[4].started = "2027-03-01 12:00:00"), /started: expected a time with its offset/],
  [(rows) => rows[5].players.reverse(), /line 6: game 88002: players: it differs/],
  [(rows) => (rows[5].dissolved = true), /game 88002: dissolved: it ends the game at hand 2/],
  [(rows) => (rows[5].dissolved = "1.0"), /game 88002: dissolved: it ends the game at hand 2/],
  [(rows) => (rows[5].dissolved = 2), /line 6: game 88002: dissolved: expected true or false/],
  [(rows) => rows.splice(5, 1), /game 88002: hand: hand 2 is missing/],
  [(rows) => rows.splice(4, 1), /game 88002: hand: hand 1 is missing/],
  [(rows) => rows.splice(6, 2), /game 88002: hand: hand 3 is missing; the rows stop after 2 of 4/],
  [(rows) => rows.splice(5, 0, rows[5]), /line 7: game 88002: hand: hand 2 is repeated; it is also in -, line 6/],
  [(rows) => rows.push(...rows.splice(6, 2)), /line 11: game 88002: its rows are not adjacent/],
  [(rows) => (rows[5] = 7), /line 6: a row must be a JSON object/],
];
test("a bad game is named by line and member, and the others are written", async () => {
  for (const [spoil, message] of faults) {
    const rows = three();
    spoil(rows);
    const result = await importRows(rows);
    assert.match(result.stderr, message);
    assert.deepEqual([result.status, idsIn(result)], [1, ["88001", "88003"]], String(message));
  }
});

test("a self-draw whose draw is not logged is no false win, and a game that comes twice is written once", async () => {
  const rows = three();
  assert.deepEqual(rows[1].moves.splice(-2, 1), [[1, "draw", 14]]);
  const result = await importRows([...rows, ...rows.slice(4, 8)]);
  assert.match(result.stderr, /line 2: game 88001: moves\[\d+\]: "win" by seat 1 cannot come here/);
  assert.match(result.stderr, /line 13: game 88002: its rows are not adjacent, or are repeated/);
  assert.deepEqual([result.status, idsIn(result)], [1, ["88002", "88003"]]);
});

test("a first discard of the other seat's tile is a cheat, but exchanged deals are a misreading", async () => {
  const row = { ...three()[0], hands: 1 };
  const [own, other] = [row.deals[row.dealer], row.deals[1 - row.dealer]];
  const moves = [[row.dealer, "discard", other.find((code) => !own.includes(code))]];
  const first = own.length === 14 ? [] : row.moves.slice(0, 1);
  const cheat = await importRows([{ ...row, moves: [...first, ...moves], points: [0, 0] }]);
  const [{ findings }] = await verdictsOf(cheat.stdout);
  assert.deepEqual(findings.map(({ code }) => code), ["tile_not_held"]);

  const deals = row.deals.map((deal) => deal.slice(0, 13)).reverse();
  const draw = own.slice(13).map((code) => [row.dealer, "draw", code]);
  const misread = await importRows([{ ...row, deals, moves: [...draw, ...row.moves] }]);
  assert.match(misread.stderr, /legal only with the two deals exchanged/);
});

test("reading goes on after a line that is cut or broken", async () => {
  const lines = three().map((row) => JSON.stringify(row));
  const moves = lines[5].indexOf('"moves":[') + '"moves":['.length;
  for (const line of [lines[5].slice(0, moves), lines[5].slice(0, 11), `${lines[5].slice(0, 40)}?`, "ERROR 2013"]) {
    const result = await importText(lines.map((whole, i) => (i === 5 ? line : whole)).join("\n"));
    assert.match(result.stderr, /line 6/);
    assert.deepEqual([result.status, idsIn(result)], [1, ["88001", "88003"]], line);
  }
});

test("without `hands`, no part of a game is written if another part is elsewhere or unreadable", async () => {
  const rows = withoutHands(sample);
  const split = await importRows([...rows.slice(0, 2), ...rows.slice(4), ...rows.slice(2, 4)]);
  assert.match(split.stderr, /line 787: game 88001: its rows are not adjacent/);
  assert.deepEqual(idsIn(split), answers.games.slice(1).map((game) => game.id));
  const cut = await importText(`${asLines(rows.slice(0, 7))}{"ga`);
  assert.match(cut.stderr, /game 88002: hands: it is not given/);
  assert.deepEqual(idsIn(cut), ["88001"]);
});

test("a tile map that is not one to one, or is wrong, imports nothing", async () => {
  const shuffled = Object.keys(tiles).map((code, i) => [code, Object.values(tiles)[(i * 5) % 34]]);
  const maps = [
    [{ ...tiles, 38: "5z" }, /not one to one: 5z has the code "37" too/],
    [{ "1m": 1 }, /the map goes from codes to tiles/],
    [{ ...tiles, 35: "5z", 37: "7z" }, /seems wrong.* only 0 if "35" is 7z and "37" is 5z/],
    [{ ...tiles, 1: "9m", 9: "1m" }, /seems wrong.* only 0 if "9" is 9m and "1" is 1m/],
    [Object.fromEntries(shuffled), /the tile map or "wild" seems wrong/],
  ];
  for (const [map, message] of maps) {
    const { status, stdout, stderr } = await importRows(sample, temporaryFile("tiles.json", JSON.stringify(map)));
    assert.match(stderr, message);
    assert.deepEqual([status, stdout], [2, ""]);
  }
});

test("records come out while the input is still open", async (t) => {
  const child = launch(join(build, "jinhua"), ["import", "--tiles", tilesPath, "-"]);
  t.after(() => child.kill());
  child.stdin.write(asLines(sample));
  const [chunk] = await once(child.stdout, "data");
  assert.match(chunk.toString(), /^\{"format":"jinhua\/1","id":"88001"/);
  child.stdin.end();
  child.stdout.resume();
  assert.deepEqual(await once(child, "close"), [0, null]);
});
