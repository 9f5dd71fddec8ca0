// What is certified or ruled on is what was shown; a correction starts from its table; reading sheets.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { certify, eventGames, signedOff } from "./events.mjs";
import { build, run, startDaemon, temporaryFile, temporaryFolder } from "./harness.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

function play(event, id, winner, loser, points, started = "2027-03-01T20:00:00+08:00") {
  const players = [{ account: winner }, { account: loser }];
  const result = { id, event, started, players, points: [points, -points], ...signedOff };
  return daemon.post("/v1/results", { results: [result] });
}

const stateOf = async (event) => (await daemon.get(`/v1/standings?event=${event}`)).headers.get("table-state");
const tablesOf = async (event) => (await daemon.get(`/v1/tables?event=${event}`)).json.tables;

test("a table that has changed since it was shown is refused, with the change", async () => {
  await play("cup", "1", "ann", "bo", 8);
  const shown = await stateOf("cup");
  await play("cup", "2", "bo", "ann", 20);
  const { status, json } = await daemon.post(`/v1/tables?shown=${shown}`, { event: "cup" });
  assert.equal(status, 409);
  const leader = ({ standings }) => standings[0].account;
  assert.deepEqual([leader(json.changes.before), leader(json.changes.now)], ["ann", "bo"]);
  assert.deepEqual([json.changes.before.games, json.changes.now.games.map(({ id }) => id)], [[], ["2"]]);

  const certify = (state) => daemon.jinhua(["certify", "--event", "cup", "--shown", state, "-o", temporaryFolder()]);
  const refused = await certify(shown);
  assert.equal(refused.status, 1);
  assert.match(refused.stdout, /- +1 +ann +8\n[^]*\+ +1 +bo +12\n/);
  assert.deepEqual(await tablesOf("cup"), []);

  const [, state] = (await daemon.jinhua(["standings", "--event", "cup"])).stdout.match(/--shown (\S+)/);
  await play("elsewhere", "1", "cy", "di", 2);
  assert.equal((await certify(state)).status, 0);
  assert.equal((await daemon.post("/v1/tables?shown=soon", { event: "cup" })).status, 400);
});

test("a double click or a lost reply makes one table, even if a game came in between", async () => {
  await play("twice", "1", "ann", "bo", 8);
  const shown = await stateOf("twice");
  const certify = () => daemon.post(`/v1/tables?shown=${shown}`, { event: "twice" });
  const replies = await Promise.all([certify(), certify(), certify()]);
  await play("twice", "2", "bo", "ann", 20);
  replies.push(await certify());
  assert.deepEqual(replies.map(({ json }) => json.stored).sort(), ["duplicate", "duplicate", "duplicate", "new"]);
  assert.equal((await tablesOf("twice")).length, 1);
});

test("at a terminal, the tool shows the standings and asks first", async () => {
  await play("asked", "1", "ann", "bo", 8);
  const env = { JINHUA_SERVER: daemon.url, JINHUA_TOKEN_FILE: temporaryFile("token", daemon.token) };
  const command = `'${join(build, "jinhua")}' certify --event asked -o '${temporaryFolder()}'`;
  for (const [input, count] of [["n\n", 0], ["y\n", 1]]) {
    const { stdout } = await run("script", ["-qec", command, "/dev/null"], { input, env });
    assert.match(stdout, /ann[^]*Certify this table\?/);
    assert.equal((await tablesOf("asked")).length, count);
  }
});

test("a correction starts from the earlier table's options, and a table has only one", async () => {
  await play("week", "1", "ann", "bo", 8);
  await play("week", "2", "bo", "ann", 20, "2027-04-01T20:00:00+08:00");
  const options = { event: "week", to: "2027-03-08T00:00:00Z", roster: [{ account: "ann" }, { account: "bo" }] };
  const first = (await daemon.post("/v1/tables", options)).json;
  await play("week", "1", "ann", "bo", 10);
  const supersedes = first.id;
  const leader = async (reply) => (await reply).json.standings[0].account;
  assert.equal(await leader(daemon.get(`/v1/standings?event=week&supersedes=${supersedes}`)), "ann");
  assert.equal(await leader(daemon.post("/v1/standings", { event: "week", supersedes, to: null })), "bo");

  const correct = (more) => daemon.post("/v1/tables", { event: "week", supersedes, ...more });
  const second = (await correct()).json;
  assert.deepEqual(second.options, { ...first.options, supersedes });
  assert.equal((await correct()).json.stored, "duplicate");
  const rival = await correct({ to: null });
  assert.deepEqual([rival.status, rival.json.correction], [409, second.id]);
});

