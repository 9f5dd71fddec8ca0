// An ordinary user clones the project, installs it and packs it. The clone is then removed, and both must still work.
import assert from "node:assert/strict";
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root, run } from "../e2e/harness.mjs";
import { listeningUrl, mainJob, must, ordinaryUser, serving, usersFolder, watch } from "./support.mjs";

const home = usersFolder();
const user = { ...ordinaryUser, cwd: home, env: { HOME: home, MAKEFLAGS: "", MAKELEVEL: "0" } };
const shell = (script) => must("sh", ["-ec", script], user);
const prefix = join(home, "prefix");

// The repository is made from the files as they stand, so that changes are tested before they are committed.
const files = await run("tar", ["-cC", root, "--exclude=./build", "--exclude=node_modules", "--exclude=.git", "."]);
await must("sh", ["-ec", "mkdir origin; tar -x -C origin"], { ...user, input: files.bytes });
await shell(`
  cd origin; git init -q; git add -A; git -c user.name=test -c user.email=test@example.invalid commit -qm test; cd ..
  git clone -q "file://$PWD/origin" clone
  make -C clone demo > demo.txt
  make -C clone install PREFIX="$PWD/prefix"
  make -C clone install DESTDIR="$PWD/staged area"
  echo '# edited' >> 'staged area/etc/jinhua/jinhuad.conf'
  make -C clone install DESTDIR="$PWD/staged area"
  make -C clone uninstall DESTDIR="$PWD/staged area"
  make -C clone deb
  cp clone/build/jinhua_*.deb jinhua.deb
  git -C clone status --porcelain > changes
  rm -rf clone origin
  dpkg-deb --extract jinhua.deb unpacked`);

async function serveAndPlay(bin) {
  const options = { ...ordinaryUser, cwd: usersFolder() };
  const daemon = watch(join(bin, "jinhuad"), serving, options);
  try {
    await mainJob(bin, await listeningUrl(daemon), options);
  } finally {
    daemon.kill();
  }
  assert.equal(await daemon.ended, 0);
}

test("make demo works in a fresh clone", async () => assert.match(await shell("cat demo.txt"), /^Good bundle/m));
test("the main job runs from make install", () => serveAndPlay(join(prefix, "bin")));
test("the main job runs from the package", () => serveAndPlay(join(home, "unpacked/usr/bin")));

test("building leaves the checkout clean", () => assert.equal(readFileSync(join(home, "changes"), "utf8"), ""));

test("installing again keeps the settings, and uninstalling leaves only them", async () => {
  assert.equal(await shell("find 'staged area' ! -type d"), "staged area/etc/jinhua/jinhuad.conf\n");
  assert.match(readFileSync(join(home, "staged area/etc/jinhua/jinhuad.conf"), "utf8"), /# edited\n$/);
});

test("the programs and the library are hardened", async () => {
  for (const file of ["bin/jinhua", "bin/jinhuad", "lib/libjinhua.so"]) {
    const facts = await must("readelf", ["-W", "--file-header", "--segments", "--dynamic", "--dyn-syms", file], {
      cwd: prefix,
    });
    for (const mark of [/Type: +DYN/, /GNU_RELRO/, /BIND_NOW/, /GNU_STACK.* RW /, /__stack_chk_fail/, /printf_chk/]) {
      assert.match(facts, mark, file);
    }
    assert.doesNotMatch(facts, /TEXTREL|RUNPATH|RPATH/, file);
  }
});

test("systemd finds nothing wrong with the installed units", async () => {
  const names = ["jinhuad.service", "jinhuad.socket", "jinhuad-backup.service", "jinhuad-backup.timer"];
  const units = names.map((name) => join(prefix, "lib/systemd/system", name));
  const { status, stdout, stderr } = await run("systemd-analyze", ["verify", ...units], {
    env: { MANPATH: join(prefix, "share/man") },
  });
  assert.deepEqual([status, stdout + stderr], [0, ""]);
  const start = `ExecStart=${prefix}/bin/jinhuad --config ${prefix}/etc/jinhua/jinhuad.conf\n`;
  assert.ok(readFileSync(units[0], "utf8").includes(start));
});

test("the package names its libraries, and root owns its files", async () => {
  assert.match(await shell("dpkg-deb --field jinhua.deb Depends"), /libevent-core.*libsqlite3.*libyajl2/);
  assert.doesNotMatch(await shell("dpkg-deb --contents jinhua.deb"), /^\S+ (?!root\/root )/m);
});

test("dpkg makes the user and the folders, an upgrade keeps the settings, and a purge keeps the store", async () => {
  const system = join(home, "system");
  // Under fakeroot, and told of another root, dpkg and the scripts change only that folder.
  const dpkg = (action) =>
    shell(`PATH=$PATH:/usr/sbin:/sbin fakeroot dpkg --root=${system} --log=dpkg.log \\
      --force-script-chrootless --force-depends ${action}`);
  await shell("mkdir -p system/var/lib/dpkg");
  await dpkg("--install jinhua.deb");
  assert.match(readFileSync(join(system, "etc/passwd"), "utf8"), /^jinhua:.*:\/var\/lib\/jinhua:.*nologin$/m);
  const modeOf = (path) => statSync(join(system, path)).mode & 0o777;
  assert.deepEqual(["etc/jinhua", "var/lib/jinhua", "var/backups/jinhua"].map(modeOf), [0o750, 0o700, 0o700]);

  const [settings, store] = [join(system, "etc/jinhua/jinhuad.conf"), join(system, "var/lib/jinhua/store.db")];
  appendFileSync(settings, "public = yes\n");
  writeFileSync(store, "evidence");
  await dpkg("--install jinhua.deb");
  assert.match(readFileSync(settings, "utf8"), /public = yes\n$/);
  await dpkg("--purge jinhua");
  assert.deepEqual([settings, join(system, "usr/bin/jinhuad"), store].map(existsSync), [false, false, true]);
});
