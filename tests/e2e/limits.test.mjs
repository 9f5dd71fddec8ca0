// Each limit refuses, stores nothing, and leaves room for an honest upload.
import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { honestGame, zstd } from "./games.mjs";
import { until, withDaemon } from "./harness.mjs";
import { head, metric, open, parseReplies } from "./sockets.mjs";

const { line: game, record } = await honestGame();
const MiB = 1 << 20;
const bomb = Buffer.concat(Array(257).fill(await zstd(Buffer.alloc(MiB, " "))));

async function assertTooLarge(daemon, body, cause) {
  const { status, json } = await daemon.post("/v1/games", body);
  assert.equal(status, 413);
  assert.match(json.detail, cause);
  assert.deepEqual((await daemon.get("/v1/games")).json.games, []);
}

const assertUploads = async (daemon) => assert.equal((await daemon.post("/v1/games", game)).status, 200);

test("the standard limits", () =>
  withDaemon({}, async (daemon) => {
    const first = await zstd(game);
    const signed = JSON.stringify({ ...record, log: withStrayEntries(33000, { sig: "00".repeat(64) }) });
    await assertTooLarge(daemon, Buffer.alloc(32 * MiB + 1, " "), /33554432 bytes as sent/);
    await assertTooLarge(daemon, Buffer.concat([first, bomb]), /268435456 bytes unpacked/);
    await assertTooLarge(daemon, Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(MiB, " ")))), /unpacked/);
    await assertTooLarge(daemon, game + "{}".repeat(10000), /records.*10000/);
    await assertTooLarge(daemon, await zstd(game + signed + signed), /signatures.*65536/);
    await assertTooLarge(daemon, await zstd(`${game}{"id":${" ".repeat(16 * MiB)}"x"}`), /record/);
    await assertTooLarge(daemon, await zstd(game, "--long=27"), /window/);
    assert.equal((await daemon.post("/v1/games", game + "{}".repeat(9999))).json.results.length, 10000);
  }));

/** The game's log with entries added to its first hand, each of which is a finding. */
function withStrayEntries(count, members) {
  const end = record.log.findIndex((entry) => entry.act === "settle");
  return [...record.log.slice(0, end), ...Array(count).fill({ act: "abort", ...members }), ...record.log.slice(end)];
}

test("each limit is a setting, and what is exactly at it passes", async () => {
  const bytes = Buffer.byteLength(game);
  const signatures = record.log.filter((entry) => entry.sig).length;
  const over = { "max-record": `{ ${game.slice(1)}`, "max-upload": `${game} `, "max-unpacked": await zstd(`${game} `) };
  const limits = { "max-upload": bytes, "max-unpacked": bytes, "max-record": bytes, "max-records": 1 };
  for (const [name, limit] of Object.entries({ ...limits, "max-signatures": signatures })) {
    await withDaemon({ config: `${name} = ${limit}\n` }, async (daemon) => {
      await assertTooLarge(daemon, over[name] ?? game + game, /./);
      await assertUploads(daemon);
    });
  }
});

test("a small request cannot buy a huge reply", () =>
  withDaemon({}, async (daemon) => {
    const log = withStrayEntries(30000).filter((entry) => entry.act !== "join");
    const unsigned = (name, value) => (/^(key|commit|secret|salt|sig)$/.test(name) ? undefined : value);
    const transcript = JSON.stringify({ ...record, log }, unsigned);
    for (const copies of [1, 4]) {
      const { status, json } = await daemon.post("/v1/verify", await zstd(transcript.repeat(copies)));
      assert.equal(status, 413);
      assert.match(json.detail, /findings/);
    }
  }));

test("at the cap on connections the longest idle goes, and a newcomer is served", () =>
  withDaemon({ args: ["--max-connections", "20"] }, async (daemon) => {
    const sockets = [];
    for (let i = 0; i < 60; i++) {
      sockets.push(await open(daemon));
      if (i % 2) sockets[i].write("POST /v1/games HTTP/1.1\r\n");
    }
    await assertUploads(daemon);
    await sockets[0].received;
    assert.ok((await metric(daemon, "jinhua_connections")) <= 20);
    for (const socket of sockets) socket.destroy();
  }));

test("stalled large uploads give way, with 503 and Retry-After", () =>
  withDaemon({ args: ["--max-upload", "2MiB", "--max-queued", "8MiB"] }, async (daemon) => {
    const sockets = await Promise.all(Array.from({ length: 16 }, () => open(daemon)));
    for (const socket of sockets) {
      socket.write(head("POST /v1/games", `Content-Length: ${2 * MiB}`));
      socket.write(Buffer.alloc(2 * MiB - 1, " "));
    }
    await until(() => sockets.filter((socket) => socket.text).length >= 12);
    const [refusal] = parseReplies(sockets.find((socket) => socket.text).text);
    assert.deepEqual([refusal.status, refusal.headers["retry-after"]], [503, "1"]);
    await assertUploads(daemon);
    assert.equal((await daemon.post("/v1/games", game + " ".repeat(MiB))).status, 200);
    assert.ok((await metric(daemon, "jinhua_queued_bytes")) <= 8 * MiB);
    for (const socket of sockets) socket.destroy();
  }));

test("an upload that alone needs more memory than there is gets 413", () =>
  withDaemon({ args: ["--max-upload", "512KiB", "--max-queued", "1MiB"] }, async (daemon) => {
    await assertTooLarge(daemon, await zstd(game.repeat(800)), /memory/);
  }));

test("a flood of bombs fills only its own client's queue", () =>
  withDaemon({ args: ["--proxy", "127.0.0.1", "--max-client-requests", "32"] }, async (daemon) => {
    const as = (client) => ({ headers: { "x-forwarded-for": `203.0.113.9, ${client}` } });
    const flood = Array.from({ length: 24 }, () => daemon.post("/v1/games", bomb, as("192.0.2.1")));
    const large = await zstd(game + " ".repeat(5 * MiB));
    assert.equal((await daemon.post("/v1/games", game, as("192.0.2.1"))).status, 200);
    assert.equal((await daemon.post("/v1/games", large, as("192.0.2.2"))).status, 200);
    const replies = await Promise.all(flood);
    assert.deepEqual([...new Set(replies.map((reply) => reply.status))].sort(), [413, 503]);
    assert.equal(replies.find((reply) => reply.status === 503).headers.get("retry-after"), "1");
    await until(() => daemon.log.includes("192.0.2.2 POST /v1/games 200"));
  }));
