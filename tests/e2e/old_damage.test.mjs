// An index that was damaged before the upgrade, when nothing could tell, never changes a table unnoticed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { run, sqliteOnly, withDaemon } from "./harness.mjs";
import { unpackRelease } from "./releases.mjs";
import { assertSound } from "./workload.mjs";

/** Changes the first release's store, upgrades it, and gives {data, status, games} of its standings. */
async function standingsAfter(statement) {
  const { data } = await unpackRelease("0.1.0");
  if (statement) {
    const { stdout, stderr } = await run("sqlite3", [join(data, "store.db"), `${statement}; SELECT changes()`]);
    assert.ok(Number(stdout) > 0, stderr);
  }
  const { status, json } = await withDaemon({ data }, (daemon) => daemon.get("/v1/standings?event=simulated"));
  return { data, status, games: json.games };
}

test("the upgrade restores the rows that lead to results, rulings and conflicts", sqliteOnly, async () => {
  const { games } = await standingsAfter();
  for (const statement of [
    "DELETE FROM results",
    "UPDATE results SET event = 'simulatec'",
    "UPDATE results SET leaf = 3",
    "DELETE FROM rulings",
    "UPDATE rulings SET leaf = leaf + 1",
    "DELETE FROM conflicts",
    "DELETE FROM conflicts WHERE game = 0",
  ]) {
    const after = await standingsAfter(statement);
    assert.deepEqual(after.games, games, statement);
    await assertSound(["--data", after.data]);
  }
});

test("an event whose games or leaves the upgrade cannot vouch for has no standings", sqliteOnly, async () => {
  for (const statement of [
    "UPDATE games SET digest = zeroblob(32) WHERE game = 5",
    "DELETE FROM games WHERE game = 5",
    "DELETE FROM leaves WHERE leaf = 5",
    "UPDATE leaves SET body = x'00' WHERE leaf IN (SELECT leaf FROM results)",
    "UPDATE leaves SET body = x'00' WHERE leaf IN (SELECT leaf FROM rulings)",
    "UPDATE leaves SET kind = 77 WHERE leaf IN (SELECT leaf FROM rulings)",
    "DELETE FROM events WHERE name = 'simulated'",
  ])
    assert.equal((await standingsAfter(statement)).status, 500, statement);
});

test("a game whose row leads to a leaf of another kind is damaged after the upgrade too", sqliteOnly, async () => {
  const { data, digests } = await unpackRelease("0.1.0");
  const statement = "UPDATE games SET game = (SELECT leaf FROM rulings) WHERE game = 5";
  assert.equal((await run("sqlite3", [join(data, "store.db"), statement])).status, 0);
  await withDaemon({ data }, async (daemon) => {
    for (const part of ["", "/receipt", "/record"])
      assert.equal((await daemon.get(`/v1/games/${digests[5]}${part}`)).status, 500, part);
  });
});
