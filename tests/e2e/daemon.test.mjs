// The main job: upload, verdicts, look-ups and search.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";

import { vectorGames, zstd } from "./games.mjs";
import { handlessGame } from "./handless.mjs";
import { jinhua, jsonLines, startDaemon, vectorHost, vectorLines, vectorPath, withDaemon } from "./harness.mjs";

const games = await vectorGames();
const isTrusted = ({ record }) => record.host?.key?.toLowerCase() === vectorHost;
const isStorable = (game) => isTrusted(game) && ["verified", "flagged"].includes(game.verdict.status);
const stored = [...new Map(games.filter(isStorable).map((game) => [game.verdict.digest, game])).values()];
const honest = stored.find(({ verdict }) => verdict.status === "verified");
const flagged = stored.find(({ verdict }) => verdict.findings[0]?.code === "wrong_points");

function essence({ status, digest, points, claimed, findings }) {
  return { status, digest, points, claimed, findings: findings.map(({ code, entry, blame }) => [code, entry, blame]) };
}

describe("the vectors, uploaded, after kill -9", () => {
  let daemon, upload;
  before(async () => {
    const first = await startDaemon();
    upload = await first.post("/v1/games", readFileSync(vectorPath("games")), { token: null });
    await first.kill();
    daemon = await first.restart();
  });
  after(() => daemon.stop());

  async function search(filters) {
    const found = [];
    for (let cursor = ""; cursor !== null; ) {
      const { json } = await daemon.get(`/v1/games?${new URLSearchParams({ ...filters, limit: 97, cursor })}`);
      found.push(...json.games.map((game) => game.digest));
      cursor = json.next;
    }
    return found;
  }

  test("each got its verdict, and only a trusted host's whole games were stored", () => {
    assert.equal(upload.status, 422);
    assert.equal(upload.json.results.length, games.length);
    const seen = new Set();
    for (const [i, game] of games.entries()) {
      const result = upload.json.results[i];
      if (game.verdict.status === "malformed" || isTrusted(game)) {
        assert.deepEqual(essence(result.verdict), essence(game.verdict), `game ${i}`);
      } else {
        assert.deepEqual([result.reason, result.verdict], ["untrusted_host", undefined], `game ${i}`);
      }
      const expected = !isStorable(game) ? "no" : seen.has(game.verdict.digest) ? "duplicate" : "new";
      assert.equal(result.stored, expected, `game ${i}`);
      assert.equal("receipt" in result, isStorable(game));
      if (isStorable(game)) seen.add(game.verdict.digest);
    }
  });

  test("every verdict is still served, with no token", async () => {
    for (const { verdict } of stored) {
      const { json } = await daemon.get(`/v1/games/${verdict.digest}`, { token: null });
      assert.deepEqual(essence(json), essence(verdict));
      assert.deepEqual(json.rulings, []);
      assert.ok(Date.parse(json.received) <= Date.now());
    }
  });

  test("a served record verifies offline", async () => {
    const { text } = await daemon.get(`/v1/games/${flagged.verdict.digest.toUpperCase()}/record`, { token: null });
    const { stdout } = await jinhua(["verify", "--json", "--trust", vectorHost, "-"], { input: text });
    assert.deepEqual(essence(JSON.parse(stdout)), essence(flagged.verdict));
  });

  test("/v1/verify gives every verdict, as the tool does", async () => {
    const { status, json } = await daemon.post("/v1/verify", readFileSync(vectorPath("games")));
    assert.equal(status, 200);
    assert.deepEqual(json.results.map(({ verdict }) => essence(verdict)), games.map(({ verdict }) => essence(verdict)));
  });

  test("a search pages through what matches, newest received first", async () => {
    const { record } = honest;
    const [player, started] = [record.players[1], (game) => Date.parse(game.record.started)];
    const cases = [
      [{}, () => true],
      [{ status: "flagged" }, (game) => game.verdict.status === "flagged"],
      [{ event: record.event ?? "" }, (game) => !record.event || game.record.event === record.event],
      [{ id: record.id, host: vectorHost }, (game) => game.record.id === record.id],
      [{ host: "ab".repeat(32) }, () => false],
      [{ account: player.account }, (game) => game.record.players.some(({ account }) => account === player.account)],
      [{ name: player.name }, (game) => game.record.players.some(({ name }) => name === player.name)],
      [{ name: "' OR 1=1 --" }, () => false],
      [{ from: record.started }, (game) => started(game) >= started(honest)],
      [{ to: record.started }, (game) => started(game) < started(honest)],
    ];
    for (const [filters, matches] of cases) {
      const expected = stored.filter(matches).map((game) => game.verdict.digest);
      assert.deepEqual(await search(filters), expected.reverse(), JSON.stringify(filters));
    }
  });

  test("a search that cannot be meant is refused, by name", async () => {
    for (const query of ["evnt=x", "limit=0", "status=good", "from=yesterday", "host=12", "cursor=x", "id=a&id=b"]) {
      const { status, json } = await daemon.get(`/v1/games?${query}`);
      assert.equal(status, 400, query);
      assert.match(json.detail, new RegExp(query.split("=")[0]));
    }
  });

  test("findings and problems come in the language asked for", async () => {
    const path = `/v1/games/${flagged.verdict.digest}`;
    const message = async (...ask) => (await daemon.get(...ask)).json.findings[0].message;
    const offline = await jinhua(["verify", "--json", "--lang", "zh-Hant", "--trust", flagged.record.host.key, "-"], {
      input: flagged.line,
    });
    const traditional = JSON.parse(offline.stdout).findings[0].message;
    assert.equal(await message(`${path}?lang=zh-Hant`), traditional);
    assert.equal(await message(path, { headers: { "accept-language": "zh-TW,en;q=0.5" } }), traditional);
    assert.notEqual(await message(path), traditional);
    assert.match((await daemon.get("/v1/games/123?lang=zh-Hans")).json.detail, /摘要/);
  });

  test("`jinhua games` lists them as a table, and as JSON Lines", async () => {
    const all = await daemon.jinhua(["games", "--all", "--json"]);
    assert.deepEqual(jsonLines(all.stdout).map((game) => game.digest), await search({}));
    const page = await daemon.jinhua(["games", "--limit", "2"]);
    const next = await daemon.jinhua(["games", "--limit", "1", "--cursor", page.stderr.match(/--cursor (\S+)/)[1]]);
    assert.equal(page.stdout.trim().split("\n").length, 3);
    assert.ok(next.stdout.includes(stored.at(-3).verdict.digest));
    const { name } = flagged.record.players[0];
    const one = await daemon.jinhua(["games", "--name", name, "--id", flagged.record.id, "--status", "flagged"]);
    assert.match(one.stdout, new RegExp(`flagged.*${name}.*${flagged.verdict.digest}`));
    const none = await daemon.jinhua(["games", "--name", "a&b=c #"]);
    assert.deepEqual([none.status, none.stdout, none.stderr], [0, "", "No game matches.\n"]);
    const refused = await daemon.jinhua(["games"], { env: { JINHUA_TOKEN_FILE: "" } });
    assert.equal(refused.status, 2);
    assert.match(refused.stderr, /--token-file/);
  });
});

