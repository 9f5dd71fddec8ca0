// Running programs as an ordinary user, and the main job with programs that are not the checkout's.
import assert from "node:assert/strict";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { launch, run, until, vectorHost } from "../e2e/harness.mjs";

const nobody = 65534;

/** Options for `run` that give up root, if the tests have it. */
export const ordinaryUser = process.getuid() === 0 ? { uid: nobody, gid: nobody } : {};

/** A new folder of that user's, which is removed when the tests end. */
export function usersFolder() {
  const folder = mkdtempSync(join(tmpdir(), "jinhua-user-"));
  if (ordinaryUser.uid) chownSync(folder, nobody, nobody);
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program that must succeed, and gives its output. */
export async function must(program, args, options) {
  const { status, stdout, stderr } = await run(program, args, options);
  assert.equal(status, 0, `${program} ${args.join(" ")}\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  return stdout;
}

/** Starts a program, and collects all that it prints in `output`. `ended` gives its exit status. */
export function watch(program, args, options) {
  const child = launch(program, args, options);
  child.output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => (child.output += text));
  }
  child.ended = once(child, "close").then(([status]) => status);
  return child;
}

async function checkPages(url, digest) {
  const page = await (await fetch(`${url}/games/${digest}`)).text();
  const assets = [...page.matchAll(/"\.\.(\/assets\/[^"]+)"/g)].map(([, path]) => path);
  assert.ok(assets.some((path) => path.includes(".js")) && assets.some((path) => path.includes(".css")), page);
  for (const path of ["/", `/v1/games/${digest}/replay`, ...assets]) {
    const response = await fetch(url + path);
    assert.ok(response.ok && (await response.text()), path);
  }
}

/** The daemon's arguments for the main job. */
export const serving = ["--data", "data", "--listen", "127.0.0.1:0", "--trust", vectorHost];

/** Uploads games to the daemon at `url`, looks at a flagged one, then certifies the table and checks it. */
export async function mainJob(bin, url, options) {
  const env = { JINHUA_SERVER: url, JINHUA_TOKEN_FILE: "data/admin.token" };
  const jinhua = (line, input) => must(join(bin, "jinhua"), line.split(" "), { ...options, env, input });
  const games = await jinhua("simulate --games 12 --faults 0.3");
  assert.match(await jinhua("upload -", games), /^new +verified/m);
  const [digest] = (await jinhua("games --status flagged")).match(/[0-9a-f]{64}/);
  await checkPages(url, digest);
  await jinhua("certify --event simulated --allow-held -o table");
  const key = (await (await fetch(`${url}/v1/key`)).text()).trim();
  assert.match(await jinhua(`check --key ${key} table/bundle.tar.zst`), /^Good bundle/m);
}

export const listeningUrl = (daemon) => until(() => daemon.output.match(/listening on (http\S+)\n/)?.[1]);
