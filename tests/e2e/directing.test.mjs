// Running an event with the tool, and what becomes of its settings and directives in fsck, a backup and a restore.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { attest, certify, check, eventGames, result, upload } from "./events.mjs";
import { outputOf, startDaemon, storeArguments, temporaryFile, temporaryFolder } from "./harness.mjs";
import { assertSound, restoredFrom } from "./workload.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

const SIGNED_OFF = "--referee 李明 --reason Heard";

/** Runs a command line, whose words have no spaces, and gives what it printed. */
const tool = (line, ...more) => outputOf(daemon.jinhua([...line.split(" "), ...more]));

async function assertRefused(line, message) {
  const { status, stdout, stderr } = await daemon.jinhua(line.split(" "));
  assert.deepEqual([status, stdout], [2, ""], line);
  assert.match(stderr, message);
}

async function rows(options) {
  const { standings } = JSON.parse(await tool(`standings --json ${options}`));
  return standings.map((row) => `${row.rank} ${row.account} ${row.points} ${row.won}-${row.lost}-${row.tied}`);
}

function playThreeRounds(event) {
  const games = [["A", "B", 1], ["A", "C", 1], ["B", "C", 50]];
  return attest(daemon, ...games.map(([a, b, points], i) => ({ ...result(event, "1", [a, b], points), round: i + 1 })));
}

test("event changes only the settings that it names, and standings may ask for others", async () => {
  await playThreeRounds("春&夏");
  const settings = async (...changes) => JSON.parse(await tool("event --event 春&夏", ...changes));
  assert.deepEqual(await settings(), { event: "春&夏" });
  await settings("--rank-by", "won,points", "--roster", temporaryFile("roster.csv", "account\nA\nB\nC\n"));
  await settings("--timezone", "Asia/Shanghai", "--rules", "standard", "--unset", "roster");
  const expected = { event: "春&夏", rules: {}, rank_by: ["won", "points"], timezone: "Asia/Shanghai" };
  assert.deepEqual(await settings(), expected);
  assert.deepEqual(await rows("--event 春&夏"), ["1 A 2 2-0-0", "2 B 49 1-1-0", "3 C -51 0-2-0"]);
  assert.deepEqual(await rows("--event 春&夏 --rank-by points"), ["1 B 49 1-1-0", "2 A 2 2-0-0", "3 C -51 0-2-0"]);
  assert.deepEqual(await rows("--event 春&夏 --round 1"), ["1 A 1 1-0-0", "2 B -1 0-1-0"]);
  await assertRefused("event --event 春&夏 --rank-by luck", /luck/);
  await assertRefused("event --event 春&夏 --timezone Mars/Base", /Mars\/Base/);
  await assertRefused("event --event 春&夏 --unset colour", /colour/);
  await assertRefused("standings --event 春&夏 --round 0", /round/);
  assert.deepEqual(await settings("--unset", "rank-by"), { event: "春&夏", rules: {}, timezone: "Asia/Shanghai" });
});

test("direct enters each kind, and check prints the table after a round", async () => {
  await playThreeRounds("cup");
  const direct = (terms, ...more) => tool(`direct ${terms} --event cup ${SIGNED_OFF}`, ...more);
  const receipt = join(temporaryFolder(), "receipt");
  const [entry] = (await direct("penalty --account B --points 60", "--receipt", receipt)).match(/\d+/);
  assert.match(await direct("penalty --account B --points 60"), new RegExp(`already as entry ${entry}`));
  await direct("bonus --account C --points 5 --round 3");
  assert.deepEqual(await rows("--event cup"), ["1 A 2 2-0-0", "2 B -11 1-1-0", "3 C -46 0-2-0"]);
  await direct(`withdrawal --entry ${entry}`);
  await direct("withdrawal --id 1 --round 1");
  await direct("disqualification --account A --opponents keep");
  await direct("round --round 1 --from 2027-03-01T10:00:00+08:00 --to 2027-03-01T12:00:00+08:00");
  assert.deepEqual(await rows("--event cup"), ["1 B 50 1-0-0", "2 C -46 0-2-0", "null A 1 1-0-0"]);
  assert.match(await tool("standings --event cup"), /disqualified/);
  const { bundle } = await certify(daemon, "cup", "--round", "2", "--rank-by", "won");
  const checked = await check(daemon, "--receipt", receipt, bundle);
  assert.equal(checked.status, 0, checked.stderr);
  assert.match(checked.stdout, /"rank_by":\["won"\],"round":2/);
  await assertRefused(`direct fine --event cup ${SIGNED_OFF}`, /penalty/);
  await assertRefused(`direct penalty --account B --event cup ${SIGNED_OFF}`, /points/);
  await assertRefused(`direct bonus --account Z --points 1 --event cup ${SIGNED_OFF}`, /Z/);
});

