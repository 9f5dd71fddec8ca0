// No result, ruling or table takes another's place unasked, and none is entered twice.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { attest, certify, check, eventGames, resigned, result, rule, signedOff, upload } from "./events.mjs";
import { outputOf, startDaemon, temporaryFile } from "./harness.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

const send = (results, answers) => daemon.post("/v1/results", { results, ...answers });
const accountsOf = ({ players }) => players.map(({ account }) => account);
const ledgerSize = async () => Number((await daemon.get("/v1/checkpoint")).text.split("\n")[1]);

async function treatments(event) {
  const { json } = await daemon.get(`/v1/standings?event=${event}`);
  return json.games.map((game) => [accountsOf(game).join("-"), game.treatment, ...game.causes].join(" ")).sort();
}

async function gameOf(event, accounts, nth = 0) {
  const record = (await eventGames(event, nth + 1))[nth];
  return resigned(record, { players: record.players.map((player, seat) => ({ ...player, account: accounts[seat] })) });
}

const assertChecks = async (event, ...args) => outputOf(check(daemon, (await certify(daemon, event, ...args)).bundle));

function attestRows(event, rows, ...args) {
  const sheet = temporaryFile("round.csv", `id,started,account1,points1,account2,points2,弃权\n${rows.join("\n")}\n`);
  const options = ["--event", event, "--referee", "李明", "--reason", "At the table", "--timezone", "+08:00"];
  return daemon.jinhua(["attest", sheet, ...options, ...args]);
}

test("a second round with the first one's ids is refused, naming both, until it is confirmed", async () => {
  assert.equal((await attestRows("rounds", ["1,2027-03-01 19:00,ann,8,bo,-8,"])).status, 0);
  for (const row of ["1,2027-03-01 19:00,cy,4,di,-4,", "1,2027-03-01 20:00,ann,4,bo,-4,"]) {
    const { status, stderr } = await attestRows("rounds", ["2,2027-03-01 20:00,ed,1,fay,-1,", row]);
    assert.equal(status, 1);
    assert.match(stderr, /game "1": the result of .* would replace the result of "ann" and "bo" at 2027-03-01T19/);
  }
  assert.deepEqual(await treatments("rounds"), ["ann-bo attested"]);

  const corrected = await attestRows("rounds", ["1,2027-03-01 19:00,bo,-6,ann,6,"]);
  assert.match(corrected.stdout, /Replaced: game 1 at .*"ann" 8 and "bo" -8/);
  const confirm = () => attestRows("rounds", ["1,2027-03-01 20:00,cy,4,di,-4,"], "--replace");
  assert.match((await confirm()).stdout, /Replaced: game 1 at .*"bo" -6 and "ann" 6/);
  assert.match((await confirm()).stdout, /entered: 0; there already: 1\n$/);
  assert.deepEqual(await treatments("rounds"), ["cy-di attested"]);
  await assertChecks("rounds");
});

test("a result replaces its own accounts' signed game, and others' only when told to", async () => {
  const [own, others] = [await gameOf("signed", ["a", "b"]), await gameOf("signed", ["c", "d"], 1)];
  const stored = await upload(daemon, [own, others]);
  const [entered] = await attest(daemon, result("signed", own.id, ["b", "a"], 3));
  assert.deepEqual(entered.replaced.map(({ digest }) => digest), [stored[0].verdict.digest]);
  const intruder = result("signed", others.id, ["e", "f"], 3);
  const refused = await send([intruder]);
  assert.deepEqual([refused.status, refused.json.refused[0].needs], [409, "replace"]);
  assert.match(refused.json.detail, /"e" and "f" .* the signed game of "c" and "d"/);
  const confirmed = await send([intruder], { replace: true });
  assert.equal(confirmed.json.results[0].replaced[0].digest, stored[1].verdict.digest);
  assert.deepEqual(await treatments("signed"), ["a-b replaced", "b-a attested", "c-d replaced", "e-f attested"]);
  await assertChecks("signed");
});

test("a signed game that arrives under other players' attested id is held, and a ruling lets both count", async () => {
  const record = await gameOf("late", ["a", "b"]);
  await send([result("late", record.id, ["c", "d"], 3)], { replace: true });
  const [game] = await upload(daemon, [record]);
  await attest(daemon, result("late", record.id, ["c", "d"], 4));
  assert.deepEqual(await treatments("late"), ["a-b held id_taken", "c-d attested"]);
  assert.equal((await daemon.post("/v1/tables", { event: "late" })).status, 409);
  await assertChecks("late", "--allow-held");
  await rule(daemon, game, { accept: true });
  assert.deepEqual(await treatments("late"), ["a-b ruled", "c-d attested"]);
});

test("a result says when a ruled game counts instead, and each can take the other's place", async () => {
  const record = await gameOf("ruled", ["a", "b"]);
  const [game] = await upload(daemon, [record]);
  await rule(daemon, game, { accept: true });
  const typed = result("ruled", record.id, ["a", "b"], 3);
  assert.equal((await attest(daemon, typed))[0].outruled_by.digest, game.verdict.digest);
  assert.equal((await send([typed], { replace: true })).json.results[0].stored, "new");
  assert.deepEqual(await treatments("ruled"), ["a-b attested", "a-b replaced"]);
  await assertChecks("ruled");
  assert.equal((await rule(daemon, game, { accept: true })).stored, "new");
  assert.deepEqual(await treatments("ruled"), ["a-b attested outruled", "a-b ruled"]);
});

