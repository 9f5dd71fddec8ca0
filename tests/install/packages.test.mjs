// tools/install-packages, on machines that are made up of a few stand-in commands.
import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root, run, temporaryFolder } from "../e2e/harness.mjs";

const aptGet = 'echo "apt-get $*"';

/** Asks for the group on a machine that has only these commands, each given as a line of shell. */
async function installOn(commands, group = "demo") {
  const bin = temporaryFolder();
  for (const name of ["xargs", "sed", "env", "echo", "true"]) symlinkSync(`/bin/${name}`, join(bin, name));
  for (const [name, line] of Object.entries(commands)) {
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  }
  const { status, stdout, stderr } = await run(join(root, "tools/install-packages"), [group], { env: { PATH: bin } });
  return [status, stdout + stderr];
}

test("with nothing missing, it says and does nothing", async () => {
  assert.deepEqual(await installOn({ curl: "", zstd: "", "apt-get": aptGet }), [0, ""]);
});

test("root installs only what is missing, says so first, and goes on after a failed update", async () => {
  const [status, output] = await installOn({ id: "echo 0", curl: "", "apt-get": `${aptGet}; [ $1 != update ]` });
  assert.equal(status, 0);
  assert.match(output, /^Installing with apt-get: zstd\napt-get update.*\napt-get install .* zstd\n$/);
});

test("an ordinary user goes through sudo", async () => {
  const machine = { id: "echo 1000", sudo: 'SUDO=yes "$@"', "apt-get": `[ $SUDO ] && ${aptGet}` };
  const [status, output] = await installOn(machine);
  assert.equal(status, 0);
  assert.match(output, /^Installing with sudo apt-get: curl zstd\n[^]*install .* curl zstd\n$/);
});

test("without sudo, or refused by it, the user gets the command for an administrator", async () => {
  for (const sudo of [{}, { sudo: "exit 1" }]) {
    const [status, output] = await installOn({ id: "echo 1000", "apt-get": aptGet, ...sudo });
    assert.equal(status, 1);
    assert.match(output, /administrator.*\n {2}apt-get install curl zstd\n$/);
    assert.doesNotMatch(output, /^apt-get/m);
  }
});

test("where there is no apt, it lists what is missing", async () => {
  const [status, output] = await installOn({ id: "echo 0", zstd: "" });
  assert.equal(status, 1);
  assert.match(output, /are missing.*\n {2}curl\n$/);
});

test("a Node.js that is too old is named", async () => {
  const [status, output] = await installOn({ node: '[ "$1" = --version ] && echo v12.22.9' }, "example");
  assert.equal(status, 1);
  assert.match(output, /Node.js 18 or later.*\n {2}v12.22.9\n$/);
});

test("where Node.js is or would be too old, the supported releases are named and nothing is installed", async () => {
  const offering = (version) => ({ "apt-cache": `echo "  Candidate: ${version}~dfsg-1"` });
  const installWith = (commands) => installOn({ id: "echo 0", "apt-get": aptGet, ...commands }, "bench");
  for (const commands of [{ node: "echo v12.22.9" }, offering("12.22.9")]) {
    const [status, output] = await installWith(commands);
    assert.equal(status, 1);
    assert.match(output, /Debian 12 and Ubuntu 24\.04/);
    assert.doesNotMatch(output, /^apt-get install/m);
  }
  assert.match((await installWith(offering("18.19.1")))[1], /^apt-get install .* nodejs/m);
});
