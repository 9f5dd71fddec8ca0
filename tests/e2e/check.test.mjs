// `jinhua check`, and the manual's own commands. tests/unit/test_bundle.c has the organiser who signs falsehoods.
import assert from "node:assert/strict";
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { attest, certify, eventGames, resigned, result, rule, upload, verifierKey } from "./events.mjs";
import {
  jinhua, newHost, run, startDaemon, temporaryFile, temporaryFolder, vectorHost, withDaemon,
} from "./harness.mjs";
import { shellBlocks } from "./manual.mjs";
import { restoredFrom } from "./workload.mjs";

let daemon, key, records, games, rulings, results, table;
before(async () => {
  daemon = await startDaemon();
  key = await verifierKey(daemon);
  records = await eventGames("cup", 120);
  games = await upload(daemon, records);
  rulings = [await rule(daemon, games[1], { exclude: true }), await rule(daemon, games[1], { points: [3, -3] })];
  results = await attest(daemon, result("cup", "r", ["a", "b"], 1), result("cup", "r", ["a", "b"], 2));
  table = await certify(daemon, "cup");
});
after(() => daemon.stop());

const check = (...args) => jinhua(["check", "--key", key, ...args]);
const receipts = (...items) => items.flatMap(({ receipt }) => ["--receipt", temporaryFile("receipt", receipt)]);

async function assertPasses(outcome, words = /Good/) {
  const { status, stdout, stderr } = await outcome;
  assert.equal(status, 0, stderr);
  assert.match(stdout, words);
}

async function assertFails(outcome, words) {
  const { status, stdout, stderr } = await outcome;
  assert.equal(status, 1, `${words}: ${stderr}`);
  assert.match(stdout + stderr, words);
  assert.doesNotMatch(stdout, /Good/);
}

function rewrite(path, change) {
  writeFileSync(path, change(readFileSync(path, "utf8")));
}

/** Unpacks the bundle, lets `change` loose in the folder, packs it in the file system's order and checks it. */
async function checkRepacked(change) {
  const folder = temporaryFolder();
  await run("tar", ["-xf", table.bundle, "-C", folder]);
  change((name) => join(folder, name));
  const { bytes } = await run("tar", ["-cf", "-", "-C", folder, "."]);
  return jinhua(["check", "--key", key, "-"], { input: bytes });
}

test("a bundle, a certificate and a folder pass, and nothing is written", async () => {
  const cwd = temporaryFolder();
  await assertPasses(
    jinhua(["check", "--key", key, table.bundle], { cwd, env: { TMPDIR: cwd } }),
    /verified 119; attested 1; ruled 1/,
  );
  assert.deepEqual(readdirSync(cwd), []);
  await assertPasses(check(join(table.folder, "certificate")), /Good certificate/);
  await assertPasses(check(table.folder, "--trust", vectorHost), /Good bundle/);
  await assertPasses(checkRepacked(() => {}));
});

test("changing or removing any file of a bundle fails", async () => {
  const names = (await run("tar", ["-tf", table.bundle])).stdout.trim().split("\n");
  assert.ok(names.includes("records/000002.jsonl"), "the records fill several files");
  const flip = (path) => {
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
  };
  for (const name of names) {
    await assertFails(
      checkRepacked((at) => appendFileSync(at(name), "\n")),
      new RegExp(name),
    );
    await assertFails(
      checkRepacked((at) => flip(at(name))),
      new RegExp(`${name}|game "`),
    );
    await assertFails(
      checkRepacked((at) => rmSync(at(name))),
      new RegExp(`${name} is missing|game "`),
    );
  }
});

