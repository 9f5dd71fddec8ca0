// node tests/stores/make_host.mjs VERSION BUILD: saves the folder of a `jinhua host` that was killed with tables open,
// as tests/stores/host-VERSION.tar.zst. Make one for each release, with its programs, and never make it again.
// Its keys are for e2e/old_journal.test.mjs alone.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { signerFromPem } from "../../tools/js/jinhua.js";
import { newHost, root, run, temporaryFolder } from "../e2e/harness.mjs";
import { Table, startHost } from "../e2e/live.mjs";

const [version, programs] = process.argv.slice(2);
const folder = temporaryFolder();
const host = await startHost({ data: join(folder, "host"), programs });
const pems = await Promise.all([0, 1].map(async () => readFileSync((await newHost()).file, "utf8")));
const signers = await Promise.all(pems.map(signerFromPem));

const tables = [];
for (const [id, terms, moves] of [
  ["finished", {}, Infinity],
  ["dealt", {}, 2],
  ["第 3 桌", { hands: 2, event: "春季赛", rules: { base: 2, cap: 5, all_pungs: 3 } }, 9],
]) {
  const table = await Table.create(id, terms, signers);
  await table.exchange(host, table.opening);
  for (let made = 0; made < moves && !table.seats[0].record; made++) await table.exchange(host, await table.move());
  if (!table.seats[0].record) tables.push({ id, views: table.seats.map((seat) => seat.view) });
}
assert.deepEqual(host.events.filter(({ type }) => type === "error"), []);
host.child.kill("SIGKILL");
await host.exited;

writeFileSync(join(folder, "seats.json"), JSON.stringify({ pems, tables }));
const archive = join(root, "tests/stores", `host-${version}.tar.zst`);
const tar = ["--create", "--zstd", "--owner=0", "--group=0", "--numeric-owner", "--file", archive, "-C", folder, "."];
assert.equal((await run("tar", tar)).status, 0);