test("the first start makes a private folder", () =>
  withDaemon({}, (daemon) => {
    assert.equal(statSync(daemon.data).mode & 0o777, 0o700);
    for (const name of ["daemon.key", "admin.token"]) assert.equal(statSync(join(daemon.data, name)).mode & 0o077, 0);
  }));

test("a game is the same plain, packed or respelt", () =>
  withDaemon({}, async (daemon) => {
    assert.equal((await daemon.post("/v1/games", honest.line)).json.results[0].stored, "new");
    const ways = [
      [await zstd(honest.line, "-19"), { "content-encoding": "zstd" }],
      [await zstd(honest.line), {}],
      [gzipSync(honest.line), { "content-encoding": "gzip" }],
      [gzipSync(honest.line), {}],
      [`\ufeff${JSON.stringify([honest.record], null, 2)}`, {}],
    ];
    for (const [body, headers] of ways) {
      const { status, json } = await daemon.post("/v1/games", body, { headers });
      assert.deepEqual([status, json.results[0].stored], [200, "duplicate"]);
    }
    assert.equal((await daemon.post("/v1/games", "x", { headers: { "content-encoding": "br" } })).status, 415);
    for (const { text, statuses } of (await vectorLines("spellings")).map((line) => JSON.parse(line))) {
      const { json } = await daemon.post("/v1/verify", text);
      assert.deepEqual(json.results.map(({ verdict }) => verdict.status), statuses);
    }
  }));

