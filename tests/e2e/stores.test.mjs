// The stores that each release made (see tests/stores/make.mjs) open in this one, and serve what they served then.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { jinhua, jinhuad, storeArguments, temporaryFolder, withDaemon } from "./harness.mjs";
import { releases, unpackRelease, verdictsOf } from "./releases.mjs";
import { assertSound, shortGames } from "./workload.mjs";

assert.ok(releases.length);

for (const version of releases) {
  test(`a backup in the schema of release ${version} is checked, restored and upgraded`, async () => {
    const { store, digests } = await unpackRelease(version);
    const [backup, data] = ["backup", "data"].map((name) => join(temporaryFolder(), name));
    const restored = await storeArguments(data);
    await assertSound(store);
    assert.equal((await jinhuad(["backup", ...store, backup])).status, 0);
    await assertSound(["--data", backup]);
    assert.equal((await jinhuad(["restore", ...restored, backup])).status, 0);
    const verdicts = await withDaemon({ data }, (daemon) => verdictsOf(daemon, digests));
    const findings = Object.values(verdicts["zh-Hans"]).flatMap((text) => JSON.parse(text).findings);
    assert.ok(findings.length);
    for (const { message } of findings) assert.match(message, /\p{Script=Han}{3}/u);
    await assertSound(restored);
  });

  test(`the store of release ${version} still opens`, async () => {
    const { folder, data, store, served, digests, table } = await unpackRelease(version);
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
