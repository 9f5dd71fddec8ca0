// Reads the commands and examples out of the manual, so that tests can run them.
import assert from "node:assert/strict";

import { build, outputOf, run, temporaryFolder } from "./harness.mjs";
import { sha256 } from "./keys.mjs";
import { readSource } from "./messages.mjs";

export const shellBlocks = (page) => [...readSource(page).matchAll(/^```sh\n([^]*?)^```/gm)].map((match) => match[1]);

/** Gives a function that runs a script in one folder, stopping at its first failure, and returns its output. */
export function newShell(cwd = temporaryFolder()) {
  const PATH = `${build}:${process.env.PATH}`;
  return async (script, env) => (await outputOf(run("sh", ["-ec", script], { cwd, env: { ...env, PATH } }))).trim();
}

/** Checks each link of a worked example in schema/record.md, whose blocks' names have this prefix. Gives the last. */
export function workedDigest(prefix) {
  const block = (name) => readSource("schema/record.md").split(`\`text ${prefix}${name}\n`)[1].split("`")[0];
  let link = Buffer.alloc(0);
  for (const row of block("links").trimEnd().split("\n")) {
    link = sha256(link, row.slice(66) || block("header"));
    assert.equal(link.toString("hex"), row.slice(0, 64));
  }
  return link.toString("hex");
}
