// The store through the real programs: crashes, a disk that fills, backup, restore, fsck and reverify.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  jinhua, jinhuad, outputOf, run, sqliteOnly, startDaemon, storeArguments, temporaryFile, temporaryFolder, until,
  withDaemon,
} from "./harness.mjs";
import { Workload, assertSound, headOf, killRepeatedly, shortGames, smallStore } from "./workload.mjs";

const lines = await shortGames(400);
const newPath = (name) => join(temporaryFolder(), name);

const succeed = (args) => outputOf(jinhuad(args));

async function assertRefused(args, reason) {
  const { status, stderr } = await jinhuad(args);
  assert.equal(status, 2);
  assert.match(stderr, reason);
}

const assertChecks = (key, bytes) => outputOf(jinhua(["check", "--key", key.trim(), temporaryFile("evidence", bytes)]));

const smallStoreArguments = async () => storeArguments(await smallStore());

test("kill -9 during uploads, rulings and certifying loses nothing", async () => {
  assert.ok((await killRepeatedly(8)).digests.length >= 8);
});

test("a second daemon on the folder refuses to start, and so does reverify", sqliteOnly, () =>
  withDaemon({}, async (daemon) => {
    await assertRefused(["--data", daemon.data, "--listen", "127.0.0.1:0"], /in use by another jinhuad/);
    await assertRefused(["reverify", "--data", daemon.data], /in use by another jinhuad/);
    assert.equal((await daemon.post("/v1/games", lines[0])).status, 200);
  }));

test("when its files can grow no more, uploads are refused, reads go on, and it recovers", sqliteOnly, () =>
  withDaemon({}, async (daemon) => {
    const limit = (bytes) => run("prlimit", [`--pid=${daemon.child.pid}`, `--fsize=${bytes}:`]);
    const { digest } = (await daemon.post("/v1/games", lines[0])).json.results[0].verdict;
    await limit(statSync(join(daemon.data, "store.db-wal")).size + 10000);
    const batch = lines.slice(1, 50).join("\n");
    assert.ok([503, 507].includes((await daemon.post("/v1/games", batch)).status));
    for (const path of [`/v1/games/${digest}`, `/v1/games/${digest}/receipt`, "/v1/games"])
      assert.equal((await daemon.get(path)).status, 200);
    await limit("unlimited");
    const { json } = await daemon.post("/v1/games", batch);
    assert.deepEqual(new Set(json.results.map(({ stored }) => stored)), new Set(["new"]));
    await assertSound(["--data", daemon.data]);
  }));

test("a backup of a busy daemon is restored under a new name, and old proofs still hold", async () => {
  const [backup, data] = [newPath("backup"), newPath("restored")];
  const [early, busy] = [new Workload(lines.slice(0, 40)), new Workload(lines.slice(40, -1))];
  const old = await withDaemon({}, async (daemon) => {
    await early.runUntil(daemon, until(() => !early.unsent.length && early.tables.length && early.rulings.length));
    await busy.runUntil(daemon, succeed(["backup", ...(await storeArguments(daemon.data)), backup]));
    const late = await daemon.post("/v1/games", lines.at(-1));
    const bundle = await daemon.get(`/v1/tables/${early.tables[0].id}/bundle`);
    const key = (await daemon.get("/v1/key")).text;
    return { key, token: daemon.token, late: late.json.results[0], bundle: bundle.bytes };
  });
  assert.deepEqual(readdirSync(backup).sort(), ["admin.token", "daemon.key", "store.db"]);
  assert.equal(statSync(backup).mode & 0o777, 0o700);
  await assertSound(["--data", backup]);
  await assertRefused(["--data", backup, "--listen", "127.0.0.1:0"], /is a backup/);

  const report = await succeed(["restore", ...(await storeArguments(data)), backup]);
  await withDaemon({ data }, async (daemon) => {
    const key = (await daemon.get("/v1/key")).text;
    assert.ok(report.includes(key));
    assert.equal(daemon.token, old.token);
    await early.audit(daemon);
    const [again] = (await daemon.post("/v1/games", lines.at(-1))).json.results;
    assert.equal(again.stored, "new");
    assert.notEqual(headOf(again.receipt).name, headOf(old.late.receipt).name);
    await assertChecks(key, again.receipt);
    await assertChecks(old.key, old.late.receipt);
    await assertChecks(old.key, old.bundle);
    assert.deepEqual((await daemon.get(`/v1/tables/${early.tables[0].id}/bundle`)).bytes, old.bundle);
  });
  await assertSound(await storeArguments(data));
});

