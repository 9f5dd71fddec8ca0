// Pruning drops moves and nothing else, and an upload brings them back.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { outputOf, startDaemon, temporaryFolder, until, upkeep, withDaemon } from "./harness.mjs";
import { asHostSigned } from "./host_signed.mjs";
import { restoredFrom, shortGames } from "./workload.mjs";

const LATER = "2100-01-01T00:00:00Z";

const prune = (daemon, ...args) => outputOf(upkeep(daemon.data, "prune", "--before", LATER, ...args));

async function send(daemon, lines) {
  const { json } = await daemon.post("/v1/games", lines.join("\n"));
  return json.results.map(({ verdict }) => verdict.digest);
}

const statusOf = async (daemon, digest, part) => (await daemon.get(`/v1/games/${digest}/${part}`)).status;

test("verdicts, receipts and standings stay, the moves answer 410, and the written files restore them", () =>
  withDaemon({}, async (daemon) => {
    const [digest] = await send(daemon, await shortGames(230));
    const paths = [`/v1/games/${digest}`, `/v1/games/${digest}/receipt`, "/v1/standings?event=simulated"];
    const read = () => Promise.all(paths.map(async (path) => (await daemon.get(path)).text));
    const [before, record] = [await read(), (await daemon.get(`/v1/games/${digest}/record`)).text];
    const to = join(temporaryFolder(), "old");
    assert.equal(await prune(daemon, "--to", to), "Games pruned: 230\n");
    assert.equal(await prune(daemon, "--to", to), "Games pruned: 0\n");
    assert.deepEqual(await read(), before);
    for (const part of ["record", "replay"]) assert.equal(await statusOf(daemon, digest, part), 410);
    assert.match((await upkeep(daemon.data, "fsck")).stdout, /is sound.*pruned: 230/s);

    assert.ok(readdirSync(to).every((name) => name.endsWith(".jsonl.zst")));
    assert.equal((await daemon.jinhua(["upload", to])).status, 0);
    assert.equal((await daemon.get(`/v1/games/${digest}/record`)).text, record);
    assert.deepEqual(await read(), before);
    assert.doesNotMatch((await upkeep(daemon.data, "fsck")).stdout, /pruned|fault/);
    assert.doesNotMatch(daemon.log, /repaired/);
  }));

test("only games that started before the time go", () =>
  withDaemon({}, async (daemon) => {
    const lines = await shortGames(3);
    const digests = await send(daemon, lines);
    await upkeep(daemon.data, "prune", "--before", JSON.parse(lines[1]).started);
    assert.deepEqual(await Promise.all(digests.map((digest) => statusOf(daemon, digest, "record"))), [410, 200, 200]);
  }));

test("games that are held or certified stay unless they are asked for", () =>
  withDaemon({}, async (daemon) => {
    const lines = await shortGames(4);
    await send(daemon, [...lines, ...(await shortGames(1, "--seed", "other", "--rule", "base=3"))]);
    const { json } = await daemon.get("/v1/standings?event=simulated");
    const held = json.games.filter((game) => game.treatment === "held").length;
    assert.ok(held > 0);
    assert.match(await prune(daemon), new RegExp(`pruned: ${5 - held}\nKept, held.*: ${held}\n$`));
    await send(daemon, lines);
    assert.equal((await daemon.post("/v1/tables", { event: "simulated", allow_held: true })).status, 201);
    assert.match(await prune(daemon, "--held"), /pruned: 0\nKept, in a certified table.*: 5\n$/);
    assert.equal(await prune(daemon, "--held", "--certified"), "Games pruned: 5\n");
  }));

test("a folder that cannot be written stops it before any move is dropped", () =>
  withDaemon({}, async (daemon) => {
    const [digest] = await send(daemon, await shortGames(1));
    const { status } = await upkeep(daemon.data, "prune", "--before", LATER, "--to", join(daemon.data, "admin.token"));
    assert.equal(status, 2);
    assert.equal(await statusOf(daemon, digest, "record"), 200);
  }));

test("backup, restore and reverify take pruned games as they are", async () => {
  const daemon = await startDaemon();
  await send(daemon, await shortGames(2));
  await prune(daemon);
  await daemon.stop();
  const { status, stdout } = await upkeep(daemon.data, "reverify");
  assert.equal(status, 0);
  assert.match(stdout, /pruned or erased: 2 games/);
  assert.match((await upkeep(await restoredFrom(daemon.data), "fsck")).stdout, /is sound.*pruned: 2/s);
});

test("keep-moves spares an old game that has only just arrived", async () => {
  let daemon = await startDaemon();
  const old = asHostSigned(JSON.parse((await shortGames(1))[0]), (record) => (record.started = "2020-01-01T00:00:00Z"));
  const [digest] = await send(daemon, [JSON.stringify(old)]);
  await daemon.stop();
  daemon = await daemon.restart({ args: ["--keep-moves", "1"] });
  await until(() => daemon.log.includes("games pruned: 0;"));
  assert.equal(await statusOf(daemon, digest, "record"), 200);
  await daemon.stop();
});
