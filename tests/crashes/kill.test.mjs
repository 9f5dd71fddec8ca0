import assert from "node:assert/strict";
import { test } from "node:test";

import { jinhua, withDaemon } from "../e2e/harness.mjs";
import { unpackRelease, verdictsOf } from "../e2e/releases.mjs";
import { assertExtends, killRepeatedly, seededRandom } from "../e2e/workload.mjs";
import { killThroughMigration } from "./migration.mjs";

const [KILLS, LEAST_IN_EACH_STEP] = [200, 25];

/** A receipt's leaf and index. Its proof and its checkpoint change as the ledger grows. */
const leafOf = (receipt) => receipt.match(/^extra .+\nindex \d+$/m)[0];

/** The daemon has all that the first release stored, and its verdicts are those of an upgrade that was not killed. */
async function assertWhole(daemon, release, verdicts) {
  const { "/v1/checkpoint": checkpoint, ...served } = release.served;
  for (const [path, text] of Object.entries(served)) {
    const lasting = path.endsWith("/receipt") ? leafOf : String;
    assert.equal(lasting((await daemon.get(path)).text), lasting(text), path);
  }
  await assertExtends(daemon, checkpoint);
  assert.deepEqual(await verdictsOf(daemon, release.digests), verdicts);
  const input = (await daemon.get(`/v1/tables/${release.table}/bundle`)).bytes;
  const { status, stdout, stderr } = await jinhua(["check", "--key", served["/v1/key"].trim(), "-"], { input });
  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(stdout, /Partly checked/);
}

test("kill -9 at 200 moments, in an upgrade and at work, loses nothing and never forks the ledger", async (t) => {
  let release = await unpackRelease("0.1.0");
  const verdicts = await withDaemon({ data: release.data }, (daemon) => verdictsOf(daemon, release.digests));
  const checkRelease = () => withDaemon({ data: release.data }, (daemon) => assertWhole(daemon, release, verdicts));

  // A store is upgraded only once, so this takes several. The last one goes on to the work.
  const [random, cut] = [seededRandom(), { tables: 0, verdicts: 0 }];
  while (Math.min(cut.tables, cut.verdicts) < LEAST_IN_EACH_STEP) {
    release = await unpackRelease("0.1.0");
    for (const step of await killThroughMigration(release.data, random)) cut[step]++;
    await checkRelease();
  }
  const atWork = Math.max(KILLS - cut.tables - cut.verdicts, KILLS / 2);
  t.diagnostic(`kills: ${cut.tables} as the tables changed, ${cut.verdicts} as verdicts did, ${atWork} at work`);

  const { digests, rulings, tables, erased, restored } = await killRepeatedly(atWork, release.data);
  await checkRelease();
  t.diagnostic(`acknowledged: ${digests.length} games, ${rulings.length} rulings, ${tables.length} tables`);
  t.diagnostic(`erased: ${erased.length} accounts; pruned, and restored from their files: ${restored} games`);
  assert.ok(digests.length >= atWork && rulings.length && tables.length && erased.length && restored);
});
