// The feed: GET /v1/changes and `jinhua changes`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { attest, certify, eventGames, resigned, result, rule, upload } from "./events.mjs";
import { vectorGames } from "./games.mjs";
import { asLines, build, jsonLines, launch, startDaemon, until, withDaemon } from "./harness.mjs";
import { metric } from "./sockets.mjs";

const store = (daemon, records) => upload(daemon, asLines(records));
const feedOf = async (daemon, query = "limit=1000") => (await daemon.get(`/v1/changes?${query}`)).json;
const untilWaiting = (daemon, count) => until(async () => (await metric(daemon, "jinhua_feed_waiters")) === count);

/** The rule of schema/api.md: what a game server has refunded, by host and account, once it has read these. */
function refunds(changes) {
  const [given, sums] = [new Map(), {}];
  for (const game of changes.flatMap((change) => (change.digest ? [change, ...change.rivals] : []))) {
    const final = game.final ?? game.paid;
    const before = given.get(game.digest) ?? game.paid;
    game.accounts.forEach((account, seat) => {
      const key = `${game.host} ${account}`;
      sums[key] = (sums[key] ?? 0) + final[seat] - before[seat];
    });
    given.set(game.digest, final);
  }
  return Object.fromEntries(Object.entries(sums).filter(([, points]) => points));
}

async function assertRefundsAreOwed(daemon) {
  const { owed } = (await daemon.get("/v1/audit")).json;
  const expected = Object.fromEntries(owed.map(({ host, account, points }) => [`${host} ${account}`, points]));
  assert.deepEqual(refunds((await feedOf(daemon)).changes), expected);
}

test("it gives every leaf once, in order, at any page size, and an entry never changes", () =>
  withDaemon({}, async (daemon) => {
    assert.deepEqual(await feedOf(daemon), { changes: [], next: 0 });
    const games = await store(daemon, await eventGames("cup", 5));
    const before = (await feedOf(daemon)).changes;
    await rule(daemon, games[0], { points: [7, -7] });
    await rule(daemon, games[0], { exclude: true });
    await attest(daemon, result("cup", "paper", ["a", "b"], 4));
    const table = await certify(daemon, "cup");

    const { changes, next } = await feedOf(daemon);
    assert.deepEqual(changes.slice(0, 5), before);
    assert.deepEqual(changes.slice(4).map(({ kind }) => kind), ["verdict", "ruling", "ruling", "result", "table"]);
    assert.deepEqual([changes.map(({ number }) => number), next], [[1, 2, 3, 4, 5, 6, 7, 8, 9], 9]);
    const { digest, points, claimed } = games[0].verdict;
    assert.deepEqual(
      changes.filter((change) => change.digest === digest).map(({ paid, due, final }) => [paid, due, final]),
      [points, [7, -7], null].map((final) => [claimed, points, final]),
    );
    assert.deepEqual([changes[7].result.points, changes[8].id, changes[8].event], [[4, -4], table.id, "cup"]);

    const paged = [];
    for (let after = 0; after < next; ) {
      const page = await feedOf(daemon, `after=${after}&limit=2`);
      paged.push(...page.changes);
      after = page.next;
    }
    assert.deepEqual(paged, changes);
    assert.deepEqual(jsonLines((await daemon.jinhua(["changes", "--json", "--after", "3"])).stdout), changes.slice(3));
    const { stdout } = await daemon.jinhua(["changes", "--after", "5", "--limit", "1"]);
    assert.match(stdout, /^6 {2}\S+ {2}ruling {2}cup .*\n.* final 7\n.* final -7\n$/);
    assert.match((await daemon.jinhua(["changes", "--after", "6", "--limit", "1"])).stdout, /, excluded\n$/);
    for (const query of ["after=10", "after=-1", "limit=0", "wait=soon", "since=1"])
      assert.equal((await daemon.get(`/v1/changes?${query}`)).status, 400, query);
  }));

