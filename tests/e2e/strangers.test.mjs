// A link opens one game: where a host reuses an id, nothing leads to the other players' game.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { readBundle } from "./bundles.mjs";
import { certify, check, eventGames, resigned, rule, upload } from "./events.mjs";
import { startDaemon, temporaryFile, temporaryFolder } from "./harness.mjs";

const open = { token: null };
let daemon, record, own, twin, stranger;

const between = (accounts, changes) =>
  resigned(record, {
    players: record.players.map((player, seat) => ({ ...player, account: accounts[seat] })),
    ...changes,
  });

before(async () => {
  daemon = await startDaemon();
  [record] = await eventGames("cup", 1);
  [stranger, twin] = await upload(daemon, [
    between(["stranger-1", "stranger-2"], { started: "2030-01-01T00:00:00Z" }),
    between(["b", "a"], { event: "other" }),
  ]);
  [own] = (await daemon.post("/v1/games", [between(["a", "b"])], open)).json.results;
});
after(() => daemon.stop());

function assertIsClosed(text) {
  assert.ok(!text.includes(stranger.verdict.digest));
  assert.ok(!text.includes("stranger-"));
}

test("without a token, only a conflict between the same accounts is named", async () => {
  const path = `/v1/games/${own.verdict.digest}`;
  for (const answer of [own, (await daemon.get(path, open)).json, (await daemon.get(path, { token: "wrong" })).json])
    assert.deepEqual([answer.conflicts, answer.other_conflicts], [[twin.verdict.digest], 1]);
  for (const part of ["/replay", "/record", "/receipt"]) assertIsClosed((await daemon.get(path + part, open)).text);
  const { json } = await daemon.get(path);
  assert.deepEqual([json.conflicts, json.other_conflicts], [[stranger.verdict.digest, twin.verdict.digest], undefined]);
});

test("what staff make for a player holds no more than the link opens", async () => {
  const report = join(temporaryFolder(), "report.html");
  await daemon.jinhua(["report", own.verdict.digest, "-o", report]);
  assert.match(readFileSync(report, "utf8"), /"other_conflicts":1/);
  assertIsClosed(readFileSync(report, "utf8"));
  const { stdout } = await daemon.jinhua(["explain", own.verdict.digest]);
  assert.match(stdout, /not named, such as other players': 1/);
  assertIsClosed(stdout);
});

test("a bundle withholds strangers' game and its rulings, and the check says what it takes on trust", async () => {
  const ruling = await rule(daemon, stranger, { accept: true });
  const { bundle } = await certify(daemon, "cup", "--to", "2029-01-01T00:00:00Z", "--allow-held");
  const everything = await readBundle({ path: bundle }, "*");
  const leaves = [...everything.matchAll(/^extra (.*)/gm)].map((match) => Buffer.from(match[1], "base64"));
  assertIsClosed(everything + leaves.join());
  const table = JSON.parse(await readBundle({ path: bundle }, "table.json"));
  assert.deepEqual(table.games[0].causes, ["conflict"]);
  assert.deepEqual(table.conflicting, [{ id: record.id, digest: twin.verdict.digest }]);

  const receipts = [stranger, ruling].flatMap(({ receipt }) => ["--receipt", temporaryFile("receipt", receipt)]);
  const { status, stdout, stderr } = await check(daemon, ...receipts, bundle);
  assert.equal(status, 0, stderr);
  assert.match(stdout, new RegExp(`On the certifier's word: game .*${own.verdict.digest}`));
  assert.match(stdout, /the table notes a conflict on its id/);
});

test("a conflict with strangers alone still holds the game when the table is computed again", async () => {
  const { bundle } = await certify(daemon, "cup", "--from", "2029-01-01T00:00:00Z");
  assert.ok(!(await readBundle({ path: bundle }, "*")).includes(own.verdict.digest));
  await upload(daemon, [between(["c", "d"], { event: "third" })]);
  const third = await certify(daemon, "third", "--allow-held");
  const { status, stdout } = await check(daemon, third.bundle);
  assert.equal(status, 0);
  assert.match(stdout, /Games: held 1\nOn the certifier's word/);
});

test("conflicts are listed up to 100, and the rest are counted", async () => {
  const [first] = await eventGames("many", 1);
  const stored = await upload(daemon, Array.from({ length: 104 }, (_, n) => resigned(first, { note: String(n) })));
  assert.deepEqual([stored.at(-1).conflicts.length, stored.at(-1).other_conflicts], [100, 3]);
});

test("a conflict between the same accounts is named however many strangers' games came first", async () => {
  const crowd = Array.from({ length: 130 }, (_, n) => between([n % 2 ? "y" : "z", `other-${n}`], { id: "crowded" }));
  const pair = [["y", "z"], ["z", "y"]].map((accounts) => between(accounts, { id: "crowded" }));
  const stored = await upload(daemon, [...crowd.slice(0, 120), pair[0], ...crowd.slice(120), pair[1]]);
  const digests = [stored[120], stored.at(-1)].map(({ verdict }) => verdict.digest);
  for (const nth of [0, 1]) {
    const { json } = await daemon.get(`/v1/games/${digests[nth]}`, open);
    assert.deepEqual(json.conflicts, [digests[1 - nth]]);
    assert.equal((await daemon.get(`/v1/games/${digests[nth]}`)).json.conflicts.length, 100);
  }
});
