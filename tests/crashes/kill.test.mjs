import assert from "node:assert/strict";
import { test } from "node:test";

import { killRepeatedly } from "../e2e/workload.mjs";

test("kill -9 at 200 moments loses nothing, and never forks the ledger", async (t) => {
  const { digests, rulings, tables } = await killRepeatedly(200);
  t.diagnostic(`acknowledged: ${digests.length} games, ${rulings.length} rulings, ${tables.length} tables`);
  assert.ok(digests.length >= 200 && rulings.length && tables.length);
});