test("refunds by the feed come to what an audit says is owed, through faults, conflicts and rulings", () =>
  withDaemon({}, async (daemon) => {
    const flagged = (await vectorGames()).filter(({ verdict }) => verdict.trusted && verdict.status === "flagged");
    const games = await store(daemon, flagged.map(({ record }) => record));
    const held = (await feedOf(daemon)).changes.find(({ final }) => final === null);
    await assertRefundsAreOwed(daemon);
    await rule(daemon, games.find(({ verdict }) => verdict.digest === held.digest), { points: [3, -3] });
    await assertRefundsAreOwed(daemon);

    const [one] = await eventGames("cup", 1);
    const [first, second] = await store(daemon, [one, resigned(one, { started: "2027-04-01T20:00:00Z" })]);
    const conflicts = (await feedOf(daemon)).changes.slice(-2).map((change) => [change.in_conflict, change.final]);
    assert.deepEqual(conflicts, [[false, first.verdict.points], [true, null]]);
    const rulings = [[first, { points: [5, -5] }], [second, { accept: true }], [second, { exclude: true }]];
    for (const [game, decision] of rulings) {
      await rule(daemon, game, decision);
      await assertRefundsAreOwed(daemon);
    }
    const rivals = (await feedOf(daemon)).changes.slice(-2).map((change) => change.rivals[0].final);
    assert.deepEqual(rivals, [null, [5, -5]]);
  }));

test("many wait without a thread, hold up nobody, and all hear the news", () =>
  withDaemon({ args: ["--quiet"] }, async (daemon) => {
    assert.deepEqual(await feedOf(daemon, "wait=1"), { changes: [], next: 0 });
    const threads = () => readdirSync(`/proc/${daemon.child.pid}/task`).length;
    const threadsBefore = threads();
    const waiting = Array.from({ length: 200 }, () => feedOf(daemon, "wait=200"));
    await untilWaiting(daemon, 200);
    assert.equal(threads(), threadsBefore);
    assert.equal((await daemon.get("/v1/games")).status, 200);
    const [{ verdict }] = await store(daemon, await eventGames("cup", 1));
    for (const { changes, next } of await Promise.all(waiting))
      assert.deepEqual([changes.map(({ digest }) => digest), next], [[verdict.digest], 1]);
  }));

test("waiters leave connections for others, are dropped when they hang up, and are answered at a stop", async () => {
  const daemon = await startDaemon({ args: ["--max-connections", "12"] });
  const leaving = new AbortController();
  const headers = { authorization: `Bearer ${daemon.token}` };
  const gone = fetch(`${daemon.url}/v1/changes?wait=200`, { headers, signal: leaving.signal }).catch(() => {});
  await untilWaiting(daemon, 1);
  leaving.abort();
  await gone;
  await untilWaiting(daemon, 0);

  const waiting = Array.from({ length: 8 }, () => daemon.get("/v1/changes?wait=200"));
  assert.equal((await Promise.race(waiting)).status, 503);
  await daemon.stop();
  const answered = (await Promise.all(waiting)).filter(({ status }) => status === 200);
  assert.deepEqual(answered.map(({ json }) => json), Array(7).fill({ changes: [], next: 0 }));
});

test("a token that is revoked while its request waits gets no news", () =>
  withDaemon({}, async (daemon) => {
    const { id, token } = (await daemon.post("/v1/referees", { name: "Lin" })).json;
    const waiting = daemon.get("/v1/changes?wait=200", { token });
    await untilWaiting(daemon, 1);
    await daemon.post(`/v1/referees/${id}/revoke`);
    await store(daemon, await eventGames("cup", 1));
    assert.equal((await waiting).status, 401);
  }));

test("--follow skips and repeats nothing when the daemon stops or is killed", async (t) => {
  const records = await eventGames("cup", 6);
  let daemon = await startDaemon();
  const listen = `127.0.0.1:${daemon.port}`;
  const args = ["changes", "--follow", "--json", "--limit", "6"];
  const follower = launch(join(build, "jinhua"), args, { env: daemon.env });
  t.after(() => follower.kill());
  const closed = once(follower, "close");
  let printed = "";
  follower.stdout.on("data", (text) => (printed += text));
  for (const end of ["stop", "kill"]) {
    await untilWaiting(daemon, 1);
    await store(daemon, records.splice(0, 2));
    await daemon[end]();
    daemon = await daemon.restart({ listen });
  }
  await store(daemon, records);
  assert.deepEqual([await closed, jsonLines(printed)], [[0, null], (await feedOf(daemon)).changes]);
  await daemon.stop();
});
