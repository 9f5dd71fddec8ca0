// Builds the two programs from a changed copy of the source, to stand for a later release.
import assert from "node:assert/strict";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { root, run, temporaryFolder } from "../e2e/harness.mjs";

/**
 * One edit of one file. `find` must match exactly once, so that a patch which no longer applies fails the test.
 * @typedef {{file: string, find: string | RegExp, replace: string | ((...match: string[]) => string)}} Patch
 */

/** @type {Patch} */
export const raiseEngine = {
  file: "daemon/verify/verdict.h",
  find: /ENGINE_REVISION = (\d+)/,
  replace: (_, revision) => `ENGINE_REVISION = ${Number(revision) + 1}`,
};

/**
 * @param {string} folder
 * @param {Patch} patch
 */
function apply(folder, { file, find, replace }) {
  const path = join(folder, file);
  const text = readFileSync(path, "utf8");
  const isText = typeof find === "string";
  const matches = isText ? text.split(find).length - 1 : [...text.matchAll(new RegExp(find, "gm"))].length;
  assert.equal(matches, 1, `the patch of ${file} no longer applies: ${find} matches ${matches} times`);
  writeFileSync(path, text.replace(isText ? find : new RegExp(find, "m"), replace));
}

/**
 * Copies the source, patches it and builds it without optimising. `change` patches the same copy further and builds
 * only what that touches. `build` is the folder of the programs, and `jinhua` and `jinhuad` run them.
 * @param {Patch[]} patches
 */
export async function buildChanged(patches) {
  const folder = temporaryFolder();
  for (const name of ["Makefile", "daemon", "tools", "schema"])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  const build = join(folder, "build");

  /** @param {Patch[]} more */
  async function change(more) {
    for (const patch of more) apply(folder, patch);
    // An outer make must not pass on its variant or its job server.
    const env = { MAKEFLAGS: "", MAKELEVEL: "0" };
    const cheaply = ["VARIANT=", "LTO=", "CFLAGS=-O0", "HARDENING="];
    const made = await run("make", ["-C", folder, ...cheaply, "build/jinhua", "build/jinhuad"], { env });
    assert.equal(made.status, 0, made.stderr);
  }

  await change(patches);
  return {
    build,
    change,
    jinhua: (args, options) => run(join(build, "jinhua"), args, options),
    jinhuad: (args, options) => run(join(build, "jinhuad"), args, options),
  };
}
