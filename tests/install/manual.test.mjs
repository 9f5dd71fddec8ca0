// The manual pages and bash completion, against --help.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { build, run } from "../e2e/harness.mjs";
import { must } from "./support.mjs";

const words = (text) => text.trim().split(/\s+/).join(" ");

/** What bash offers for the last word. */
async function complete(...line) {
  const script = `source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
    _jinhua "$1" "\${COMP_WORDS[-1]}" "\${COMP_WORDS[-2]}"; echo "\${COMPREPLY[@]}"`;
  return words(await must("bash", ["-c", script, join(build, "manual/jinhua.bash"), ...line]));
}

async function checkCommand(call, section) {
  const help = await must(join(build, call[0]), [...call.slice(1), "--help"]);
  const file = join(build, "manual", `${call.join("-").replace("-serve", "")}.${section}`);
  const { stdout, stderr } = await run("man", ["--warnings", "--local-file", file], { env: { MANWIDTH: "2000" } });
  assert.equal(stderr, "");
  const options = [...help.matchAll(/^ {2}(?:-\w, )?(--[\w-]+).*$/gm)];
  const example = help.match(/^Example:\n(.*)/m)[1];
  for (const text of [example, ...options.map(([line]) => line)]) assert.ok(words(stdout).includes(words(text)), text);
  assert.equal(await complete(...call, "--"), options.map(([, name]) => name).join(" "));
}

for (const [program, section] of [["jinhua", 1], ["jinhuad", 8]]) {
  test(`every command of ${program} has a page and completions that say what its help says`, async () => {
    const help = await must(join(build, program), ["--help"]);
    const commands = help.split("\nCommands:\n")[1].match(/(?<=^ {2})\w+/gm);
    assert.equal(await complete(program, ""), commands.join(" "));
    for (const command of commands) await checkCommand([program, command], section);
  });
}

test("completion knows where a value stands", async () => {
  assert.equal(await complete("/usr/bin/jinhua", "ver"), "verify");
  assert.equal(await complete("jinhuad", "--data", "d", "--tls-"), "--tls-certificate --tls-key");
  assert.equal(await complete("jinhua", "verify", "--lang", "zh"), "zh-Hans zh-Hant");
  assert.equal(await complete("jinhua", "games", "--status", "=", "f"), "flagged");
  assert.equal(await complete("jinhua", "games", "--event", "--"), "");
  assert.equal(await complete("jinhua", "verify", "--json", ""), "");
});
