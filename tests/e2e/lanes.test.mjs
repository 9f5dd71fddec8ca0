// An upload gives the same results in whichever lane it is read and judged, and however many slices store it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { simulate, zstd } from "./games.mjs";
import { jinhua, jsonLines, newHost, until, withDaemon } from "./harness.mjs";
import { metric } from "./sockets.mjs";

const [host, stranger] = [await newHost(), await newHost()];
const games = await simulate(host, 24, "--hands", "1", "--faults", "0.5", "--seed", "3");
const [untrusted] = await simulate(stranger, 1, "--hands", "1");
const signedThroughout = await simulate(host, 2, "--hands", "2", "--all-signatures");
const forged = games[0].replace(/"sig":"[0-9a-f]{8}/, '"sig":"00000000');
const malformed = '{"id":"odd","hands":"many"}';
const mixed = [games[0], malformed, untrusted, forged, ...games.slice(1)];
const [KiB, MiB] = [1 << 10, 1 << 20];
const trusting = { trust: [host.key] };

const bodies = {
  "one game": [games[0]],
  small: mixed.slice(0, 6),
  "small, with a medium upload's signatures": [malformed, ...signedThroughout],
  "small, with a large upload's records": [...mixed.slice(0, 6), ...Array(2100).fill("{}")],
  medium: [...mixed, " ".repeat(300 * KiB)],
  large: [...mixed, " ".repeat(5 * MiB), games[1]],
};

const essence = ({ status, id, digest, points, hands, findings }) => ({ status, id, digest, points, hands, findings });

test("each lane gives the verdicts of `jinhua verify`, plain or compressed", () =>
  withDaemon(trusting, async (daemon) => {
    for (const [name, lines] of Object.entries(bodies)) {
      const text = lines.join("\n");
      const offline = await jinhua(["verify", "--json", "--trust", host.key, "-"], { input: text });
      const expected = jsonLines(offline.stdout).map(essence);
      for (const body of [text, await zstd(text), gzipSync(text)]) {
        const { json } = await daemon.post("/v1/verify", body);
        assert.deepEqual(json.results.map(({ verdict }) => essence(verdict)), expected, name);
      }
    }
    await until(async () => (await metric(daemon, "jinhua_queued_bytes")) < 4 * KiB);
  }));

test("a cut body keeps its whole records, in each lane", () =>
  withDaemon(trusting, async (daemon) => {
    for (const blanks of [0, 300 * KiB, 5 * MiB]) {
      const cut = (await zstd(games[1])).subarray(0, 100);
      const body = Buffer.concat([await zstd(games[0] + " ".repeat(blanks)), cut]);
      const { results } = (await daemon.post("/v1/verify", body)).json;
      assert.deepEqual([results.length, results[0].verdict.id], [2, JSON.parse(games[0]).id]);
      assert.match(results[1].verdict.findings[0].message, /cut short/);
    }
  }));

test("slices keep the order, and a limit at the very end still stores nothing", () =>
  withDaemon({ ...trusting, config: "max-records = 2500\n" }, async (daemon) => {
    const whole = (await simulate(host, 3, "--hands", "1", "--seed", "4")).concat(untrusted, malformed);
    const lines = Array(500).fill(whole).flat();
    assert.equal((await daemon.post("/v1/games", await zstd([...lines, "{}"].join("\n")))).status, 413);
    assert.deepEqual((await daemon.get("/v1/games")).json.games, []);
    const { results } = (await daemon.post("/v1/games", await zstd(lines.join("\n")))).json;
    const expected = lines.map((line, i) => [JSON.parse(line).id, i % 5 > 2 ? "no" : i < 5 ? "new" : "duplicate"]);
    assert.deepEqual(results.map((result) => [result.id ?? result.verdict.id, result.stored]), expected);
  }));
