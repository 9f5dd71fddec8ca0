import assert from "node:assert/strict";
import { test } from "node:test";
import { jinhua, jsonLines, newHost, vectorHost } from "./harness.mjs";

const simulate = async (...args) => (await jinhua(["simulate", ...args])).stdout;
const verify = async (input, ...args) =>
  jsonLines((await jinhua(["verify", "--json", ...args, "-"], { input })).stdout);

test("the same seed gives the same bytes, on any number of threads", async () => {
  const args = ["--games", "200", "--hands", "2", "--seed", "7", "--faults", "0.3"];
  const alone = await simulate(...args, "--jobs", "1");
  assert.equal(jsonLines(alone).length, 200);
  assert.ok(alone === (await simulate(...args, "--jobs", "5")));
  assert.ok(alone.startsWith(await simulate("--games", "3", ...args.slice(2))));
});

test("runs with other options share no id and no commit", async () => {
  const runs = [[], ["--seed", "2"], ["--event", "b"], ["--hands", "2"], ["--rule", "base=2"], ["--faults", "0.5"]];
  const records = jsonLines((await Promise.all(runs.map((args) => simulate("--games", "5", ...args)))).join(""));
  assert.equal(new Set(records.flatMap(({ id, host }) => [id, host.commit])).size, 2 * 5 * runs.length);
});

test("the games verify under the key in the help, or under the given one", async () => {
  assert.match(await simulate("--help"), new RegExp(vectorHost));
  const { file, key } = await newHost();
  for (const [trusted, args] of [[vectorHost, []], [key, ["--host-key", file, "--all-signatures"]]]) {
    const { stdout, stderr } = await jinhua(["simulate", "--games", "2", ...args]);
    assert.deepEqual((await verify(stdout, "--trust", trusted)).map(({ status }) => status), ["verified", "verified"]);
    assert.equal(stderr, "");
  }
});

test("the event, the players and the rules are as asked", async () => {
  const args = ["--event", "金華盃", "--players", "3", "--rule", "base=2", "--rule", "knock=3", "--transcript"];
  const text = await simulate("--games", "20", "--hands", "1", ...args);
  const verdicts = await verify(text);
  for (const { status, header } of verdicts)
    assert.deepEqual([status, header.event, header.rules], ["consistent", "金華盃", { base: 2, knock: 3 }]);
  const players = verdicts.flatMap(({ header }) => header.players.map(({ account, name }) => `${account} ${name}`));
  assert.deepEqual([...new Set(players)].sort(), ["0001 王芳", "0002 陈晓明", "0003 Wei Lin"]);
  assert.doesNotMatch(text, /"(key|sig|salt|secret)"/);
});

test("a bad option is named, and nothing is played", async () => {
  const cases = [["--faults", "10"], ["--faults", "nan"], ["--faults", "10%"], ["--hands", "257"], ["--players", "1"]];
  for (const args of [...cases, ["--rule", "base"], ["--event", "a\nb"], ["--all-signatures", "--transcript"]]) {
    const { status, stdout, stderr } = await jinhua(["simulate", "--games", "1", ...args]);
    assert.deepEqual([status, stdout, stderr.includes(args[0])], [2, "", true], stderr);
  }
});
