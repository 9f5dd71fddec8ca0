// The tables that the first release's host had open (see tests/stores/make_host.mjs) go on in this one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { signerFromPem } from "../../tools/js/jinhua.js";
import { root, run, temporaryFolder } from "./harness.mjs";
import { Table, startHost, stopAll } from "./live.mjs";

after(stopAll);

test("a journal of release 0.1.0 opens, and its tables are played to the end", async () => {
  const folder = temporaryFolder();
  const archive = join(root, "tests/stores/host-0.1.0.tar.zst");
  await run("tar", ["--extract", "--no-same-owner", "--file", archive, "-C", folder]);
  assert.match(readFileSync(join(folder, "host/journal"), "utf8"), /^jinhua-journal\/1\n/);
  const { pems, tables } = JSON.parse(readFileSync(join(folder, "seats.json"), "utf8"));
  const signers = await Promise.all(pems.map(signerFromPem));

  // The second start reads the journal as this release has rewritten it.
  const host = await (await startHost({ data: join(folder, "host") })).crash();
  for (const { id, views } of tables) {
    const table = await Table.create(id, {}, signers);
    await table.exchange(host, ...table.syncs());
    assert.deepEqual(table.seats.map((seat) => seat.view.seats), views.map((view) => view.seats));
    assert.equal((await table.finish(host)).status, "verified");
  }
  await host.ask((await Table.create("finished")).opening);
  assert.equal(host.event("error", "finished").code, "id_in_use");
  await host.stop();
});
