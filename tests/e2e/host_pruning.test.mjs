// A host's records folder is pruned only when asked, loses nothing on the way out, and never frees an id.
import assert from "node:assert/strict";
import { copyFileSync, existsSync, readFileSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { jinhua, jsonLines, temporaryFile, temporaryFolder, until } from "./harness.mjs";
import { playGame, startHost, stopAll } from "./live.mjs";

after(stopAll);

const FUTURE = "2999-01-01T00:00:00Z";

async function storeGame(host, id) {
  const { table } = await playGame(host, id);
  const finished = await until(() => host.event("finished", id));
  await until(async () => (await host.ask(), host.tables.length === 0));
  return { ...finished, opening: table.opening };
}

const prune = (host, ...args) => jinhua(["prune", "--records", join(host.data, "records"), ...args]);

async function assertRefused(host, { table, opening }) {
  await host.ask(opening);
  assert.equal(host.event("error", table).code, "id_in_use");
}

/** Makes a game and its file as old as this. Its signatures no longer hold, which pruning does not ask. */
function age(file, days) {
  const then = new Date(Date.now() - days * 86400e3);
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), started: then.toISOString() }));
  utimesSync(file, then, then);
}

test("games are written out and removed beside a running host, which still refuses their ids", async () => {
  const host = await startHost();
  const games = [await storeGame(host, "第一桌"), await storeGame(host, "b")];
  const strays = ["copy.json", "notes.json"].map((name) => join(host.data, "records", name));
  copyFileSync(games[0].file, strays[0]);
  writeFileSync(strays[1], "{}");
  assert.equal((await prune(host, "--before", "2020-01-01T00:00:00Z")).stdout, "Games removed: 0\n");

  const blocked = await prune(host, "--before", FUTURE, "--to", join(temporaryFile("file", ""), "old"));
  assert.equal(blocked.status, 2);
  assert.ok(games.every(({ file }) => existsSync(file)));

  const old = join(temporaryFolder(), "old");
  assert.equal((await prune(host, "--before", FUTURE, "--to", old)).stdout, "Games removed: 2\n");
  assert.deepEqual([...games.map(({ file }) => file), ...strays].map(existsSync), [false, false, true, true]);
  const verified = await jinhua(["verify", "--json", "--trust", host.key, old]);
  assert.equal(verified.status, 0);
  const digests = (list) => list.map(({ digest }) => digest).sort();
  assert.deepEqual(digests(jsonLines(verified.stdout)), digests(games));

  await assertRefused(host, games[0]);
  const again = await host.crash();
  await assertRefused(again, games[1]);
  await storeGame(again, "c");
  await again.stop();
});

test("--keep-days removes only the older games, and nothing goes without it", async () => {
  const host = await startHost();
  const [older, newer] = [await storeGame(host, "older"), await storeGame(host, "newer")];
  age(older.file, 31);
  age(newer.file, 29);
  const unasked = await host.crash();
  await unasked.stop();
  assert.ok(existsSync(older.file));

  const old = join(temporaryFolder(), "old");
  const pruning = await startHost({ data: host.data, args: ["--keep-days", "30", "--prune-to", old] });
  await until(() => !existsSync(older.file));
  await assertRefused(pruning, older);
  await pruning.stop();
  assert.ok(existsSync(newer.file));
  assert.equal(readdirSync(old).length, 1);
});

test("the id of a damaged record is still refused", async () => {
  const host = await startHost();
  const game = await storeGame(host, "t");
  writeFileSync(game.file, "{");
  await assertRefused(host, game);
  await host.stop();
});
