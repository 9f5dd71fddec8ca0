// node tests/stores/make.mjs VERSION: saves a small data folder, with what it served, as tests/stores/VERSION.tar.zst.
// Make one for each release, and never make it again: e2e/stores.test.mjs requires that all of them still open.
// Its key and token are for that test alone.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { handlessGame } from "../e2e/handless.mjs";
import { jinhua, root, run, temporaryFolder, withDaemon } from "../e2e/harness.mjs";
import { shortGames } from "../e2e/workload.mjs";

async function fill(daemon) {
  const longer = ["simulate", "--games", "2", "--hands", "2", "--seed", "2", "--all-signatures", "--rule", "cap=5"];
  const rivals = ["simulated", "春季赛"].map((event) => handlessGame({ id: "twice", event }));
  const games = [...rivals, ...(await shortGames(15, "--faults", "0.3"))];
  const upload = await daemon.post("/v1/games", [...games, (await jinhua(longer)).stdout].join("\n"));
  const stored = upload.json.results.filter(({ receipt }) => receipt);
  const word = { referee: "裁判", reason: "as agreed" };
  const players = ["0001", "042"].map((account) => ({ account, name: `Player ${account}` }));
  const result = { id: "r1", event: "simulated", started: "2027-01-02T20:00:00+08:00", players, points: [8, -8] };
  const ruling = await daemon.post(`/v1/games/${stored[2].verdict.digest}/rulings`, { ...word, points: [4, -4] });
  const attested = await daemon.post("/v1/results", { results: [{ ...result, ...word }] });
  const table = await daemon.post("/v1/tables", { event: "simulated", allow_held: true });
  assert.deepEqual([ruling.status, attested.status, table.status], [201, 201, 201]);
  return { digests: stored.map(({ verdict }) => verdict.digest), receipt: stored[0].receipt, table: table.json.id };
}

const folder = temporaryFolder();
await withDaemon({ data: join(folder, "data") }, async (daemon) => {
  const { digests, receipt, table } = await fill(daemon);
  const files = ["table.json", "table.csv", "table.html", "certificate"];
  const fixed = [
    ...["/v1/key", "/v1/checkpoint", ...files.map((name) => `/v1/tables/${table}/${name}`)],
    ...digests.flatMap((digest) => [`/v1/games/${digest}/receipt`, `/v1/games/${digest}/record`]),
  ];
  const served = {};
  for (const path of fixed) served[path] = (await daemon.get(path)).text;
  writeFileSync(join(folder, "served.json"), JSON.stringify({ served, digests, table }));
  writeFileSync(join(folder, "receipt.txt"), receipt);
  writeFileSync(join(folder, "bundle.tar.zst"), (await daemon.get(`/v1/tables/${table}/bundle`)).bytes);
});
const archive = join(root, "tests/stores", `${process.argv[2]}.tar.zst`);
const tar = ["--create", "--zstd", "--owner=0", "--group=0", "--numeric-owner", "--file", archive, "-C", folder, "."];
assert.equal((await run("tar", tar)).status, 0);
