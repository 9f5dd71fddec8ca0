// node tests/stores/make_bundles.mjs VERSION: saves bundles that use the words of a certified table's files, in each
// language, under tests/vectors/bundles/VERSION/. Make them once for each release that has a new version of the files.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { games } from "../e2e/disputes.mjs";
import { eventGames, resigned, result, rule, signedOff, upload, verifierKey } from "../e2e/events.mjs";
import { newHost, root, startDaemon, vectorHost } from "../e2e/harness.mjs";

const folder = join(root, "tests/vectors/bundles", process.argv[2]);
const event = '杯 <b> & "co"';
const stranger = await newHost();
const gamesOf = (count, ...args) => eventGames(event, count, ...args);

const PATTERNS = `all_pungs seven_pairs pure_seven_pairs seven_honours unrelated full_flush pure_full_flush half_flush
  pure_half_flush loose_honours ordered_honours one_home unrelated_home two_home three_home wild_pair wild_pung knock
  kong_knock knock_wild three_wilds lone_tile kong_bloom robbed_kong heavenly earthly sea_moon`.split(/\s+/);
const everyRule = {
  ...Object.fromEntries(PATTERNS.map((name) => [name, 5])),
  ...{ base: 2, cap: 9, dead_tiles: 14, sea_tiles: 2, dealer_keeps: 1, win_on_wild: 1 },
};

/** The shortest of the vectors' games for each finding that a stored game can have. */
function faultyGames() {
  const shortest = new Map();
  const stored = games.filter(({ verdict }) => verdict.trusted && verdict.status === "flagged");
  for (const game of stored.sort((a, b) => b.text.length - a.text.length))
    for (const { code } of game.verdict.findings) shortest.set(code, game.record);
  return { codes: [...shortest.keys()], records: [...new Set(shortest.values())] };
}

async function enterDirectives(daemon) {
  async function direct(terms) {
    const { status, json, text } = await daemon.post("/v1/directives", { event, ...signedOff, ...terms });
    assert.equal(status, 201, text);
    return json.directive;
  }
  await direct({ kind: "round", round: 1, from: "2027-01-01T00:00:00Z", to: "2027-01-01T00:05:00Z" });
  await direct({ kind: "bonus", account: "042", points: 1 });
  await direct({ kind: "disqualification", account: "=1+1", opponents: "keep" });
  await direct({ kind: "withdrawal", entry: (await direct({ kind: "penalty", account: "042", points: 2 })).entry });
}

/** Games, rulings and results that give every treatment, and every reason not to count. */
async function fill(daemon) {
  const plain = await gamesOf(10);
  const twin = (index, changes) => resigned(plain[index], { note: "twin", ...changes });
  const stored = await upload(daemon, [...plain, twin(0), twin(1, { event: "elsewhere" })]);
  await upload(daemon, await gamesOf(1, "--host-key", stranger.file));
  await upload(daemon, await gamesOf(2, ...Object.entries(everyRule).flatMap((pair) => ["--rule", pair.join("=")])));
  await daemon.post("/v1/games", await gamesOf(6, "--faults", "1")); // It refuses those whose fault is a forgery.
  for (const game of [stored[0], stored[10]]) await rule(daemon, game, { accept: true });
  await rule(daemon, stored[2], { accept: true });
  await rule(daemon, stored[2], { exclude: true, reason: '<i>"雙方" & \\ /' });
  await rule(daemon, stored[3], { points: [3, -3] });
  const replacing = [3, 4].map((index) => result(event, plain[index].id, ["=1+1", 'a;@b "c"'], 7));
  const typed = [result(event, "r", ["042", "＋8"], 1), result(event, "r", ["042", "＋8"], 0)];
  for (const one of [...replacing, ...typed])
    assert.equal((await daemon.post("/v1/results", { results: [one], replace: true })).status, 201);
  await upload(daemon, await gamesOf(4, "--host-signed", "--endings", "0.5"));
  await enterDirectives(daemon);
  return plain;
}

/** An event with the optional lines of rulings, results and directives, and with a withheld conflict. */
async function fillWithMarks(daemon) {
  const { token } = (await daemon.post("/v1/referees", { name: signedOff.referee })).json;
  async function enter(path, body) {
    const { status, text } = await daemon.post(path, body, { token });
    assert.equal(status, 201, text);
  }
  const records = await eventGames("marks", 3);
  const strangers = records[0].players.map((player) => ({ ...player, account: `other ${player.account}` }));
  const stored = await upload(daemon, [...records, resigned(records[0], { event: "elsewhere", players: strangers })]);
  for (const [index, seats] of [1, "both"].entries())
    await enter(`/v1/games/${stored[index + 1].verdict.digest}/rulings`, {
      points: [0, -2], forfeited_by: seats, ...signedOff,
    });
  const results = [
    { ...result("marks", "1", ["07", "7"], 0), forfeited_by: 0 },
    { ...result("marks", "2", ["c", "d"], 4), forfeit: true, started: "2027-07-01T12:00:00Z" },
    { ...result("marks", "3", ["e"], 0), points: [4] },
    result("marks", "4", ["e", "f"], 2),
    result("marks", "5", ["c", "g"], 2),
  ];
  await enter("/v1/results", { results: results.map((one) => ({ ...one, round: 1 })), distinct_accounts: true });
  for (const terms of [
    { kind: "withdrawal", id: "4", round: 1 },
    { kind: "disqualification", account: "c", opponents: "win" },
    { kind: "disqualification", account: "g", opponents: "void", round: 1 },
  ])
    await enter("/v1/directives", { event: "marks", ...signedOff, ...terms });
}

let daemon = await startDaemon({ trust: [vectorHost, stranger.key] });
const plain = await fill(daemon);
const faulty = faultyGames();
await upload(daemon, faulty.records);
await fillWithMarks(daemon);
await daemon.stop();
daemon = await daemon.restart({ trust: [vectorHost] });
mkdirSync(folder, { recursive: true });

async function save(name, options) {
  const { status, json, text } = await daemon.post("/v1/tables", { allow_held: true, ...options });
  assert.equal(status, 201, text);
  writeFileSync(join(folder, `${name}.tar.zst`), (await daemon.get(`/v1/tables/${json.id}/bundle`)).bytes);
  return json.id;
}

const host = [vectorHost, stranger.key];
const [first, second] = plain[5].players;
const roster = [{ account: first.account, keys: [first.key, second.key] }, { account: second.account }];
// No stored game has the first three, but the option may name them.
const accept = ["malformed", "missing_signature", "bad_signature", ...faulty.codes];
const dates = { from: "2001-01-01T08:00:00.5+08:00", to: "2099-01-01T00:00:00Z" };
for (const lang of ["en", "zh-Hans", "zh-Hant"]) {
  const supersedes = await save(`treatments-${lang}`, { event, host, lang, rules: {} });
  await save(`options-${lang}`, { event, host, lang, ...dates, rules: everyRule, roster, accept, supersedes });
}
for (const [index, name] of [...new Set(faulty.records.map((record) => record.event))].entries())
  await save(`findings-${index + 1}`, { event: name });
await save("marks", { event: "marks", signed_by: "all", rank_by: "won,head_to_head", timezone: "Europe/Berlin" });
writeFileSync(join(folder, "verifier-key"), `${await verifierKey(daemon)}\n`);
await daemon.stop();