test("backup and restore overwrite nothing, and each restore has a name of its own", async () => {
  const [store, other, backup] = [await smallStoreArguments(), await smallStoreArguments(), newPath("backup")];
  await succeed(["backup", ...store, `${backup}/`]);
  await assertRefused(["backup", ...store, backup], /exists already/);
  await assertRefused(["restore", ...store, backup], /a store there already/);
  await assertRefused(["restore", ...other, backup], /the key of another store/);
  const restore = async () => succeed(["restore", ...(await storeArguments(newPath("data"))), backup]);
  assert.notEqual(await restore(), await restore());
  await assertSound(store);
});

test("--keep removes the oldest backups and what a killed run left, and nothing else", async () => {
  const [store, folder] = [await smallStoreArguments(), temporaryFolder()];
  mkdirSync(join(folder, "2001-01-01T000000.000Z.0123abcd.unfinished"));
  writeFileSync(join(folder, "notes.txt"), "");
  const made = [];
  for (let i = 0; i < 3; i++)
    made.push((await succeed(["backup", ...store, "--keep", "2", folder])).match(/\d{4}-\S+Z/)[0]);
  assert.deepEqual(readdirSync(folder).sort(), [...made.slice(1), "notes.txt"]);
});

test("a command given the wrong folder says so, and makes no store", async () => {
  const data = newPath("nothing");
  for (const args of [["fsck"], ["reverify"], ["backup", newPath("backup")]])
    await assertRefused([...args, "--data", data], /holds no store/);
  await assertRefused(["restore", "--data", data, newPath("backup")], /holds no store/);
  await assertRefused(["migrate", "--data", data], /give --database/);
  assert.ok(!existsSync(data));
});

test("reverify leaves right verdicts alone", async () => {
  assert.match(await succeed(["reverify", ...(await smallStoreArguments())]), /5 games, 0 changed/);
});

test("an older store.db put back by hand is refused, until it is restored under a new name", sqliteOnly, async () => {
  const store = await smallStoreArguments();
  const [saved, backup, data] = ["store.db", "backup", "data"].map(newPath);
  const file = join(store[1], "store.db");
  cpSync(file, saved);
  await withDaemon({ data: store[1] }, (daemon) => daemon.post("/v1/games", lines[9]));
  cpSync(saved, file);
  await assert.rejects(startDaemon({ data: store[1] }), /shorter than the checkpoint/);
  await succeed(["backup", ...store, backup]);
  await succeed(["restore", "--data", data, backup]);
  await withDaemon({ data }, async (daemon) => assert.equal((await daemon.get("/v1/games")).json.games.length, 5));
});

const changes = [
  // Facts begin with their version, the engine, the status (5 is verified, 3 flagged) and two flags.
  // eslint-disable-next-line no-control-regex
  ["a served verdict", /\x01(.)\x05\x01\x01/gs, "\x01$1\x03\x01\x01", /the verdict of game [0-9a-f]{64}/],
  ["a ruling", "the real reason", "a forged reason", /leaf 5 is damaged/],
  ["a certificate", "jinhua-certificate/2", "jinhua-certificate/7", /table [0-9a-f]{64} is damaged/],
];
for (const [what, before, after, fault] of changes) {
  test(`fsck finds bytes changed in ${what}`, sqliteOnly, async () => {
    const store = await smallStoreArguments();
    await withDaemon({ data: store[1] }, async (daemon) => {
      const [{ digest }] = (await daemon.get("/v1/games")).json.games;
      await daemon.post(`/v1/games/${digest}/rulings`, { referee: "R", reason: "the real reason", exclude: true });
      await daemon.post("/v1/tables", { event: "simulated" });
    });
    const file = join(store[1], "store.db");
    writeFileSync(file, readFileSync(file, "latin1").replaceAll(before, after), "latin1");
    const { status, stdout } = await jinhuad(["fsck", ...store]);
    assert.equal(status, 1);
    assert.match(stdout, fault);
  });
}
