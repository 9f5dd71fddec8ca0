// What the pages are made from: replays, scores and assets, from the real daemon.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import Ajv from "ajv/dist/2020.js";

import { CLAIM, gameNamed, games, oneRound, scriptedHand, tilesOf } from "./disputes.mjs";
import { root, startDaemon } from "./harness.mjs";

const daemon = await startDaemon();
after(() => daemon.stop());

const validate = new Ajv().compile(JSON.parse(readFileSync(join(root, "schema/replay.schema.json"), "utf8")));
const replayOf = async (record) => (await daemon.post("/v1/replay", record)).json;

const tilesOnTable = (table) =>
  [0, 1].flatMap((seat) => [
    ...tilesOf(table[`held${seat}`] + (table[`apart${seat}`] ?? "") + table[`discards${seat}`]),
    ...table[`melds${seat}`].flatMap((meld) => tilesOf(meld.tiles)),
  ]);

/** After every step, the table holds exactly the tiles that the hand's legal deals and draws brought. */
function assertTilesConserved({ steps }, id) {
  let [table, brought] = [{}, []];
  steps.forEach(({ move, table: changes, unjudged, fault }, index) => {
    if (move.act === "start") [table, brought] = [{}, []];
    Object.assign(table, changes);
    if (["deal", "draw"].includes(move.act) && !unjudged && !fault) brought.push(...(move.tiles ?? [move.tile]));
    assert.equal(tilesOnTable(table).sort().join(), brought.sort().join(), `${id}, step ${index}`);
  });
}

function assertAgreesWithVerdict({ steps }, { record, verdict }) {
  const where = (test) => steps.flatMap((step, index) => (test(step) ? [index] : []));
  assert.deepEqual(
    steps.map(({ move }) => move.act),
    record.log.map(({ act }) => act),
  );
  assert.deepEqual(
    where((step) => step.fault),
    [...new Set(verdict.findings.map(({ entry }) => entry))],
  );

  const paidOut = verdict.hands.filter(({ outcome }) => outcome === "win").map(({ points }) => Math.max(...points));
  const sums = steps.filter((step) => step.win).map(({ win }) => win.sum.at(-1).points);
  assert.deepEqual(sums.slice(0, paidOut.length), paidOut);

  const differing = where(({ move, from_wall: given }) => {
    return given && tilesOf(given).sort().join() !== [...(move.tiles ?? [move.tile])].sort().join();
  });
  const misdealt = verdict.findings.filter(({ code }) => code === "wrong_tile" || code === "wrong_wild");
  assert.deepEqual(differing, verdict.wall_checked ? misdealt.map(({ entry }) => entry) : [], record.id);
}

test("every game of the vectors has a sound replay", async () => {
  for (const game of games) {
    const replay = await replayOf(game.text);
    assert.ok(validate(replay), `${game.record.id}: ${JSON.stringify(validate.errors)}`);
    assert.equal(replay.verdict.status, game.verdict.status);
    if (game.verdict.status === "unauthentic") assert.deepEqual(replay.steps, []);
    else assertAgreesWithVerdict(replay, game);
    assertTilesConserved(replay, game.record.id);
  }
});

test("a stored game's replay is open to whoever has its digest", async () => {
  const { text, verdict } = gameNamed("a-0003");
  await daemon.post("/v1/games", text);
  const path = `/v1/games/${verdict.digest}/replay`;
  const packed = await daemon.get(path, { token: null, headers: { "accept-encoding": "gzip" } });
  assert.equal(packed.headers.get("content-encoding"), "gzip");
  assert.deepEqual(packed.json, await replayOf(text));
  assert.deepEqual(
    [packed.json.paid, packed.json.difference],
    [
      [8, -8],
      [-8, 8],
    ],
  );

  const plain = await daemon.get(path, { headers: { "accept-encoding": "gzip;q=0" } });
  assert.equal(plain.headers.get("content-encoding"), null);
  assert.deepEqual(plain.json, packed.json);
  assert.equal((await daemon.get(`/v1/games/${"0".repeat(64)}/replay`)).status, 404);
});

test("a false win lists the tiles that would have won, and the legal moves", async () => {
  const { steps } = await replayOf(scriptedHand([...oneRound("7z", "6z"), CLAIM]));
  const { waits, legal } = steps[7].fault;
  assert.equal(waits, "149s");
  assert.deepEqual(legal.at(-1), { act: "timeout", seat: 0, tile: "6z" });
  assert.equal(legal.filter(({ act }) => act === "discard").length, 13);
});

test("a win that was let go is noted, and one that was claimed is not", async () => {
  const { steps } = await replayOf(scriptedHand([...oneRound("4s", "1s"), CLAIM], [8, -8]));
  const passed = steps.map((step) => step.passed).filter(Boolean);
  assert.deepEqual(passed, [{ seat: 0, by: "discard", points: 4, tile: "4s" }]);
  assert.equal(steps[6].passed.seat, 0);
});

test("a hand that was paid but cannot be judged gives no difference", async () => {
  const isPaidUnjudged = ({ outcome, claimed }) => outcome === "unfinished" && claimed?.[0];
  const replay = await replayOf(games.find(({ verdict }) => verdict.hands?.some(isPaidUnjudged)).text);
  assert.ok(replay.paid);
  assert.equal(replay.difference, undefined);
});

test("a posted file's record is chosen by its number", async () => {
  const body = `${games[1].text}\n{"format": 1}\n${games[3].text}`;
  const post = (query, options) => daemon.post(`/v1/replay${query}`, body, options);
  assert.equal((await post("")).json.verdict.id, games[1].record.id);
  assert.equal((await post("?number=3")).json.verdict.id, games[3].record.id);
  assert.match((await post("?number=2")).json.detail, /format/);
  assert.match((await post("?number=4")).json.detail, /no record 4/);
  assert.equal((await post("?number=0")).status, 400);
  assert.equal((await post("", { token: null })).status, 401);
});

test("a log that is nothing but faults is refused, as it is for an upload", async () => {
  const flood = scriptedHand(Array(20_000).fill({ act: "abort" }));
  assert.equal((await daemon.post("/v1/replay", flood)).status, 413);
});

test("the calculator scores a hand, or says what would have won", async () => {
  const score = (changes) =>
    daemon.post("/v1/score", { wild: "9s", hand: "123456m55789p23s", ...changes }, { token: null });
  assert.equal((await score({ win: "4s", by: "self_draw" })).json.points, 8);
  assert.deepEqual((await score({ win: "7z", by: "self_draw" })).json, { wins: false, waits: ["1s", "4s", "9s"] });
  assert.equal((await score({ win: "4s", hand: "123m" })).status, 422);
});

test("pages forbid everything but the daemon's own files", async () => {
  const [home, missing] = [await daemon.get("/", { token: null }), await daemon.get("/games/cut-short")];
  assert.deepEqual([home.status, missing.status], [200, 404]);
  for (const { headers } of [home, missing]) {
    assert.match(headers.get("content-security-policy"), /^default-src 'none';.* script-src 'self';/);
    assert.doesNotMatch(headers.get("content-security-policy"), /unsafe|\*/);
  }
});

test("an asset is sent again only if it changed", async () => {
  const { headers } = await daemon.get("/assets/words.json?lang=zh-Hans");
  const again = (query) =>
    daemon.get(`/assets/words.json${query}`, { headers: { "if-none-match": headers.get("etag") } });
  assert.equal((await again("?lang=zh-Hans")).status, 304);
  assert.equal((await again("?lang=zh-Hant")).status, 200);
  assert.equal((await daemon.get("/assets/other.js")).status, 404);
});
