// Nothing is signed that a failover to the synchronous standby would lose; and a role's limits do not stop upkeep.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { jinhuad, temporaryFolder, until, withDaemon } from "../e2e/harness.mjs";
import { headOf, shortGames } from "../e2e/workload.mjs";
import { psql, schemaUrl, startPostgres } from "./server.mjs";

// With this default, a daemon that did not ask for more would never wait for the standby.
const primary = await startPostgres({ synchronous_commit: "local", synchronous_standby_names: "walreceiver" });
const standby = await startPostgres({}, primary);
const lines = await shortGames(3);

const WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";
const someoneWaits = () => until(async () => (await psql(primary.url, `SELECT count(*) ${WAITING}`)) !== "0");

/** Gives the status of a request that must wait for the standby, once `interrupt` has ended that wait. */
async function interrupted(reply, interrupt = () => psql(primary.url, `SELECT pg_cancel_backend(pid) ${WAITING}`)) {
  const first = await Promise.race([reply, someoneWaits().then(() => null)]);
  assert.equal(first?.text, undefined, "it was answered without the standby");
  await interrupt();
  return (await reply).status;
}

test("upkeep does not inherit statement_timeout", async () => {
  const url = await schemaUrl(primary.url, "limited");
  const data = await withDaemon({ args: ["--database", url] }, (daemon) => daemon.data);
  const store = ["--data", data, "--database", `${url}%20-cstatement_timeout%3D300`];
  for (const command of [["fsck"], ["reverify"], ["backup", join(temporaryFolder(), "copy")]]) {
    const held = psql(url, "BEGIN; LOCK TABLE ledger; SELECT pg_sleep(1); COMMIT");
    await until(async () => await psql(url, "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep'"));
    const { status, stderr } = await jinhuad([...command, ...store]);
    assert.equal(status, 0, stderr);
    await held;
  }
});

test("a commit that the standby lacks gets no receipt and no checkpoint until the standby has it", async () => {
  const { data, receipt } = await withDaemon({ args: ["--database", primary.url] }, async (daemon) => {
    const upload = (line) => daemon.post("/v1/games", line);
    const { digest } = (await upload(lines[0])).json.results[0].verdict;
    await standby.stop();
    assert.equal(await interrupted(upload(lines[1]), () => primary.stop()), 503);
    await primary.start();
    assert.equal(await psql(primary.url, "SELECT count(*) FROM leaves"), "2");
    assert.equal(await interrupted(upload(lines[1])), 503);
    for (const path of ["/v1/checkpoint", `/v1/games/${digest}/receipt`])
      assert.equal(await interrupted(daemon.get(path)), 503);

    await standby.start();
    const [{ stored, receipt }] = (await upload(lines[1])).json.results;
    assert.equal(stored, "duplicate");
    await primary.stop("immediate");
    return { data: daemon.data, receipt };
  });
  await standby.promote();
  await withDaemon({ data, args: ["--database", standby.url] }, async (daemon) => {
    assert.deepEqual(headOf((await daemon.get("/v1/checkpoint")).text), headOf(receipt));
  });
});
