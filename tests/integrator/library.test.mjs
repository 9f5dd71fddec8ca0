// libjinhua, installed as a package would install it, and found through pkg-config.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { root, run, temporaryFolder } from "../e2e/harness.mjs";

const [stage, work] = [temporaryFolder(), temporaryFolder()];
const lib = join(stage, "opt/jinhua/lib");
const example = join(root, "tools/examples/table.c");
const env = { PKG_CONFIG_PATH: join(lib, "pkgconfig"), PKG_CONFIG_SYSROOT_DIR: stage, LD_LIBRARY_PATH: lib };

async function shell(command, ...args) {
  const { status, stdout, stderr } = await run("sh", ["-c", command, "sh", ...args], { cwd: work, env });
  assert.equal(status, 0, stderr);
  return stdout;
}

await shell('MAKEFLAGS= make -C "$1" install-library VARIANT= PREFIX=/opt/jinhua DESTDIR="$2"', root, stage);

test("the example is under 60 lines, and verifies its game with the shared library", async () => {
  assert.ok(readFileSync(example, "utf8").split("\n").length < 60);
  await shell('cc -std=c99 -Wall -Werror "$1" $(pkg-config --cflags --libs jinhua) -o shared', example);
  assert.match(await shell("readelf -d shared"), /NEEDED.*\[libjinhua\.so\.0\]/);
  assert.equal(JSON.parse(await shell("./shared")).status, "verified");
});

test("it links statically too, beside a game server's own names", async () => {
  await shell("echo 'int game_apply, host_open, allocate;' > own.c");
  const libraries = "$(pkg-config --static --libs jinhua | sed s/-ljinhua/-l:libjinhua.a/)";
  await shell(`cc "$1" own.c $(pkg-config --cflags jinhua) ${libraries} -o static`, example);
  assert.doesNotMatch(await shell("readelf -d static"), /libjinhua/);
  assert.equal(JSON.parse(await shell("./static")).status, "verified");
});

test("both libraries export exactly the header's functions, and hold no global state", async () => {
  const header = readFileSync(join(stage, "opt/jinhua/include/jinhua.h"), "utf8");
  const declared = [...header.matchAll(/\b(jinhua_\w+)\(/g)].map(([, name]) => name).sort();
  for (const command of ['nm -D "$1/libjinhua.so"', 'nm -g "$1/libjinhua.a"']) {
    const names = await shell(`${command} --defined-only`, lib);
    assert.deepEqual([...names.matchAll(/^[0-9a-f]+ \w (\w+)$/gm)].map(([, name]) => name).sort(), declared);
  }
  const symbols = await shell('objdump -t "$1/libjinhua.a"', lib);
  const writable = symbols.split("\n").filter((line) => / O \.(bss|data(?!\.rel\.ro))/.test(line));
  // The tool's tables load a locale once, to measure text. No public function draws one.
  // libsodium is started and probed once, under pthread_once, and the answer never changes.
  assert.deepEqual(writable.filter((line) => !/ (utf8_locale|once\.\d+|sodium_once|sodium_is_strict)$/.test(line)), []);
});
