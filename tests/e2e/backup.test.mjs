// Backups of a damaged store, after a killed run, and on a drive with no hard links; and fsck on a cut file.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { build, jinhuad, run, sqliteOnly, temporaryFolder } from "./harness.mjs";
import { assertSound, shortGames, smallStore } from "./workload.mjs";

test("--keep neither keeps a damaged copy nor prunes for it", sqliteOnly, async () => {
  const [data, folder] = [await smallStore(), temporaryFolder()];
  const backUp = () => jinhuad(["backup", "--data", data, "--keep", "1", folder]);
  assert.equal((await backUp()).status, 0);
  const sound = readdirSync(folder);
  const bytes = readFileSync(join(data, "store.db"));
  const { name } = JSON.parse((await shortGames(1))[0]).players[0];
  for (let at = bytes.indexOf(name); at >= 0; at = bytes.indexOf(name, at + 1)) bytes[at] ^= 1;
  writeFileSync(join(data, "store.db"), bytes);
  const { status, stdout, stderr } = await backUp();
  assert.deepEqual([status, readdirSync(folder)], [1, sound]);
  assert.match(stdout + stderr, /fault: .*no backup was removed/s);
});

test("what a killed backup left is cleared away, and a stranger's file stops nothing", sqliteOnly, async () => {
  const [data, folder] = [await smallStore(), temporaryFolder()];
  const [killed, shared] = ["2001-01-01T000000.000Z.0123abcd.unfinished", "2001-01-02T000000.000Z"];
  for (const path of [join(killed, "daemon.key.0123456789abcdef.tmp"), join(shared, "notes.txt")]) {
    mkdirSync(join(folder, path, ".."));
    writeFileSync(join(folder, path), "");
  }
  const { status, stdout, stderr } = await jinhuad(["backup", "--data", data, "--keep", "1", folder]);
  assert.equal(status, 0, stderr);
  assert.deepEqual(readdirSync(folder).sort(), [shared, stdout.match(/\d{4}-\S+Z/)[0]]);
});

for (const calls of ["link,linkat", "link,linkat,renameat2"])
  test(`backup and keygen work without ${calls}, and overwrite nothing`, sqliteOnly, async () => {
    const [data, drive] = [await smallStore(), temporaryFolder()];
    const tracing = ["-f", "-o", "/dev/null", "-e", `trace=${calls}`, "-e", `inject=${calls}:error=EPERM`];
    // LeakSanitizer cannot run under a tracer.
    const onDrive = (program, ...args) =>
      run("strace", [...tracing, "-E", "ASAN_OPTIONS=detect_leaks=0", join(build, program), ...args]);
    assert.equal((await onDrive("jinhuad", "backup", "--data", data, join(drive, "copy"))).status, 0);
    await assertSound(["--data", join(drive, "copy")]);
    const path = join(drive, "host.key");
    assert.equal((await onDrive("jinhua", "keygen", "--out", path)).status, 0);
    const key = readFileSync(path, "utf8");
    assert.match(key, /PRIVATE KEY/);
    assert.equal((await onDrive("jinhua", "keygen", "--out", path)).status, 2);
    assert.deepEqual([readFileSync(path, "utf8"), readdirSync(drive).sort()], [key, ["copy", "host.key"]]);
  });

test("fsck on a file that was cut anywhere exits with 1", sqliteOnly, async () => {
  const data = await smallStore();
  const path = join(data, "store.db");
  const { size } = statSync(path);
  for (const length of [size - 4096, size / 2, 4096, 50, 0]) {
    truncateSync(path, length);
    const { status, stdout, stderr } = await jinhuad(["fsck", "--data", data]);
    assert.equal(status, 1, `${length}: ${stdout}${stderr}`);
  }
});
