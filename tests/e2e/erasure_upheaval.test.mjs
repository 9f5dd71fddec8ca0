// Erasing and pruning beside uploads, and when they are killed.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { ACCOUNT, assertGone, standingsOf, withPerson } from "./erasures.mjs";
import { eventGames, upload } from "./events.mjs";
import { build, launch, startDaemon, storeArguments, temporaryFolder, until, upkeep, withDaemon } from "./harness.mjs";
import { shortGames } from "./workload.mjs";

const REQUEST = { account: ACCOUNT, reason: "Asked", confirm: true };
const ownGames = async (count) => (await eventGames("cup", count)).map((record) => withPerson(record, 0));

test("uploads beside an erasure are all stored, and those of erased games bring nothing back", () =>
  withDaemon({}, async (daemon) => {
    const [own, others] = [await ownGames(20), await eventGames("other", 60, "--seed", "other")];
    await upload(daemon, own);
    const send = async () => {
      for (let record; (record = others.pop()); ) {
        const { json, text } = await daemon.post("/v1/games", [record, own[others.length % own.length]]);
        assert.equal(json.results?.[0].stored, "new", text);
      }
    };
    const [{ status, text }] = await Promise.all([daemon.post("/v1/erasures", REQUEST), send(), send(), send()]);
    assert.equal(status, 201, text);
    assert.equal((await daemon.get("/v1/standings?event=other")).json.games.length, 60);
    await assertGone(daemon);
  }));

test("an erasure that is killed is done whole or not at all, and sending it again finishes it", async () => {
  let daemon = await startDaemon();
  await upload(daemon, await ownGames(60));
  for (const milliseconds of [2, 5, 10, 20, 40]) {
    const erasing = daemon.post("/v1/erasures", REQUEST).catch(() => {});
    await sleep(milliseconds);
    await daemon.kill();
    await erasing;
    daemon = await daemon.restart();
    assert.ok([0, 60].includes((await standingsOf(daemon)).games.filter(({ erased }) => erased).length));
  }
  assert.equal((await daemon.post("/v1/erasures", REQUEST)).json.erased, true);
  await assertGone(daemon);
  await daemon.stop();
});

test("pruning that is killed has written out every game that it dropped", () =>
  withDaemon({}, async (daemon) => {
    const { json } = await daemon.post("/v1/games", (await shortGames(650)).join("\n"));
    const to = join(temporaryFolder(), "old");
    const args = ["--before", "2100-01-01T00:00:00Z", "--to", to];
    const child = launch(join(build, "jinhuad"), ["prune", ...(await storeArguments(daemon.data)), ...args]);
    const exited = new Promise((resolve) => child.on("exit", resolve));
    await until(async () => (await daemon.get(`/v1/games/${json.results[0].verdict.digest}/record`)).status === 410);
    child.kill("SIGKILL");
    await exited;
    assert.equal((await upkeep(daemon.data, "prune", ...args)).status, 0);
    assert.match((await upkeep(daemon.data, "fsck")).stdout, /is sound.*pruned: 650/s);
    assert.equal((await daemon.jinhua(["upload", to])).status, 0);
    assert.doesNotMatch((await upkeep(daemon.data, "fsck")).stdout, /pruned|fault/);
  }));
