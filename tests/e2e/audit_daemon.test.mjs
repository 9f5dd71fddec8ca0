// Audits of a daemon's games.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { rule, upload } from "./events.mjs";
import { vectorGames } from "./games.mjs";
import { asLines, jinhua, jinhuad, run, startDaemon, storeArguments, temporaryFile, vectorHost } from "./harness.mjs";
import { signedLeague } from "./leagues.mjs";

let daemon, file;
before(async () => {
  daemon = await startDaemon({ args: ["--public"], config: "read-token = reader-0123456789abcdef\n" });
  const isStored = ({ verdict }) => verdict.trusted && ["verified", "flagged"].includes(verdict.status);
  const lines = asLines([...(await signedLeague()), ...(await vectorGames()).filter(isStored).map((g) => g.record)]);
  await upload(daemon, lines);
  file = temporaryFile("games.jsonl", lines);
});
after(() => daemon.stop());

test("the tool prints the same for a daemon as for its games in a file", async () => {
  for (const options of [
    "--json",
    "--lang zh-Hans",
    "--json --event league --account 0001",
    "--csv opponents --account 0001 --opponent 0002",
    "--json --from 2027-03-02T08:00:00Z --to 2027-03-03T08:00:00Z",
    "--event none",
  ]) {
    const args = ["audit", ...options.split(" ")];
    const [served, read] = [await daemon.jinhua(args), await jinhua([...args, "--trust", vectorHost, file])];
    assert.deepEqual([served.status, served.stdout, served.stderr], [read.status, read.stdout, read.stderr], options);
  }
  const { stdout } = await daemon.jinhua(["audit", "--csv", "owed"]);
  assert.equal((await daemon.get("/v1/audit?csv=owed")).text, stdout);
});

test("suspects need a token even with --public, and a player's page has none", async () => {
  assert.equal((await daemon.get("/v1/audit?event=league", { token: null })).status, 401);
  const { json } = await daemon.get("/v1/audit?event=league", { token: "reader-0123456789abcdef" });
  assert.ok(json.suspects.some(({ account, test: name }) => account === "0001" && name === "sees_wall"));
  const open = await daemon.get("/v1/player?account=0001&event=league", { token: null });
  assert.doesNotMatch(open.text, /suspects|evidence|sees_wall/);
  const { luck, opponents } = (await daemon.get("/v1/audit?account=0001&event=league")).json.players[0];
  assert.deepEqual([open.json.players[0].luck, open.json.players[0].opponents], [luck, opponents]);
  assert.equal((await daemon.get("/v1/player?account=0001&csv=suspects", { token: null })).status, 400);
});

test("a query that could be misread is refused", async () => {
  for (const query of ["opponent=1", "account=1&opponent=1", "from=today", "csv=all", "evnt=league"])
    assert.equal((await daemon.get(`/v1/audit?${query}`)).status, 400, query);
  assert.equal((await daemon.get("/v1/player")).status, 400);
});

test("a ruling decides a game, and its points replace what was due", async () => {
  const [game] = (await daemon.get("/v1/audit")).json.undecided;
  await rule(daemon, { verdict: game }, { points: [1000, -1000] });
  const { owed, undecided } = (await daemon.get("/v1/audit")).json;
  assert.ok(!undecided.some(({ digest }) => digest === game.digest));
  const { games } = owed.find(({ account }) => account === game.accounts[0]);
  const { due, points, ruled } = games.find(({ digest }) => digest === game.digest);
  assert.deepEqual([due, points, ruled], [1000, 1000 - game.paid[0], true]);
});

test("a workbook has the same sheets from the tool and from the API, with accounts as text", async () => {
  const [written, served] = [temporaryFile("a.xlsx", ""), await daemon.get("/v1/audit.xlsx")];
  assert.equal((await daemon.jinhua(["audit", "--xlsx", written])).status, 0);
  const sheetsOf = async (path) => (await run("unzip", ["-p", path, "xl/worksheets/*", "xl/shared*"])).stdout;
  const sheets = await sheetsOf(written);
  assert.equal(sheets, await sheetsOf(temporaryFile("b.xlsx", served.bytes)));
  assert.match(sheets, /<t>0001<\/t>/);
  assert.match(sheets, /<v>1000<\/v>/);
});

test("pruned games keep their sums, their causes and their entries in the feed, and are counted", async () => {
  const read = () => Promise.all(["audit", "changes?limit=1000"].map(async (p) => (await daemon.get(`/v1/${p}`)).json));
  const [whole, feed] = await read();
  const pruning = ["prune", ...(await storeArguments(daemon.data)), "--before", "2100-01-01T00:00:00Z"];
  const count = Number((await jinhuad(pruning)).stdout.match(/\d+/)[0]);
  const [pruned, feedAfter] = await read();
  assert.ok(count >= 60);
  assert.deepEqual(
    [pruned.pruned, pruned.games, pruned.owed, pruned.causes, pruned.suspects, feedAfter],
    [count, whole.games, whole.owed, whole.causes, [], feed],
  );
  assert.match((await daemon.jinhua(["audit"])).stdout, new RegExp(`^Pruned games.*: ${count}$`, "m"));
  assert.match((await daemon.jinhua(["audit", "--csv", "owed"])).stderr, /^Pruned games/);
});