test("a ruling names who forfeited, whatever the points", async () => {
  const [record] = await eventGames("absent", 1);
  const [{ verdict }] = await upload(daemon, [record]);
  const accounts = record.players.map(({ account }) => account);
  for (const [seat, records] of [["0", ["0-1-0", "1-0-0"]], ["1", ["1-0-0", "0-1-0"]], ["both", ["0-1-0", "0-1-0"]]]) {
    await tool(`rule ${verdict.digest} --points 0,0 --forfeited-by ${seat} ${SIGNED_OFF}`);
    const listed = (await rows("--event absent")).map((row) => row.replace(/^\d+ /, ""));
    assert.deepEqual(listed.sort(), accounts.map((account, i) => `${account} 0 ${records[i]}`).sort());
  }
  await assertRefused(`rule ${verdict.digest} --points 0,0 --forfeited-by 2 ${SIGNED_OFF}`, /forfeited-by/);
  await assertRefused(`rule ${verdict.digest} --accept --forfeited-by 0 ${SIGNED_OFF}`, /needs points/);
});

test("a restored backup has the settings and directives, and its tables keep their bytes", async () => {
  await playThreeRounds("saved");
  await tool("event --event saved --rank-by won --roster", temporaryFile("roster.csv", "account\nA\nB\nC\n"));
  await tool(`direct penalty --account B --points 60 --event saved ${SIGNED_OFF}`);
  await tool(`direct withdrawal --id 1 --round 2 --event saved ${SIGNED_OFF}`);
  const { id, folder } = await certify(daemon, "saved");
  const state = async () => [await tool("event --event saved"), await rows("--event saved")];
  const saved = await state();
  await assertSound(await storeArguments(daemon.data));
  const data = await restoredFrom(daemon.data);
  await daemon.stop();
  daemon = await startDaemon({ data });
  await assertSound(await storeArguments(data));
  assert.deepEqual(await state(), saved);
  const page = await daemon.get(`/v1/tables/${id}/table.html`);
  assert.equal(page.text, readFileSync(join(folder, "table.html"), "utf8"));
  assert.match(await tool(`direct penalty --account B --points 60 --event saved ${SIGNED_OFF}`), /already/);
});

test("the list of events counts no directive as a result", async () => {
  await playThreeRounds("listed");
  await tool(`direct bonus --account A --points 1 --event listed ${SIGNED_OFF}`);
  await tool(`direct round --round 1 --from 2027-03-01T10:00:00Z --to 2027-03-02T10:00:00Z --event bare ${SIGNED_OFF}`);
  const { events } = (await daemon.get("/v1/events")).json;
  assert.equal(events.find(({ event }) => event === "listed").results, 3);
  assert.equal(events.find(({ event }) => event === "bare"), undefined);
});

test("a correction looks its zone's offsets up again, however many there are", async () => {
  const started = ["1990-07-01T12:00:00Z", "2027-07-01T12:00:00Z"];
  await attest(daemon, ...started.map((time, i) => ({ ...result("long", `${i}`, ["A", "B"], 1), started: time })));
  let supersedes = [];
  for (const [zone, shown] of [
    ["Europe/Berlin", /1990-07-01 14:00 \+02:00[^]*2027-07-01 14:00 \+02:00/],
    ["Asia/Shanghai", /1990-07-01 21:00 \+09:00[^]*2027-07-01 20:00 \+08:00/],
    ["+05:45", /UTC\+05:45 <[^]*1990-07-01 17:45<[^]*2027-07-01 17:45</],
  ]) {
    const { id, folder, bundle } = await certify(daemon, "long", "--timezone", zone, ...supersedes);
    assert.match(readFileSync(join(folder, "table.html"), "utf8"), shown);
    assert.equal((await check(daemon, bundle)).status, 0);
    supersedes = ["--supersedes", id];
  }
});
