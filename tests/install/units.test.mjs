// The daemon as systemd runs it: activation, readiness, the watchdog and the sandbox.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { build, root, temporaryFolder, until } from "../e2e/harness.mjs";
import { freePort } from "../postgres/server.mjs";
import { listeningUrl, mainJob, must, ordinaryUser, serving, usersFolder, watch } from "./support.mjs";

test("both services have an exposure of 1.5 or lower", async () => {
  for (const unit of ["jinhuad.service", "jinhuad-backup.service"]) {
    const report = await must("systemd-analyze", ["security", "--offline=true", join(root, "systemd", unit)]);
    assert.ok(Number(report.match(/exposure level for \S+ ([\d.]+)/)[1]) <= 1.5, report);
  }
});

test("the first connection to an activated socket starts the daemon, and is answered", async (t) => {
  const [cwd, address] = [temporaryFolder(), `127.0.0.1:${await freePort()}`];
  const daemon = watch("systemd-socket-activate", ["--listen", address, join(build, "jinhuad"), ...serving], { cwd });
  t.after(() => daemon.kill());
  await until(() => daemon.output.includes("Listening on"));
  assert.equal(existsSync(join(cwd, "data")), false);
  assert.equal((await fetch(`http://${address}/readyz`)).status, 200);
  assert.equal(await listeningUrl(daemon), `http://${address}`);
  await mainJob(build, `http://${address}`, { cwd });
  daemon.kill();
  assert.equal(await daemon.ended, 0);
});

// Node has no datagram sockets in the file system.
const printDatagrams = `
  $| = 1; $socket = IO::Socket::UNIX->new(Type => SOCK_DGRAM, Local => shift) or die $!;
  print "$message\n" while defined $socket->recv($message, 4096)`;

test("it says when it is ready, alive and stopping", async (t) => {
  const cwd = temporaryFolder();
  const socket = join(cwd, "notify");
  const manager = watch("perl", ["-MIO::Socket::UNIX", "-e", printDatagrams, socket]);
  t.after(() => manager.kill());
  await until(() => existsSync(socket));
  const env = { NOTIFY_SOCKET: socket, WATCHDOG_USEC: "600000" };
  const daemon = watch(join(build, "jinhuad"), serving, { cwd, env });
  t.after(() => daemon.kill());
  await until(() => manager.output.includes("READY=1"));
  assert.equal((await fetch(`${await listeningUrl(daemon)}/readyz`)).status, 200);
  await until(() => manager.output.split("WATCHDOG=1").length > 3);
  daemon.kill();
  assert.equal(await daemon.ended, 0);
  await until(() => manager.output.includes("STOPPING=1"));
  assert.match(manager.output, /^READY=1\n/);
});

async function expand(names) {
  const calls = [];
  for (const name of names) {
    const listing = name.startsWith("@") && (await must("systemd-analyze", ["syscall-filter", name]));
    calls.push(...(listing ? await expand(listing.match(/(?<=^ +)[@\w-]+$/gm)) : [name]));
  }
  return calls;
}

/** The calls in a trace that the unit's SystemCallFilter lines do not allow. */
async function refusedCalls(unit, trace) {
  const allowed = new Set();
  const settings = readFileSync(join(root, "systemd", unit), "utf8");
  for (const [, denies, names] of settings.matchAll(/^SystemCallFilter=(~?)(.*)$/gm)) {
    for (const call of await expand(names.split(" "))) allowed[denies ? "delete" : "add"](call);
  }
  const made = new Set(readFileSync(trace, "utf8").match(/(?<=^\d+ +)\w+(?=\()/gm));
  assert.ok(made.has("fsync") || made.has("fdatasync"));
  return [...made].filter((call) => !allowed.has(call));
}

test("the sandboxes allow every system call of the main job and of a backup", async (t) => {
  const options = { ...ordinaryUser, cwd: usersFolder() };
  await must("cp", [join(build, "jinhua"), join(build, "jinhuad"), options.cwd]);
  const traced = (trace, args) => ["--daemonize", "-f", "-o", trace, "./jinhuad", ...args];
  const daemon = watch("strace", traced("serve.trace", serving), options);
  t.after(() => daemon.kill());
  await mainJob(options.cwd, await listeningUrl(daemon), options);
  await must("strace", traced("backup.trace", ["backup", "--data", "data", "--keep", "7", "backups"]), options);
  daemon.kill("SIGHUP");
  daemon.kill();
  assert.equal(await daemon.ended, 0);
  assert.deepEqual(await refusedCalls("jinhuad.service", join(options.cwd, "serve.trace")), []);
  assert.deepEqual(await refusedCalls("jinhuad-backup.service", join(options.cwd, "backup.trace")), []);
});