test("the tool's correction keeps the earlier table's language and held games", async () => {
  await play("kept", "1", "ann", "bo", 8);
  await daemon.post("/v1/games", await eventGames("kept", 1));
  const first = await certify(daemon, "kept", "--rules", "base=3", "--allow-held", "--lang", "zh-Hant");
  const optionsOf = async ({ id }) => (await daemon.get(`/v1/tables/${id}`)).json.options;
  const second = await certify(daemon, "kept", "--supersedes", first.id);
  assert.deepEqual(await optionsOf(second), { ...(await optionsOf(first)), supersedes: first.id });
  const third = await certify(daemon, "kept", "--supersedes", second.id, "--lang", "en");
  assert.equal((await optionsOf(third)).lang, "en");
});

test("a ruling from a stale page overrides no other, and a game says how it counts with no token", async () => {
  const [record] = await eventGames("stale", 1);
  const { digest, points } = (await daemon.post("/v1/games", record)).json.results[0].verdict;
  const counting = async () => (await daemon.request("GET", `/v1/games/${digest}/counting`, { token: null })).json;
  const { size, ...counted } = await counting();
  assert.deepEqual(counted, { treatment: "verified", causes: [], counts: true, points });

  const rule = (shown, body) => daemon.post(`/v1/games/${digest}/rulings?shown=${shown}`, { ...signedOff, ...body });
  assert.equal((await rule(size, { exclude: true })).json.stored, "new");
  assert.equal((await rule(size, { exclude: true })).json.stored, "duplicate");
  const stale = await rule(size, { accept: true, referee: "Another" });
  assert.deepEqual([stale.status, stale.json.since.entry.decision], [409, "exclude"]);
  const args = ["rule", digest, "--accept", "--referee", "Another", "--reason", "Why not", "--shown", `${size}`];
  assert.match((await daemon.jinhua(args)).stderr, /has decided this game since it was shown/);
  assert.deepEqual((await counting()).causes, ["excluded"]);
  assert.equal((await rule(stale.json.since.size, { accept: true, referee: "Another" })).status, 201);
  assert.equal((await counting()).counts, true);
});

test("sheets in several time zones are read at once, each in its own", async () => {
  const sheet = "id\tstarted\taccount1\tpoints1\taccount2\tpoints2\n1\t2027/7/1 20:00\t007\t8\t008\t-8\n";
  const cities = { "Asia/Shanghai": "+08:00", "Europe/Berlin": "+02:00", "America/New_York": "-04:00" };
  // Mexico gave up summer time in 2022, which a library's own copy of the zones may not know.
  cities["America/Mexico_City"] = "-06:00";
  const zones = Object.entries({ ...cities, CET: "+02:00", PRC: "+08:00", Hongkong: "+08:00", EST5EDT: "-04:00" });
  const read = (timezone) =>
    daemon.post(`/v1/sheets/results?${new URLSearchParams({ event: "e", ...signedOff, timezone })}`, sheet);
  const check = async ([zone, offset]) =>
    assert.equal((await read(zone)).json.results[0].started, `2027-07-01T20:00:00${offset}`);
  await Promise.all(zones.map(check));
  for (const zone of ["CST", "Asia/Shangai", "Asia", "../zoneinfo/PRC"])
    assert.equal((await read(zone)).status, 400);
});

test("a workbook given as CSV is named as that", async () => {
  await play("book", "1", "ann", "bo", 8);
  const path = join(temporaryFolder(), "round1.csv");
  await daemon.jinhua(["standings", "--event", "book", "--xlsx", path]);
  assert.match((await daemon.jinhua(["attest", path, "--encoding", "gb18030"])).stderr, /Excel workbook/);
  assert.match((await daemon.jinhua(["standings", "--event", "book", "--roster", path])).stderr, /Excel workbook/);
  const old = Buffer.from("d0cf11e0a1b11ae100000000", "hex");
  assert.match((await daemon.post("/v1/sheets/results", old)).json.detail, /Excel workbook/);
});

test("a workbook that cannot be saved does not hide that the table is certified", async () => {
  await play("unsaved", "1", "ann", "bo", 8);
  const folder = temporaryFolder();
  const args = ["certify", "--event", "unsaved", "-o", folder, "--xlsx", join(folder, "missing/table.xlsx")];
  const { status, stdout, stderr } = await daemon.jinhua(args);
  const [{ id }] = await tablesOf("unsaved");
  assert.deepEqual([status, stdout.split("\n")[0]], [2, `Certified table ${id}`]);
  assert.match(stderr, /table.xlsx: No such file/);
});

test("a misspelt `shown` is refused, rather than let a ruling in unguarded", async () => {
  const [{ verdict }] = (await daemon.post("/v1/games", await eventGames("misspelt", 1))).json.results;
  const path = `/v1/games/${verdict.digest}`;
  const { status, json } = await daemon.post(`${path}/rulings?show=0`, { accept: true, ...signedOff });
  assert.deepEqual([status, json.detail], [400, 'unknown parameter "show"']);
  assert.deepEqual((await daemon.get(path)).json.rulings, []);
});
