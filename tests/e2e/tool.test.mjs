// The commands that need no daemon: verify, score, wall and keygen, and the schemas and examples of their manual.
import assert from "node:assert/strict";
import { createPublicKey } from "node:crypto";
import { mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { vectorGames, zstd } from "./games.mjs";
import {
  build, jinhua, jsonLines, root, run, temporaryFolder, vectorHost, vectorLines, vectorPath,
} from "./harness.mjs";
import { workedDigest } from "./manual.mjs";
import { readSource } from "./messages.mjs";
import { assertValid, isValid } from "./schemas.mjs";

const example = join(root, "schema/example.json");
const trust = ["--trust", vectorHost];
const games = await vectorGames();
const firstWith = (status) => games.find(({ verdict }) => verdict.status === status).line;

test("verify gives the same verdicts in input order on any number of threads", async () => {
  const one = await jinhua(["verify", "--json", "--jobs", "1", ...trust, vectorPath("games")]);
  const many = await jinhua(["verify", "--json", "--jobs", "7", ...trust, vectorPath("games")]);
  const outline = ({ id, status, points }) => [id, status, points];
  assert.deepEqual(jsonLines(one.stdout).map(outline), games.map(({ verdict }) => outline(verdict)));
  assert.equal(many.stdout, one.stdout);
  assert.deepEqual([one.status, one.stderr], [1, ""]);
});

test("real records and verdicts fit the schemas, and spoilt ones do not", async () => {
  const simulated = await jinhua(["simulate", "--games", "40", "--hands", "2", "--faults", "0.8"]);
  const records = [...games.map(({ record }) => record), ...jsonLines(simulated.stdout)];
  const input = [...records, 7, { id: "x" }].map((value) => JSON.stringify(value)).join("\n");
  const verdicts = jsonLines((await jinhua(["verify", "--json", ...trust, "-"], { input })).stdout);
  verdicts.forEach((verdict) => assertValid("verdict", verdict));
  records.filter((_, i) => verdicts[i].status !== "malformed").forEach((record) => assertValid("record", record));
  assert.ok(!isValid("record", { ...records[0], winner: 1 }));
  assert.ok(!isValid("record", { ...records[0], log: [{ act: "win", seat: 0, tile: "1m" }] }));
  assert.ok(!isValid("verdict", { status: "verified", findings: [] }));
});

test("verify's exit status says whether everything passed", async () => {
  const status = async (input, ...args) => (await jinhua(["verify", ...args, "-"], { input })).status;
  assert.equal(await status(firstWith("verified"), ...trust), 0);
  assert.equal(await status(firstWith("verified")), 1);
  assert.equal(await status(firstWith("verified"), "--any-host"), 0);
  assert.equal(await status(firstWith("flagged"), "--any-host", ...trust), 1);
  assert.equal(await status("[]", "--any-host"), 1);
  assert.equal(await status("", "--trust", "abc"), 2);
  assert.equal((await jinhua(["verify", example], { env: { JINHUA_TRUST: vectorHost } })).status, 0);
  assert.match((await jinhua(["verify", example])).stdout, new RegExp(`--trust ${vectorHost}`));
});

test("verify reads a folder in name order, and reports an unreadable path after reading the others", async () => {
  const folder = temporaryFolder();
  mkdirSync(join(folder, "b"));
  writeFileSync(join(folder, "a.json.gz"), gzipSync(games[0].line));
  writeFileSync(join(folder, "b", "any name"), await zstd(games[1].line));
  writeFileSync(join(folder, "c.json"), games[2].line);
  writeFileSync(join(folder, ".DS_Store"), "\0\0");
  symlinkSync(folder, join(folder, "b", "loop"));
  const { status, stdout, stderr } = await jinhua(["verify", "--json", join(folder, "absent"), folder]);
  assert.deepEqual(jsonLines(stdout).map(({ id }) => id), games.slice(0, 3).map(({ record }) => record.id));
  assert.equal(jsonLines(stdout)[2].file, join(folder, "c.json"));
  assert.match(stderr, /^jinhua: .*absent: No such file or directory\n$/);
  assert.equal(status, 2);
});

test("a name cannot steer the terminal, and equal names are told apart", async () => {
  const record = structuredClone(games.find(({ verdict }) => !verdict.digest && verdict.findings.length).record);
  for (const player of record.players) player.name = "\u009b2J\u202e";
  record.log = [record.log[0], { act: "discard", seat: 0, tile: "1m" }];
  const { stdout } = await jinhua(["verify", "-"], { input: JSON.stringify(record) });
  assert.doesNotMatch(stdout, /[\u009b\u202e]/);
  assert.ok(stdout.includes(`\\u009b2J\\u202e (${record.players[0].account}) made a discard`), stdout);
});

test("messages follow the locale and --lang, and codes do not", async () => {
  const input = firstWith("flagged");
  const finding = async (env, ...args) =>
    jsonLines((await jinhua(["verify", "--json", ...args, "-"], { input, env })).stdout)[0].findings[0];
  const [english, simplified] = [await finding({}), await finding({ LANG: "zh_CN.UTF-8" })];
  assert.match(english.message, /wildcard/);
  assert.match(simplified.message, /财神/);
  assert.match((await finding({ LANG: "zh_CN.UTF-8" }, "--lang", "zh-Hant")).message, /財神/);
  assert.equal(simplified.code, english.code);
});

test("score --batch answers each line, and names a bad one", async () => {
  const rows = (await vectorLines("rulebook")).map((line) => JSON.parse(line));
  const input = `\ufeff${rows.map(({ ask }) => JSON.stringify(ask)).join("\r\n")}\r\n\r\n{"wild":1}`;
  const { status, stdout } = await jinhua(["score", "--batch"], { input });
  const error = `line ${rows.length + 2}: wild: expected a string, found a number`;
  assert.deepEqual(jsonLines(stdout), [...rows.map(({ expect }) => expect), { error }]);
  assert.equal(status, 1);
});

test("score says why a hand does not win", async () => {
  const miss = await jinhua(["score", "--wild", "9s", "--win", "1z", "--meld", "789P", "123456m", "55p 23s"]);
  assert.match(miss.stdout, /^No win.*\nThese would win: 14s\n$/);
  assert.equal(miss.status, 1);
  assert.equal((await jinhua(["score", "--wild", "9s", "--win", "1z", "123m"])).status, 2);
});

test("wall gives the vectors' tiles, and those that a record was dealt", async () => {
  const { secrets, ...expected } = JSON.parse((await vectorLines("walls")).at(-1));
  const wall = async (...args) => JSON.parse((await jinhua(["wall", "--json", ...args])).stdout);
  const found = await wall("--hand", String(expected.hand), ...secrets);
  for (const part of ["dealer", "other", "rest"]) found[part] = found[part].join(" ");
  assert.deepEqual(found, expected);
  const { record } = games.find(({ verdict }) => verdict.status === "verified");
  const { dealer } = await wall("--game", record.id, vectorPath("games"));
  assert.deepEqual(dealer.sort(), [...record.log[3].tiles].sort());
  assert.match((await jinhua(["wall", vectorPath("games")])).stderr, /choose one with --game/);
});

test("keygen writes a private key once, and prints its public half", async () => {
  const file = join(temporaryFolder(), "host.key");
  const { stdout } = await jinhua(["keygen", "-o", file]);
  const pem = readFileSync(file, "utf8");
  const { x } = createPublicKey(pem).export({ format: "jwk" });
  assert.equal(stdout, `${Buffer.from(x, "base64url").toString("hex")}\n`);
  assert.equal(statSync(file).mode & 0o777, 0o600);
  assert.equal((await jinhua(["keygen", "-o", file])).status, 2);
  assert.equal(readFileSync(file, "utf8"), pem);
  assert.equal((await jinhua(["keygen", "--show", file])).stdout, stdout);
});

test("every command has help with an example, and refuses an unknown option", async () => {
  const names = [...(await jinhua(["--help"])).stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].map((match) => match[1]);
  assert.ok(names.includes("verify"));
  for (const name of names) {
    assert.match((await jinhua([name, "--help"])).stdout, new RegExp(`Example:\\n.*jinhua ${name}`, "s"));
    assert.equal((await jinhua([name, "--no-such-option"])).status, 2);
  }
});

test("the examples in the manual give what it shows", async () => {
  const manual = ["schema/rules.md", "schema/record.md", "tools/README.md"].map(readSource).join("");
  const blocks = [...manual.matchAll(/```console\n\$ (.*)\n([^`]*)```/g)];
  assert.equal(blocks.length, 3);
  for (const [, command, output] of blocks) {
    const { stdout } = await run("sh", ["-c", command], { cwd: root, env: { PATH: `${build}:${process.env.PATH}` } });
    assert.equal(stdout, output);
  }
});

test("the manual's worked example chains to the record's digest", async () => {
  assert.equal(JSON.parse((await jinhua(["verify", "--json", example])).stdout).digest, workedDigest(""));
});
