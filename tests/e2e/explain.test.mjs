// `jinhua explain` and `jinhua report`, on files and on a daemon's games.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { CLAIM, gameNamed, oneRound, scriptedHand } from "./disputes.mjs";
import { jinhua, temporaryFile, temporaryFolder, vectorHost, vectorPath, withDaemon } from "./harness.mjs";

const explain = (record, ...options) => jinhua(["explain", "-", ...options], { input: JSON.stringify(record) });

/** The lines stand in this order, however they are padded. */
function assertLines(text, lines) {
  let rest = text.replace(/ +/g, " ");
  for (const line of lines) {
    assert.ok(rest.includes(line), `"${line}" is not next in:\n${text}`);
    rest = rest.slice(rest.indexOf(line) + line.length);
  }
}

test("an underpayment: the difference, each wildcard's face, the sum and the finding", async () => {
  const { status, stdout } = await explain(scriptedHand([...oneRound("7z", "9s"), CLAIM], [4, -4]));
  assert.equal(status, 1);
  assertLines(stdout, [
    "王芳 007 +4 +8 -4 0 0\n",
    "王芳 is dealt 14 tiles 123456m55789p23s1z\n",
    "王芳 claims a win\n",
    "a wildcard (9s) stands for ",
    "×2 8\n",
    "The host pays: 王芳 +4, Lin Wei -4\n ! wrong_points: ",
    "Legal then The host pays: 王芳 +8, Lin Wei -8\n",
  ]);
});

test("a false win: the rule, both hands, the claim, the waits and the legal moves", async () => {
  const { stdout } = await explain(scriptedHand([...oneRound("7z", "6z"), CLAIM]));
  assertLines(stdout, [
    "! false_win: ",
    "The rule A win needs",
    "王芳 123456m55789p23s6z\n Lin Wei 1199m1133p147s23z\n",
    "Claimed 王芳 claims a win\n",
    "Would have won 149s\n",
    "Legal then 王芳 discards one of: 123456m5789p23s6z\n 王芳 times out, and the host discards 6z\n",
    "The rest of this hand is not judged.",
  ]);
});

test("passed wins and timeouts are counted and shown", async () => {
  const moves = [...oneRound("4s", "6z"), { act: "timeout", seat: 0, tile: "6z" }, ...oneRound("7z", "1s"), CLAIM];
  const { status, stdout } = await explain(scriptedHand(moves, [8, -8]), "--any-host");
  assert.equal(status, 0);
  assertLines(stdout, ["王芳 007 +8 +8 0 1 1\n", "* 王芳 could have won here (on a discard, worth +4)", "times out"]);
});

test("in Chinese, hands are written as players write them", async () => {
  const record = scriptedHand([...oneRound("6z", "7z"), CLAIM]);
  assertLines((await explain(record, "--lang", "zh-Hans")).stdout, [
    "王芳 摸 红中 一二三四五六万 五五七八九筒 二三条 中\n",
  ]);
  assertLines((await explain(record, "--lang", "zh-Hant")).stdout, ["第1局", "當時可以"]);
});

test("a name cannot steer the terminal", async () => {
  const record = scriptedHand([...oneRound("7z", "6z"), CLAIM]);
  record.players[0].name = record.note = "a\u009b2J\u202eb%n";
  const { stdout } = await explain(record);
  assert.match(stdout, /b%n claims a win/);
  assert.doesNotMatch(stdout, /[\u009b\u202e]/);
});

test("--game and --hand choose what is shown", async () => {
  const run = (...options) => jinhua(["explain", vectorPath("games"), "--trust", vectorHost, ...options]);
  const { stdout } = await run("--game", "a-0003", "--hand", "2");
  assert.deepEqual(stdout.match(/= Hand \d+/g), ["= Hand 2"]);
  assert.equal((await run("--game", "a-0004")).status, 0);

  const [beyond, unchosen] = [await run("--game", "a-0003", "--hand", "4"), await run()];
  assert.deepEqual([beyond.status, beyond.stdout, unchosen.status], [2, "", 2]);
  assert.match(beyond.stderr, /no hand 4: the log has 3/);
  assert.match(unchosen.stderr, /--game/);
});

test("a forged record is not replayed", async () => {
  const { status, stdout } = await explain(gameNamed("a-0002").record);
  assert.equal(status, 1);
  assert.match(stdout, /bad_signature/);
  assert.doesNotMatch(stdout, /joins|Paid/);
});

test("a digest is fetched from the daemon with no token, and verified here", () =>
  withDaemon({}, async (daemon) => {
    const { text, verdict } = gameNamed("a-0004");
    const run = (...args) => jinhua(["explain", "--server", daemon.url, ...args]);
    const reason = `${"理".repeat(600)}由`;
    await daemon.post("/v1/games", text);
    for (const [referee, ruling] of [
      ["R1", { exclude: true }],
      ["R2", { points: [3, -3] }],
    ])
      await daemon.post(`/v1/games/${verdict.digest}/rulings`, { referee, reason, ...ruling });

    const { status, stdout } = await run(verdict.digest.toUpperCase());
    assert.equal(status, 0);
    const link = `${daemon.url}/games/${verdict.digest}\n`;
    assertLines(stdout, ["verified", "Earlier ruling by R1", "does not count", "Ruling by R2", "+3, ", link, "Hand 1"]);
    assert.ok(stdout.includes(`\n  ${reason}\n`));

    const otherKey = JSON.parse(text).players[0].key;
    assert.match((await run(verdict.digest, "--trust", otherKey)).stdout, /^\[not signed.*consistent/);
    assert.equal((await run("0".repeat(64))).status, 2);
  }));

test("a report is one file that names no other, and never replaces its log", async () => {
  const { text } = gameNamed("a-0003");
  const [log, page] = [temporaryFile("game.json", text), join(temporaryFolder(), "game.html")];
  assert.equal((await jinhua(["report", log, "-o", page])).status, 1);
  const html = readFileSync(page, "utf8");
  assert.match(html, /content="default-src 'none';[^"]* script-src 'sha256-[^ "]*'; style-src 'sha256-[^ "]*'">/);
  assert.doesNotMatch(html, /<[^>]*(src|href)="(?!data:)/);
  assert.equal((await jinhua(["report", log, "-o", "-"])).stdout, html);
  const inChinese = (await jinhua(["report", log, "-o", "-", "--lang", "zh-Hant"])).stdout;
  assert.ok(inChinese !== html && inChinese === (await jinhua(["--lang", "zh-Hant", "report", log, "-o", "-"])).stdout);

  assert.equal((await jinhua(["report", log, "-o", log])).status, 2);
  assert.equal(readFileSync(log, "utf8"), text);
  assert.equal((await jinhua(["report", log, "-o", join(page, "inside.html")])).status, 2);
});
