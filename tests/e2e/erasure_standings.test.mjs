// An erasure changes nobody's standing or refund, and no reply still names the person.
import assert from "node:assert/strict";
import { test } from "node:test";

import { ACCOUNT, NAME, assertGone, erase, fill, standingsOf, withPerson } from "./erasures.mjs";
import { attest, certify, eventGames, resigned, result, rule, signedOff, upload } from "./events.mjs";
import { run, temporaryFile, upkeep, withDaemon } from "./harness.mjs";
import { asHostSigned } from "./host_signed.mjs";

async function post(daemon, path, body) {
  const { status, json, text } = await daemon.post(path, body);
  assert.ok(status < 300, text);
  return json;
}

async function eraseNow(daemon) {
  const { status, stdout, stderr } = await erase(daemon, ["--yes", "--withdraw-tables", "--json"]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout).alias;
}

const NAMELESS = { account: null, name: null, keys: null };

/** Each account's figures, and how each game counts, with the alias turned back into the account. */
function outcomeOf({ standings, games }, alias) {
  const rows = standings.map((row) => [row.account === alias ? ACCOUNT : row.account, { ...row, ...NAMELESS }]);
  return { rows: Object.fromEntries(rows), games: games.map(({ id, points, causes }) => [id, points, causes]) };
}

async function assertUnchanged(daemon, read = () => standingsOf(daemon)) {
  const before = await read();
  const alias = await eraseNow(daemon);
  assert.deepEqual(outcomeOf(await read(), alias), outcomeOf(before));
  return before;
}

const treatments = ({ games }) => games.map(({ treatment }) => treatment).sort();
const entrantsOf = (records) => records.flatMap(({ players }) => players.map(({ account }) => ({ account })));

test("a game of somebody who is not on the roster stays held, until a referee rules", () =>
  withDaemon({}, async (daemon) => {
    const records = await eventGames("cup", 2);
    const [game] = await upload(daemon, [withPerson(records[0], 0), records[1]]);
    await post(daemon, "/v1/settings", { event: "cup", roster: entrantsOf(records) });
    assert.deepEqual(treatments(await assertUnchanged(daemon)), ["held", "verified"]);
    await post(daemon, "/v1/erasures", { account: records[0].players[1].account, reason: "Asked", confirm: true });
    assert.ok(treatments(await standingsOf(daemon)).includes("held"));
    await rule(daemon, game, { accept: true });
    assert.ok(treatments(await standingsOf(daemon)).includes("ruled"));
  }));

test("only the game that was not played with the roster's key stays held", () =>
  withDaemon({}, async (daemon) => {
    const records = await eventGames("cup", 2);
    const [own, unsigned] = records.map((record) => withPerson(record, 0));
    await upload(daemon, [own, asHostSigned(unsigned)]);
    const roster = [...entrantsOf(records), { account: ACCOUNT, keys: [own.players[0].key] }];
    await post(daemon, "/v1/settings", { event: "cup", roster });
    assert.deepEqual(treatments(await assertUnchanged(daemon)), ["held", "verified"]);
  }));

test("so does a game that is off a published link's own roster", () =>
  withDaemon({}, async (daemon) => {
    const records = await eventGames("cup", 2);
    await upload(daemon, [withPerson(records[0], 0), records[1]]);
    const standings = { event: "cup", roster: entrantsOf(records) };
    await post(daemon, "/v1/links", { standings });
    const before = await assertUnchanged(daemon, () => post(daemon, "/v1/standings", standings));
    assert.deepEqual(treatments(before), ["held", "verified"]);
  }));

test("a result that is held for a look-alike account must be settled first, whichever of the two is erased", () =>
  withDaemon({}, async (daemon) => {
    const [record] = await eventGames("cup", 1);
    const [own, opponent] = record.players.map(({ account }) => account);
    const typed = result("cup", "r1", [`0${own}`, "bo"], 7);
    await attest(daemon, typed);
    await upload(daemon, [record]);
    const eraseOne = (account) => daemon.post("/v1/erasures", { account, reason: "Asked", confirm: true });
    for (const account of [own, `0${own}`]) {
      const { status, json } = await eraseOne(account);
      assert.equal(status, 409);
      assert.match(json.detail, /result "r1" of event "cup" is held/);
    }
    assert.equal((await eraseOne(opponent)).status, 201);
    assert.deepEqual(treatments(await standingsOf(daemon)), ["erased", "held"]);
    await post(daemon, "/v1/results", { results: [typed], distinct_accounts: true });
    assert.equal((await eraseOne(own)).status, 201);
    assert.deepEqual(treatments(await standingsOf(daemon)), ["attested", "erased"]);
  }));

