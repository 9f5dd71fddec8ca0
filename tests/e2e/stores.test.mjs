// The stores that each release made (see tests/stores/make.mjs) open in this one, and serve what they served then.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { jinhua, jinhuad, onSqlite, root, run, storeArguments, temporaryFolder, withDaemon } from "./harness.mjs";
import { assertSound, shortGames } from "./workload.mjs";

const archives = readdirSync(join(root, "tests/stores")).filter((name) => name.endsWith(".tar.zst"));
assert.ok(archives.length);

for (const archive of archives) {
  test(`the store of release ${archive.replace(".tar.zst", "")} still opens`, async () => {
    const folder = temporaryFolder();
    await run("tar", ["--extract", "--no-same-owner", "--file", join(root, "tests/stores", archive), "-C", folder]);
    const { served, digests, table } = JSON.parse(readFileSync(join(folder, "served.json"), "utf8"));
    const data = join(folder, "data");
    const store = await storeArguments(data);
    if (!onSqlite) assert.equal((await jinhuad(["migrate", ...store])).status, 0);

    await withDaemon({ data }, async (daemon) => {
      for (const [path, text] of Object.entries(served)) assert.equal((await daemon.get(path)).text, text, path);
      const { games } = (await daemon.get("/v1/games")).json;
      assert.deepEqual(games.map(({ digest }) => digest).reverse(), digests);
      assert.equal((await daemon.get(`/v1/games/${digests[0]}`)).json.conflicts.length, 1);
      assert.equal((await daemon.get(`/v1/games/${digests[2]}`)).json.rulings.length, 1);

      const key = (await daemon.get("/v1/key")).text.trim();
      const bundle = (await daemon.get(`/v1/tables/${table}/bundle`)).bytes;
      for (const file of [join(folder, "receipt.txt"), join(folder, "bundle.tar.zst"), "-"]) {
        const { status, stdout, stderr } = await jinhua(["check", "--key", key, file], { input: bundle });
        assert.equal(status, 0, stdout + stderr);
      }
      assert.equal((await daemon.post("/v1/games", (await shortGames(1, "--seed", "new"))[0])).status, 200);
    });
    await assertSound(store);
  });
}
