// One event from its games to its checked table, and the upkeep of its store.
import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, startDaemon, temporaryFolder, vectorPath, withDaemon } from "../../e2e/harness.mjs";
import { sha256 } from "../../e2e/keys.mjs";
import { folder, games, seed, shell } from "../kit.mjs";
import { secondsOf } from "./timers.mjs";

/** The first start on a store that the programs in $EARLIER_BUILD made. */
async function upgrading(programs, file) {
  const data = await withDaemon({ programs }, async (earlier) => {
    await shell(`jinhua upload ${file} >/dev/null`, earlier.env);
    return earlier.data;
  });
  let daemon;
  const seconds = await secondsOf(async () => (daemon = await startDaemon({ data })));
  await daemon.stop();
  return { "upgrading the first release's store": seconds };
}

/** A folder of records, under the names that `jinhua host` gives them. */
async function hostRecords(file) {
  const records = temporaryFolder();
  for (const record of jsonLines(await shell(`zstd -dc ${file}`))) {
    const name = `${record.id}.${sha256(record.id).toString("hex", 0, 10)}.json`;
    writeFileSync(join(records, name), JSON.stringify(record));
  }
  return records;
}

export async function oneEvent(count, { command, request, onPage }, { daemon }) {
  const key = (await daemon.get("/v1/key")).text.trim();
  const file = await games(`cup${count}`, count, "--event cup --players 64");
  const asks = `zstd -dc ${vectorPath("hands")} | sed 's/^{"ask"://; s/,"expect".*//'`;
  await shell(`for copy in $(seq ${count / 500}); do ${asks}; done > asks.jsonl`);
  await shell(`zstd -dc ${file} | awk 'NR % 10 == 0' | zstd -q -f -o tenth.zst`);
  const restored = `--data restored${count}`;
  const pruning = `--before 2100-01-01T00:00:00Z --to old${count}`;
  const records = await hostRecords("tenth.zst");
  const { EARLIER_BUILD } = process.env;
  const times = {
    "`simulate`": await command(`jinhua simulate --games ${count} --seed ${seed}`),
    "`score --batch`, 6 hands for each game": await command("jinhua score --batch asks.jsonl"),
    "the page Verify a file, on a tenth of them": await onPage("/?page=verify", (tab, until) =>
      until(".dropped", () => tab.setInputFiles("[type=file]", join(folder, "tenth.zst"))),
    ),
    "`upload`": await command(`jinhua upload ${file}`),
    "`games`, all of them": await command(`jinhua games --event cup --limit ${count}`),
    "`changes`, all of them": await command("jinhua changes --json"),
    "`GET /v1/changes`, the last 100": await request("GET", `/v1/changes?after=${count - 100}`),
    "`GET /v1/events`": await request("GET", "/v1/events"),
    "`standings`": await command("jinhua standings --event cup"),
    "`certify`": await command(`jinhua certify --event cup -o table${count}`),
    "`check`": await command(`jinhua check --key ${key} table${count}`),
    "`backup`": await command(`jinhuad backup --data ${daemon.data} backup${count}`),
    "`fsck`": await command(`jinhuad fsck --data ${daemon.data}`),
    "`restore`": await command(`jinhuad restore ${restored} backup${count}`),
    "`reverify`": await command(`jinhuad reverify ${restored}`),
    "`jinhuad prune --to`": await command(`jinhuad prune ${restored} --certified ${pruning}`),
    "`jinhua prune --to`, on a tenth of them": await command(`jinhua prune --records ${records} ${pruning}`),
    "`erase --dry-run`, one player of 64": await command("jinhua erase --account 0001 --reason r --dry-run"),
    "`erase`": await command("jinhua erase --account 0001 --reason r --withdraw-tables --yes"),
  };
  assert.deepEqual(readdirSync(records), [".used"]);
  return { ...times, ...(EARLIER_BUILD && (await upgrading(EARLIER_BUILD, file))) };
}
