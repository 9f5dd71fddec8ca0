// Long replies go out piece by piece, as fast as the client takes them.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { startDaemon, until } from "./harness.mjs";
import { head, metric, open } from "./sockets.mjs";

let daemon, path, expected;
before(async () => {
  daemon = await startDaemon();
  const players = [{ account: "a" }, { account: "b" }];
  const result = { event: "e", started: "2027-03-01T00:00:00Z", players, points: [1, -1], referee: "r" };
  const results = Array.from({ length: 3000 }, (_, i) => ({ ...result, id: `g${i}`, reason: "long ".repeat(399) + i }));
  assert.equal((await daemon.post("/v1/results", { results })).status, 201);
  const { json } = await daemon.post("/v1/tables", { event: "e" });
  [path, expected] = [`/v1/tables/${json.id}/table.json`, json.files["table.json"]];
});
after(() => daemon.stop());

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const ask = (method) => head(`${method} ${path}`, `Authorization: Bearer ${daemon.token}`);

test("a client that stalls holds one piece, and then gets the whole", async () => {
  const socket = (await open(daemon)).pause();
  socket.write(ask("GET").replace("HTTP/1.1", "HTTP/1.0"));
  await until(() => metric(daemon, "jinhua_queued_bytes"));
  await sleep(300);
  assert.ok((await metric(daemon, "jinhua_queued_bytes")) <= 1 << 20);
  const text = await socket.resume().received;
  assert.equal(sha256(Buffer.from(text.slice(text.indexOf("\r\n\r\n") + 4), "latin1")), expected);
});

test("clients that leave free their threads", async () => {
  for (let i = 0; i < 8; i++) {
    const socket = await open(daemon);
    socket.once("data", () => socket.destroy()).write(ask("GET"));
    await socket.received;
  }
  assert.equal(sha256((await daemon.get(path)).bytes), expected);
});

test("HEAD gets the head alone", async () => {
  const socket = await open(daemon);
  socket.write(ask("HEAD"));
  assert.match(await socket.received, /^HTTP\/1\.1 200 OK\r\n(.+\r\n)+\r\n$/);
});
