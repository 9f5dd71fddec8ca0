// The first release's bundles, checked by later releases. Each test changes the one copy of the source further.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";

import { keptBundles, readBundle } from "../e2e/bundles.mjs";
import { certify, eventGames, upload, verifierKey } from "../e2e/events.mjs";
import { jinhua, jsonLines, newHost, run, temporaryFile, temporaryFolder, withDaemon } from "../e2e/harness.mjs";
import { buildChanged, raiseEngine } from "./changed.mjs";

const patch = (file, find, replace) => ({ file: `daemon/${file}`, find, replace });
const undone = ({ file, find, replace }) => ({ file, find: replace, replace: find });

const rewording = [
  patch("words/zh-Hans/site.po", 'msgstr "名次"', 'msgstr "排位"'),
  patch("words/zh-Hant/standings.po", 'msgstr "擱置"', 'msgstr "待定"'),
  patch("standings/words.c", 'PHRASE("its host is not trusted")', 'PHRASE("nobody trusts its host")'),
  patch("standings/words.c", '"dealt_in"', '"fed"'),
  patch("standings/table.h", /( {4}BAR_OTHER_RULES,\n)( {4}BAR_OFF_ROSTER,\n)/, "$2$1"),
  patch("standings/table.h", /( {4}STAT_LOST,\n)( {4}STAT_TIED,\n)/, "$2$1"),
];
const extraWin = patch("standings/ranking.c", "WON] += outcome > 0;", "WON] += outcome > 0 || seat;");
const countingFix = patch("ledger/summary.c", "DEALT_IN] += hand->win.by !=", "DEALT_IN] += hand->win.by ==");
const scoringFix = patch("rules/score.c", "score->patterns = search.best_patterns;", "$& doubles += doubles == 2;");

const english = keptBundles.find(({ name }) => name === "en");
const INTACT = /the bundle is intact, but this engine judges its games differently/;

let later, forged;
const check = ({ key, path }, ...args) => later.jinhua(["check", "--key", key, ...args, path]);

/** A table with a false column, signed by the holder of a ledger whose verdicts name this release's engine. */
function forgeTable() {
  return withDaemon({ programs: later.build }, async (daemon) => {
    await upload(daemon, await eventGames("cup", 20));
    return { key: await verifierKey(daemon), path: (await certify(daemon, "cup")).bundle };
  });
}

before(async () => {
  later = await buildChanged([extraWin]);
  forged = await forgeTable();
  await later.change([undone(extraWin), ...rewording, raiseEngine]);
});

function assertIsFalse({ status, stdout, stderr }, words) {
  assert.equal(status, 1);
  assert.match(stderr, words);
  assert.doesNotMatch(stdout + stderr, /intact|Good/);
}

test("other words, another order and a new engine that judges alike change nothing", async () => {
  for (const bundle of keptBundles) {
    const { status, stdout, stderr } = await check(bundle);
    assert.equal(status, 0, stderr);
    assert.match(stdout, /Good bundle/);
  }
  assert.match((await check(english, "--lang", "zh-Hans")).stdout, /排位/);
});

test("counts that no leaf holds are named by account, and do not pass", async () => {
  await later.change([countingFix]);
  const { status, stdout, stderr } = await check(english);
  await later.change([undone(countingFix)]);
  assert.equal(status, 1);
  assert.match(stderr, INTACT);
  assert.match(stdout, /certifier's word alone:\n {4}account \S+, Dealt in: \d+ in the table, \d+ replayed\n/);
  assert.doesNotMatch(stdout, /is now judged differently|Good/);
});

/** The digests of the records on whose status, findings or points the two releases differ. */
async function judgedDifferently(bundle) {
  const input = await readBundle(bundle, "records/*");
  const verdicts = async (tool) => jsonLines((await tool(["verify", "--json", "--any-host", "-"], { input })).stdout);
  const codes = (findings) => [...new Set(findings.map(({ code }) => code))].sort();
  const outcome = ({ status, points, findings }) => [status, points, codes(findings)].join();
  const [old, now] = [await verdicts(jinhua), await verdicts(later.jinhua)];
  return old.filter((verdict, i) => outcome(verdict) !== outcome(now[i])).map(({ digest }) => digest);
}

test("after a scoring fix each bundle is proven, and exactly the games that differ are named", async () => {
  await later.change([scoringFix]);
  let named = 0;
  for (const bundle of keptBundles) {
    const { status, stdout, stderr } = await check(bundle);
    const digests = [...stdout.matchAll(/\((\w{64})\) is now judged differently/g)].map((match) => match[1]);
    assert.deepEqual(digests, (await judgedDifferently(bundle)).sort(), bundle.name);
    named += digests.length;
    if (digests.length === 0 && status === 0) continue;
    assert.equal(status, 1);
    assert.match(stderr, INTACT);
    assert.match(stdout, /every signature and proof holds[^]*By this engine the table would be/);
    assert.doesNotMatch(stdout, /Good/);
  }
  assert.ok(named > 0);
});

test("tampering with such a bundle is still called that", async () => {
  assert.match((await check(english)).stderr, INTACT);
  const edit = (from, to) => (path) => writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  for (const [name, change, words] of [
    ["table.json", edit(/"hands_won":/, "$&1"), /table.json was changed after it was signed/],
    ["table.html", edit("<h1>", "<h1>!"), /table.html was changed after it was signed/],
    ["records/000001.jsonl", edit(/"name":"/, "$&x"), /is not as it was signed/],
    ["consistency.json", edit(/"to":/, "$&1"), /consistency.json/],
    ["manifest", (path) => appendFileSync(path, "\n"), /manifest/],
  ]) {
    const folder = temporaryFolder();
    await run("tar", ["-xf", english.path, "-C", folder]);
    change(join(folder, name));
    const { bytes } = await run("tar", ["-cf", "-", "-C", folder, "."]);
    assertIsFalse(await check({ ...english, path: temporaryFile("bundle.tar", bytes) }), words);
  }
  assertIsFalse(await check(english, "--trust", (await newHost()).key), /do not trust its host/);
});

test("an earlier engine is no excuse for a table that its own verdicts do not give", async () => {
  assertIsFalse(await check(forged), /table.json: line \d+ is\n.*\n {2}but the games give/);
});
