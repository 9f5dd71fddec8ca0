// Killing a daemon while it upgrades the first release's store, and telling how far it had come.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync, watch } from "node:fs";
import { join } from "node:path";

import { build, launch, run, temporaryFolder } from "../e2e/harness.mjs";
import { assertSound } from "../e2e/workload.mjs";

/**
 * The step that the next start would take up. It asks a copy, so that recovery is left to the daemon.
 * @param {string} data
 * @returns {Promise<"tables" | "verdicts" | "done">}
 */
async function stepOf(data) {
  const copy = temporaryFolder();
  cpSync(data, copy, { recursive: true });
  await assertSound(["--data", copy]);
  const ask = async (query) => {
    const { status, stdout, stderr } = await run("sqlite3", [join(copy, "store.db"), query]);
    assert.equal(status, 0, stderr);
    return Number(stdout);
  };
  if ((await ask("SELECT version FROM ledger")) === 1) return "tables";
  return (await ask("SELECT count(*) FROM conversion")) ? "verdicts" : "done";
}

/** A daemon first touches the database as it begins the upgrade's transaction, so no kill here comes before that. */
async function killAfterOpening(data, milliseconds) {
  const watcher = watch(data);
  const child = launch(join(build, "jinhuad"), ["--data", data, "--listen", "127.0.0.1:0"], { stdio: "ignore" });
  watcher.on("change", (_, name) => {
    if (!name.startsWith("store.db")) return;
    watcher.close();
    // Timers are too coarse for an upgrade that takes a few milliseconds.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    child.kill("SIGKILL");
  });
  const [status, signal] = await once(child, "exit");
  watcher.close();
  assert.equal(signal, "SIGKILL", `jinhuad exited with ${status}`);
}

/**
 * Kills one start after another until the upgrade is done, and gives the step that each kill cut off. Within a step
 * each start lives longer than the last, so the kills reach its end on a machine of any speed.
 * @param {string} data
 * @param {() => number} random from 0 up to 1
 * @returns {Promise<("tables" | "verdicts")[]>}
 */
export async function killThroughMigration(data, random) {
  const steps = [];
  for (let milliseconds = 1; ; ) {
    await killAfterOpening(data, milliseconds);
    const step = await stepOf(data);
    if (step === "done") return steps;
    milliseconds = step === steps.at(-1) ? milliseconds * (1 + random()) : 1;
    steps.push(step);
  }
}