test("a result's points must cancel, unless one side has 0 or it is a forfeit; a ruling's need not", async () => {
  const [game] = await upload(daemon, await eventGames("points", 1));
  const rulings = `/v1/games/${game.verdict.digest}/rulings`;
  for (const points of [[48, 48], [48, -84]]) {
    assert.equal((await send([{ ...result("points", "1", ["a", "b"], 0), points }])).status, 422);
    assert.equal((await daemon.post(rulings, { ...signedOff, points })).status, 201);
  }
  assert.match((await attestRows("points", ["1,2027-03-01 19:00,a,48,b,48,"])).stderr, /line 2, .*do not cancel/);
  assert.match((await attestRows("points", ["1,2027-03-01 19:00,a,4,b,-4,maybe"])).stderr, /expected yes, no/);
  const rows = ["1,2027-03-01 19:00,a,48,b,0,", "2,2027-03-01 19:00,c,-20,d,-20,是"];
  assert.equal((await attestRows("points", rows)).status, 0);
  const penalty = ["rule", game.verdict.digest, "--points", "16,-32", "--referee", "李明", "--reason", "A penalty"];
  assert.match((await daemon.jinhua(penalty)).stdout, /counts with the points 16 and -32/);
  await rule(daemon, game, { points: [10, -30], forfeit: true });
  const { json } = await daemon.get("/v1/standings?event=points");
  assert.deepEqual(json.games.filter((one) => one.forfeit).map(({ points }) => points), [[10, -30], [-20, -20]]);
  await assertChecks("points");
});

test("accounts that differ only by leading zeros or full-width digits are asked about", async () => {
  await attest(daemon, result("zeros", "1", ["007", "70"], 1));
  for (const account of ["7", "００７", "０7"]) {
    const { status, json } = await send([result("zeros", "2", [account, "b"], 1)]);
    assert.deepEqual([status, json.refused[0].needs], [409, "distinct_accounts"]);
    assert.match(json.detail, new RegExp(`"${account}" and "007"`));
  }
  const both = ["1,2027-03-01 19:00,01,1,b,-1,", "2,2027-03-01 19:00,1,1,c,-1,"];
  assert.equal((await attestRows("alone", both, "--dry-run")).status, 1);
  assert.equal((await send([result("zeros", "2", ["7", "b"], 1)], { distinct_accounts: true })).status, 201);
  await attest(daemon, result("zeros", "3", ["7", "007"], 1));
  await assertChecks("zeros");

  await attest(daemon, result("later", "1", ["7", "b"], 1));
  await upload(daemon, [await gameOf("later", ["007", "c"])]);
  assert.deepEqual(await treatments("later"), ["007-c verified", "7-b held doubtful_account"]);
  await assertChecks("later", "--allow-held");
  await send([result("later", "1", ["007", "b"], 1)], { replace: true });
  assert.deepEqual(await treatments("later"), ["007-b attested", "007-c verified"]);
});

test("requests at once make one entry", async () => {
  const [game] = await upload(daemon, await eventGames("race", 1));
  const atOnce = (request) => Promise.all(Array.from({ length: 8 }, (_, n) => request(n)));
  const start = await ledgerSize();
  const results = await atOnce((n) => send([result("race", "1", [`a${n}`, `b${n}`], 1)]));
  assert.deepEqual(results.map(({ status }) => status).sort(), [201, ...Array(7).fill(409)]);
  const rulings = await atOnce(() => rule(daemon, game, { accept: true }));
  assert.equal(new Set(rulings.map(({ ruling }) => ruling.time)).size, 1);
  const tables = await atOnce(() => daemon.post("/v1/tables", { event: "race" }));
  assert.equal(tables.filter(({ json }) => json.stored === "new").length, 1);
  assert.equal(await ledgerSize(), start + 3);

  await new Promise((resolve) => setTimeout(resolve, 1000)); // A certificate's time is in whole seconds.
  assert.equal((await certify(daemon, "race")).id, tables[0].json.id);
  await rule(daemon, game, { exclude: true });
  assert.notEqual((await certify(daemon, "race")).id, tables[0].json.id);
});

test("a ruling names the game whose place it takes, and can be made again to take it back", async () => {
  const record = await gameOf("twins", ["a", "b"]);
  const twins = await upload(daemon, [record, resigned(record, { note: "again" })]);
  const replaced = async (game) => (await rule(daemon, game, { accept: true })).replaced.map(({ digest }) => digest);
  assert.deepEqual(await replaced(twins[0]), []);
  assert.deepEqual(await replaced(twins[1]), [twins[0].verdict.digest]);
  assert.deepEqual(await replaced(twins[0]), [twins[1].verdict.digest]);
  assert.equal((await rule(daemon, twins[0], { accept: true })).stored, "duplicate");
});

test("a ruling never takes the place of other players' game with the same id", async () => {
  const records = [["a", "b"], ["c", "d"], ["b", "a"]].map((accounts) => gameOf("reused", accounts));
  const [own, strangers, twin] = await upload(daemon, await Promise.all(records));
  await rule(daemon, own, { accept: true });
  assert.deepEqual((await rule(daemon, strangers, { accept: true })).replaced, []);
  assert.equal((await rule(daemon, own, { accept: true })).stored, "duplicate");
  const { replaced } = await rule(daemon, twin, { accept: true });
  assert.deepEqual(replaced.map(({ digest }) => digest), [own.verdict.digest]);
  assert.deepEqual(await treatments("reused"), ["a-b ruled outruled", "b-a ruled", "c-d ruled"]);
  await assertChecks("reused");
});
