import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { build, root, run } from "./harness.mjs";

test("the Node example plays a game and prints the daemon's verdict", async () => {
  const { status, stdout, stderr } = await run(process.execPath, [join(root, "tools/examples/run.mjs"), build]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^(hand [12] was won with .*\n)*2 hands, \d+ entries, digest [0-9a-f]{64}\n.*\n.*\nverified\n$/);
});
