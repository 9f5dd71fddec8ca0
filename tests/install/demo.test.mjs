// The demo, run by an ordinary user.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { build, root, until } from "../e2e/harness.mjs";
import { must, ordinaryUser, usersFolder, watch } from "./support.mjs";

const cwd = usersFolder();
const files = ["tools/demo", "tests/vectors/rows.jsonl.zst", "tests/vectors/rows.tiles.json"];
await must("cp", [join(build, "jinhua"), join(build, "jinhuad"), ...files.map((file) => join(root, file)), cwd]);
const withTemporaryFolder = () => ({ ...ordinaryUser, cwd, env: { TMPDIR: usersFolder(), SHELL: "/bin/sh" } });

test("it shows cheats and a checked table, takes another port if its own is in use, and leaves nothing", async (t) => {
  const occupant = createServer().listen(8420, "127.0.0.1");
  await once(occupant, "listening").catch((error) => assert.equal(error.code, "EADDRINUSE"));
  t.after(() => occupant.close());
  const options = withTemporaryFolder();
  const output = await must("./demo", [".", "."], options);
  for (const mark of [/^new +verified/m, /was paid \d+, but/, /^Good bundle/m]) assert.match(output, mark);
  for (const mark of [/^--rule .*dealer_doubles=1/m, /^ +0001 .*\[rigged_draws\]/m]) assert.match(output, mark);
  assert.match(output, /:(?!8420\/)\d+\/games\/[0-9a-f]{64}$/m);
  assert.deepEqual(readdirSync(options.env.TMPDIR), []);
});

test("on a terminal it serves the flagged game until Ctrl-C", async (t) => {
  const options = withTemporaryFolder();
  const terminal = watch("script", ["--quiet", "--return", "--command", "exec ./demo . .", "/dev/null"], options);
  t.after(() => terminal.kill());
  await until(() => terminal.output.includes("until Ctrl-C"));
  const [, url, digest] = terminal.output.match(/(http:\S+)\/games\/(\w{64})/);
  assert.equal((await (await fetch(`${url}/v1/games/${digest}`)).json()).status, "flagged");
  terminal.stdin.write("\x03");
  assert.equal(await terminal.ended, 0);
  assert.deepEqual(readdirSync(options.env.TMPDIR), []);
});