test("a forged or cut copy neither displaces a game nor passes as its duplicate", () =>
  withDaemon({}, async (daemon) => {
    const forged = structuredClone(honest.record);
    forged.log.at(-1).sig = "00".repeat(64);
    const cut = { ...honest.record, log: honest.record.log.slice(0, -1) };
    const { status, json } = await daemon.post("/v1/games", [forged, cut, honest.record, forged, honest.record]);
    assert.equal(status, 422);
    assert.deepEqual(json.results.map((result) => result.stored), ["no", "no", "new", "no", "duplicate"]);
    assert.equal((await daemon.get(`/v1/games/${honest.verdict.digest}`)).json.status, "verified");
  }));

test("of many uploads of one game at once, one is new", () =>
  withDaemon({}, async (daemon) => {
    const replies = await Promise.all(Array.from({ length: 40 }, () => daemon.post("/v1/games", honest.line)));
    const outcomes = replies.map(({ json }) => json.results[0].stored).sort();
    assert.deepEqual(outcomes, [...Array(39).fill("duplicate"), "new"]);
  }));

test("two games with one id or one secret are both kept, and each names the other", () =>
  withDaemon({}, async (daemon) => {
    const send = async (id, seed) => (await daemon.post("/v1/games", handlessGame({ id, seed }))).json.results[0];
    const [first, sameId, sameSecret] = [await send("a", "1"), await send("a", "2"), await send("b", "1")];
    assert.deepEqual([first.conflicts, (await send("c", "3")).conflicts], [[], []]);
    for (const later of [sameId, sameSecret]) {
      assert.deepEqual([later.stored, later.conflicts], ["new", [first.verdict.digest]]);
    }
    const { conflicts } = (await daemon.get(`/v1/games/${first.verdict.digest}`)).json;
    assert.deepEqual(conflicts.sort(), [sameId.verdict.digest, sameSecret.verdict.digest].sort());
    const listed = (await daemon.get("/v1/games")).json.games;
    assert.deepEqual(listed.map((game) => game.in_conflict), [false, true, true, true]);
  }));

test("an upload in Chinese is stored in English, and /v1/verify stores nothing", () =>
  withDaemon({}, async (daemon) => {
    const [{ verdict }] = (await daemon.post("/v1/verify", flagged.line)).json.results;
    assert.equal((await daemon.get(`/v1/games/${verdict.digest}`)).status, 404);
    const [result] = (await daemon.post("/v1/games?lang=zh-Hans", flagged.line)).json.results;
    assert.notDeepEqual(result.verdict.findings, verdict.findings);
    assert.deepEqual((await daemon.get(`/v1/games/${verdict.digest}`)).json.findings, verdict.findings);
  }));

test("an upload with no record is not a success", () =>
  withDaemon({}, async (daemon) => {
    for (const body of ["", "[]", " \n"]) assert.equal((await daemon.post("/v1/games", body)).status, 422);
    assert.match((await daemon.post("/v1/games", "")).json.detail, /no record/);
  }));