test("a failure names the game or the row", async () => {
  const edit = (name, change) => checkRepacked((at) => rewrite(at(name), change));
  const [first] = records;
  await assertFails(
    edit("records/000001.jsonl", (text) => text.replace('"hands":2', '"hands":3')),
    new RegExp(`000001.jsonl, line 1: game "${first.id}"`),
  );
  await assertFails(
    edit("records/000002.jsonl", (text) => text.replace(/\n\{/, "\n{,")),
    /000002.jsonl, line 2: /,
  );
  await assertFails(
    edit("records/000001.jsonl", (text) => text.replace(/.*\n/, "")),
    new RegExp(`${first.id}.*with no record`),
  );
  const forged = `${JSON.stringify(resigned(first, { id: "forged" }))}\n`;
  await assertFails(
    edit("records/000001.jsonl", (text) => text + forged),
    /"forged".*no proof/,
  );
  await assertFails(
    edit("table.csv", (text) => text.replace('"a","Player a",2', '"a","Player a",9')),
    /table.csv was changed.*line \d+ is\n.*"Player a",9.*\n.*\n.*"Player a",2/,
  );
});

test("nothing can be added to a bundle, in it or after it", async () => {
  await assertFails(
    checkRepacked((at) => writeFileSync(at("README"), "trust me")),
    /README does not belong/,
  );
  await assertFails(
    checkRepacked((at) => writeFileSync(at("records/000009.jsonl"), "")),
    /000009.jsonl does not belong/,
  );
  await assertFails(
    checkRepacked((at) => symlinkSync("table.html", at("records/link"))),
    /link does not belong/,
  );
  const packed = readFileSync(table.bundle);
  const fake = temporaryFile("table.html", "another table");
  const second = (await run("tar", ["--zstd", "-cf", "-", "-C", join(fake, ".."), "table.html"])).bytes;
  await assertFails(check(temporaryFile("two", Buffer.concat([packed, second]))), /more after the end/);
  const plain = temporaryFile("plain.tar", (await run("zstd", ["-dc", table.bundle])).bytes);
  await run("tar", ["-rf", plain, "-C", join(fake, ".."), "table.html"]);
  await assertFails(check(plain), /table.html does not belong/);
  for (const length of [packed.length >> 1, packed.length - 1])
    await assertFails(check(temporaryFile("cut", packed.subarray(0, length))), /cut short/);
});

test("a certificate covers the files beside it, and a folder is one table", async () => {
  const copy = () => {
    const folder = temporaryFolder();
    cpSync(table.folder, folder, { recursive: true });
    return folder;
  };
  for (const name of ["table.json", "table.csv", "table.html", "certificate"]) {
    const folder = copy();
    rewrite(join(folder, name), (text) => text.replace("1", "2"));
    await assertFails(check(join(folder, "certificate")), /changed after it was signed/);
    await assertFails(check(folder), /changed after it was signed/);
  }
  const mixed = copy();
  cpSync((await certify(daemon, "cup", "--accept", "aborted")).bundle, join(mixed, "bundle.tar.zst"));
  await assertFails(check(mixed), /of another table/);
});

test("--trust asks for the host of each game that counts, with the bundle or without", async () => {
  const [stranger, bare] = [(await newHost()).key, temporaryFolder()];
  cpSync(table.folder, bare, { recursive: true, filter: (path) => path !== table.bundle });
  for (const path of [table.bundle, table.folder, bare, join(bare, "certificate")]) {
    await assertFails(check(path, "--trust", stranger), new RegExp(`you do not trust its host, ${vectorHost}`));
    await assertPasses(check(path, "--trust", stranger, "--trust", vectorHost));
    await assertPasses(check(path, "--trust", stranger, "--any-host"));
  }
  const [excluded] = await upload(daemon, await eventGames("aside", 1));
  await rule(daemon, excluded, { exclude: true });
  await attest(daemon, result("aside", "r", ["a", "b"], 1));
  const { folder } = await certify(daemon, "aside");
  for (const path of [folder, join(folder, "certificate")]) await assertPasses(check(path, "--trust", stranger));
});

test("another key and other files do not pass", async () => {
  const otherKey = await withDaemon({}, verifierKey);
  for (const path of [table.bundle, join(table.folder, "certificate"), temporaryFile("receipt", games[0].receipt)])
    await assertFails(jinhua(["check", "--key", otherKey, path]), /not signed by this key/);
  for (const content of ["", "hello\n", Buffer.alloc(2000, 0), Buffer.from([1, 0, 2])])
    await assertFails(check(temporaryFile("junk", content)), /not a bundle, a certificate/);
  assert.equal((await check("no-such-file")).status, 2);
  assert.equal((await jinhua(["check", "--key", vectorHost, table.bundle])).status, 2);
});

test("receipts and checkpoints pass as people save them", async () => {
  const { digest } = games[0].verdict;
  const { text } = await daemon.get(`/v1/games/${digest}/receipt`, { token: null });
  for (const saved of [games[0].receipt, text.trimEnd(), `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`])
    await assertPasses(check(temporaryFile("receipt", saved)), new RegExp(`leaf 0 of[^]*digest ${digest}`));
  await assertFails(check(temporaryFile("receipt", text.replace("index 0", "index 1"))), /does not lead from leaf 1/);

  const older = temporaryFile("older", games[0].receipt.slice(games[0].receipt.indexOf("\n\n") + 2));
  const newer = temporaryFile("newer", (await daemon.get("/v1/checkpoint")).text);
  const { json } = await daemon.get(`/v1/consistency?from=${games.length}`);
  const since = (proof) => check(newer, "--since", older, "--proof", temporaryFile("proof", JSON.stringify(proof)));
  await assertPasses(since(json), /has only grown/);
  assert.equal((await since({ ...json, proof: json.proof.reverse() })).status, 1);
});

test("receipts say how the table treats a game, a ruling or a result", async () => {
  const [elsewhere] = await upload(daemon, await eventGames("elsewhere", 1));
  const [later] = await attest(daemon, result("cup", "later", ["a", "b"], 1));
  const all = receipts(games[0], games[1], ...rulings, ...results, elsewhere, later);
  const words = /as verified.\n.*as ruled.\n(.*into account.\n){4}.*outside the.*\n.*after the table was/;
  await assertPasses(check(table.bundle, ...all), words);
  await assertPasses(check(join(table.folder, "certificate"), ...all), words);
});

test("a long list of hosts hides no option, and a long reason is printed to its end", async () => {
  const hosts = await Promise.all(Array.from({ length: 12 }, newHost));
  const reason = `${"理".repeat(600)}\u202e.`;
  const [entered] = await attest(daemon, { ...result("long", "r", ["a", "b"], 1), reason });
  const listed = hosts.flatMap((host) => ["--host", host.key]);
  const { bundle } = await certify(daemon, "long", ...listed, "--to", "2028-01-01T00:00:00Z");
  await assertPasses(check(bundle), /Options: .*"to":"2028-01-01T00:00:00Z"\}\n/);
  await assertPasses(check(temporaryFile("receipt", entered.receipt)), /reason 理{600}\\u202e\.\n/);
});

