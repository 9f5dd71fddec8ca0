// The feed of two daemons that share a database.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { startDaemon, temporaryFolder, until } from "../e2e/harness.mjs";
import { metric } from "../e2e/sockets.mjs";
import { shortGames } from "../e2e/workload.mjs";
import { schemaUrl, startPostgres } from "./server.mjs";

test("a reader that waits at one daemon, or takes turns, gets what both store, once and in one order", async () => {
  const server = await startPostgres({ fsync: "off" });
  const args = ["--database", await schemaUrl(server.url, "feed")];
  const first = await startDaemon({ args });
  const data = join(temporaryFolder(), "data");
  cpSync(first.data, data, { recursive: true });
  const daemons = [first, await startDaemon({ args, data })];
  const lines = await shortGames(61);

  const waiting = Array.from({ length: 5 }, () => first.get("/v1/changes?wait=200"));
  await until(async () => (await metric(first, "jinhua_feed_waiters")) === 5);
  await daemons[1].post("/v1/games", lines.pop());
  for (const { json } of await Promise.all(waiting)) assert.equal(json.next, 1);

  const uploads = Promise.all(lines.map((line, i) => daemons[i % 2].post("/v1/games", line)));
  const read = [];
  for (let turn = 0, after = 0; after < 61; turn++) {
    const { json } = await daemons[turn % 2].get(`/v1/changes?after=${after}&limit=7&wait=200`);
    read.push(...json.changes);
    after = json.next;
  }
  await uploads;
  assert.equal(new Set(read.map(({ digest }) => digest)).size, 61);
  for (const daemon of daemons) {
    assert.deepEqual((await daemon.get("/v1/changes")).json.changes, read);
    assert.equal((await daemon.get("/v1/audit")).json.games, 61);
    await daemon.stop();
  }
  await server.stop();
});
