// The walk-through in tools/import.md, command for command.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, temporaryFolder, withDaemon } from "./harness.mjs";
import { newShell, shellBlocks } from "./manual.mjs";

test("a database export becomes a certified table and a player's link", async () => {
  const blocks = shellBlocks("tools/import.md");
  const daemonStarts = blocks.findIndex((block) => block.includes("keygen")) + 1;
  const cwd = temporaryFolder();
  const [inFolder, SAMPLE] = [newShell(cwd), join(root, "tests/vectors")];
  const shell = async (script, env) => (await inFolder(script, { SAMPLE, ...env })).split("\n");
  const before = await shell(`${blocks.slice(0, daemonStarts).join("")}echo "$RULES"; echo "$HOST_KEY"`);
  const [RULES, HOST_KEY] = before.slice(-2);
  assert.ok(readFileSync(join(root, "tools/import.md"), "utf8").includes(`\n${RULES}\n`));
  await withDaemon({ trust: [HOST_KEY] }, async (daemon) => {
    const link = (await shell(blocks.slice(daemonStarts).join(""), { ...daemon.env, RULES, HOST_KEY })).at(-1);
    assert.equal((await fetch(link)).status, 200);
    const verdict = (await daemon.get(`/v1/games/${link.slice(-64)}`)).json;
    assert.deepEqual([verdict.status, verdict.signed_by], ["vouched", "host"]);
  });
  const { games } = JSON.parse(readFileSync(join(root, "tests/vectors/rows.answers.json"), "utf8"));
  const { standings } = JSON.parse(readFileSync(join(cwd, "final/table.json"), "utf8"));
  assert.equal(standings.length, 10);
  for (const { account, points } of standings) {
    const dues = games.map(({ accounts, due }) => (accounts[0] === account ? due : accounts[1] === account ? -due : 0));
    assert.equal(points, dues.reduce((sum, due) => sum + due), account);
  }
});
