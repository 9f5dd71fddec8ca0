// One changed byte in the store's file, as a player, an organiser and an operator meet it.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { certify, eventGames, upload } from "./events.mjs";
import { jinhuad, sqliteOnly, until, withDaemon } from "./harness.mjs";
import { unpackRelease } from "./releases.mjs";
import { assertSound } from "./workload.mjs";

/** Flips a bit `offset` bytes into each copy of `pattern` in the store's file. */
function damage(data, pattern, offset) {
  const path = join(data, "store.db");
  const bytes = readFileSync(path);
  assert.ok(bytes.includes(pattern));
  for (let at = bytes.indexOf(pattern); at >= 0; at = bytes.indexOf(pattern, at + 1)) bytes[at + offset] ^= 1;
  writeFileSync(path, bytes);
}

/** No leaf's hash covers the account in a summary, nor any digest a signature in a record. */
function damageAccount(data, { id, started, players }) {
  const before = `${id}\0${started}\0`;
  damage(data, before + players[0].account, Buffer.byteLength(before));
}
const damageSignature = (data, { log }) => damage(data, Buffer.from(log.at(-1).sig, "hex"), 5);

async function assertDamaged(daemon, ...paths) {
  for (const path of paths) {
    const { status, text } = await daemon.get(path);
    assert.equal(status, 500, `${path}: ${text}`);
    assert.match(text, /the store is damaged: .*leaf \d+/);
  }
}

test("damage gets 500, is logged and counted, and an upload repairs it", sqliteOnly, async () => {
  const games = await eventGames("cup", 4);
  const { data, digests, table } = await withDaemon({}, async (daemon) => {
    await upload(daemon, games);
    await certify(daemon, "cup");
    const { games: listed } = (await daemon.get("/v1/games")).json;
    const digests = games.map((game) => listed.find(({ id }) => id === game.id).digest);
    return { data: daemon.data, digests, table: (await daemon.get("/v1/tables")).json.tables[0].id };
  });
  damageSignature(data, games[0]);
  await withDaemon({ data }, async (daemon) => {
    const game = `/v1/games/${digests[0]}`;
    await assertDamaged(daemon, `${game}/record`, `${game}/replay`, `/v1/tables/${table}/bundle`);
    assert.match((await daemon.get("/metrics")).text, /^jinhua_store_damage_total 3$/m);
    await until(() => /the store is damaged/.test(daemon.log));
  });
  damageAccount(data, games[1]);
  await withDaemon({ data }, async (daemon) => {
    const game = `/v1/games/${digests[1]}`;
    await assertDamaged(daemon, game, `${game}/receipt`, "/v1/games", "/v1/standings?event=cup");
    assert.equal((await daemon.post("/v1/tables", { event: "cup" })).status, 500);
    assert.equal((await daemon.get(`/v1/games/${digests[2]}`)).status, 200);
    await upload(daemon, games);
    assert.equal((await daemon.get(`/v1/tables/${table}/bundle`)).status, 200);
  });
  await assertSound(["--data", data]);
});

test("an upgrade does not vouch for what was damaged before it", sqliteOnly, async () => {
  const { digests, records } = await withDaemon({ data: (await unpackRelease("0.1.0")).data }, async (daemon) => {
    const digests = (await daemon.get("/v1/games?status=verified&limit=2")).json.games.map(({ digest }) => digest);
    const replies = await Promise.all(digests.map((digest) => daemon.get(`/v1/games/${digest}/record`)));
    return { digests, records: replies.map(({ json }) => json) };
  });
  const { data } = await unpackRelease("0.1.0");
  damageSignature(data, records[0]);
  damageAccount(data, records[1]);
  await withDaemon({ data, args: records.flatMap(({ host }) => ["--trust", host.key]) }, async (daemon) => {
    const standings = `/v1/standings?event=${encodeURIComponent(records[1].event)}`;
    await assertDamaged(daemon, `/v1/games/${digests[0]}/record`, `/v1/games/${digests[1]}`, standings);
    assert.equal((await jinhuad(["fsck", "--data", data])).status, 1);
    await upload(daemon, records);
  });
  await assertSound(["--data", data]);
});