for (const opponents of ["keep", "void", "win"])
  test(`conflicts, replacements, byes and a disqualification (${opponents}) count as before`, () =>
    withDaemon({}, async (daemon) => {
      const records = (await eventGames("cup", 6)).map((record, n) => withPerson(record, n % 2));
      const rival = resigned(records[1], { id: records[0].id });
      await upload(daemon, [records[0], rival, ...records.slice(2)]);
      const accounts = records[2].players.map(({ account }) => account);
      const bye = { ...result("cup", "bye", [ACCOUNT], 0), points: [4] };
      await attest(daemon, bye, result("cup", "tie", [ACCOUNT, "bo"], 0));
      await post(daemon, "/v1/results", { results: [result("cup", records[2].id, accounts, 9)], replace: true });
      const directive = { event: "cup", kind: "disqualification", account: ACCOUNT, opponents, ...signedOff };
      await post(daemon, "/v1/directives", directive);
      await post(daemon, "/v1/settings", { event: "cup", rank_by: "won,head_to_head" });
      assert.ok(treatments(await assertUnchanged(daemon)).includes("replaced"));
    }));

async function unpacked({ bytes }, path) {
  const file = temporaryFile("reply", bytes);
  if (bytes.subarray(0, 2).toString() === "PK") return (await run("unzip", ["-p", file])).stdout;
  return path.endsWith("bundle") ? (await run("tar", ["-xOf", file])).stdout : bytes.toString();
}

test("no reply names the person, though it was asked for before, and accounts that overlap it stay", () =>
  withDaemon({}, async (daemon) => {
    const { games } = await fill(daemon);
    const [first, second] = await eventGames("cup", 2, "--seed", "more");
    const shorter = ACCOUNT.slice(0, -1);
    const players = [{ ...second.players[0], account: shorter }, second.players[1]];
    const more = [asHostSigned(withPerson(first, 1, { id: "h" })), resigned(second, { id: "n", players })];
    games.push(...(await upload(daemon, more)));
    await rule(daemon, games.at(-1), { accept: true, reason: `${shorter} and ${ACCOUNT}0 agree` });
    const { link } = await post(daemon, "/v1/links", { standings: { event: "cup" } });
    const table = await certify(daemon, "cup", "--allow-held");
    const { link: tableLink } = await post(daemon, "/v1/links", { table: table.id });
    const paths = [
      ...["standings", "standings.xlsx", "games", "audit", "audit.xlsx", "settings"].map((end) => `${end}?event=cup`),
      ...["changes", "events", "links", "tables", "erasures", `games?name=${encodeURIComponent(NAME)}`],
      ...[link, tableLink].flatMap((one) => ["", "/rows", "/files.zip"].map((end) => `published/${one}${end}`)),
      ...["table.xlsx", "files.zip", "certificate", "bundle"].map((end) => `tables/${table.id}/${end}`),
      ...games.flatMap(({ verdict }) => ["", "/notes", "/counting"].map((end) => `games/${verdict.digest}${end}`)),
    ];
    const naming = async () => {
      const found = [];
      for (const path of paths) {
        const reply = await daemon.get(`/v1/${path}`);
        assert.ok(reply.status < 500, `${path}: ${reply.text}`);
        if (new RegExp(`${ACCOUNT}(?!0)|${NAME}`).test(await unpacked(reply, path))) found.push(path);
      }
      return found;
    };
    const before = await naming();
    for (const path of ["standings.xlsx?event=cup", "changes", `published/${link}/rows`])
      assert.ok(before.includes(path), path);
    await eraseNow(daemon);
    assert.deepEqual(await naming(), []);
    await assertGone(daemon, [NAME]);
    assert.equal((await daemon.get(`/v1/games?account=${shorter}`)).json.games.length, 1);
    assert.equal((await standingsOf(daemon)).rulings.at(-1).reason, `${shorter} and ${ACCOUNT}0 agree`);
  }));

test("pruning changes no refund, and the feed gives an erased game no payment to refund against", () =>
  withDaemon({}, async (daemon) => {
    const { records } = await fill(daemon);
    const owed = async () => (await daemon.get("/v1/audit?event=cup")).text.match(/"owed":[^,]*/g);
    const feed = async () => (await daemon.get("/v1/changes")).json.changes.filter(({ digest }) => digest);
    const [audit, changes] = [await owed(), await feed()];
    assert.ok(audit.some((one) => !one.endsWith(":0")));
    await upkeep(daemon.data, "prune", "--before", "2100-01-01T00:00:00Z");
    assert.deepEqual([await owed(), await feed()], [audit, changes]);

    await eraseNow(daemon);
    const kept = changes.map(({ accounts, paid, final }) => [accounts.includes(ACCOUNT) ? null : paid, final]);
    assert.deepEqual((await feed()).map(({ paid, final }) => [paid, final]), kept);
    assert.equal((await daemon.jinhua(["changes"])).status, 0);
    assert.equal((await daemon.post("/v1/games", [records[0]])).json.results[0].reason, "erased");
    await assertGone(daemon);
  }));