test("after a restore old receipts and tables still pass, and a game that was lost is shown", async () => {
  const data = await restoredFrom(daemon.data);
  const [lost] = await upload(daemon, await eventGames("cup", 1, "--seed", "lost"));
  const lostRuling = await rule(daemon, games[2], { exclude: true });
  await new Promise((resolve) => setTimeout(resolve, 1000)); // A certificate's time is in whole seconds.
  await withDaemon({ data }, async (restored) => {
    const newKey = await verifierKey(restored);
    assert.notEqual(newKey, key);
    assert.deepEqual((await restored.get(`/v1/tables/${table.id}/bundle`)).bytes, readFileSync(table.bundle));
    for (const path of [table.bundle, temporaryFile("receipt", games[0].receipt)])
      await assertPasses(jinhua(["check", "--key", newKey, path]), /another history/);
    const { folder, bundle } = await certify(restored, "cup");
    await assertPasses(check(bundle, ...receipts(games[0], rulings[1])));
    await assertFails(check(bundle, ...receipts(lost)), /Game .*LEFT OUT/);
    await assertFails(check(join(folder, "certificate"), ...receipts(lostRuling)), /The ruling .*LEFT OUT/);
  });
});

test("the manual's lines check a certificate with openssl and sha256sum", async () => {
  const cwd = temporaryFolder();
  cpSync(table.folder, cwd, { recursive: true });
  const runLines = (KEY = key) => run("sh", ["-c", shellBlocks("schema/certificates.md")[0]], { cwd, env: { KEY } });
  await assertPasses(runLines(), /^Signature Verified Successfully\ntable.json: OK\ntable.csv: OK\ntable.html: OK\n$/);
  await assertFails(runLines(await withDaemon({}, verifierKey)), /Failure/);
  appendFileSync(join(cwd, "table.csv"), "x");
  await assertFails(runLines(), /table.csv: FAILED/);
  rewrite(join(cwd, "certificate"), (text) => text.replace("engine 1", "engine 0"));
  await assertFails(runLines(), /Failure/);
});
