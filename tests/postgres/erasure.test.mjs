// What an erasure leaves in PostgreSQL's own files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root, run, withDaemon } from "../e2e/harness.mjs";
import { shortGames } from "../e2e/workload.mjs";
import { psql, startPostgres } from "./server.mjs";

test("after the manual's statements, an erased player's name is in no table's file and in no statistics", async () => {
  const server = await startPostgres({ fsync: "off", autovacuum: "off" });
  const tables = join(await psql(server.url, "SHOW data_directory"), "base");
  const filesWithName = async () => (await run("grep", ["-rlF", "Okafor", tables])).stdout;
  await withDaemon({ args: ["--database", server.url] }, async (daemon) => {
    await daemon.post("/v1/games", (await shortGames(200)).join("\n"));
    for (const statement of ["ANALYZE", "CHECKPOINT"]) await psql(server.url, statement);
    assert.notEqual(await filesWithName(), "");
    assert.equal((await daemon.jinhua(["erase", "--account", "0006", "--reason", "Asked", "--yes"])).status, 0);
    const manual = readFileSync(join(root, "systemd/privacy.md"), "utf8");
    for (const [, statement] of manual.matchAll(/ -c '(.+?)'/g)) await psql(server.url, statement);
    assert.equal(await filesWithName(), "");
  });
  await server.stop();
});
