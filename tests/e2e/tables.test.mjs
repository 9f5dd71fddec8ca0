// Rulings, attested results, standings and certified tables, through the API and the tool.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { attest, certify, check, eventGames, resigned, result, rule, signedOff, upload } from "./events.mjs";
import { newHost, run, startDaemon, temporaryFile, temporaryFolder, vectorHost, withDaemon } from "./harness.mjs";
import { sha256 } from "./keys.mjs";
import { assertValid } from "./schemas.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

async function standings(query, from = daemon) {
  const { status, json, text } = await from.get(`/v1/standings?${new URLSearchParams(query)}`);
  assert.equal(status, 200, text);
  assertValid("table", json);
  return json;
}

const treatments = (table) => table.games.map((game) => [game.treatment, ...game.causes].join(" "));

/** The same standings, worked out from the verdicts alone. */
function tally(verdicts) {
  const rows = new Map();
  for (const { header, points, hands, timeouts } of verdicts) {
    header.players.forEach(({ account }, seat) => {
      const wins = hands.filter((hand) => hand.outcome === "win");
      const own = wins.filter((hand) => hand.winner === seat);
      const game = {
        points: points[seat],
        games: 1,
        won: +(points[seat] > points[1 - seat]),
        lost: +(points[seat] < points[1 - seat]),
        tied: +(points[seat] === points[1 - seat]),
        hands: wins.length + hands.filter((hand) => hand.outcome === "draw").length,
        hands_won: own.length,
        self_draws: own.filter((hand) => hand.by === "self_draw").length,
        dealt_in: wins.filter((hand) => hand.winner !== seat && hand.by !== "self_draw").length,
        timeouts: timeouts[seat],
      };
      const row = rows.get(account) ?? rows.set(account, { account, best_doubles: 0 }).get(account);
      for (const [name, value] of Object.entries(game)) row[name] = (row[name] ?? 0) + value;
      row.best_doubles = Math.max(row.best_doubles, ...own.map((hand) => hand.doubles));
    });
  }
  return [...rows.values()].sort((a, b) => b.points - a.points || b.won - a.won || b.hands_won - a.hands_won);
}

test("standings agree with the verdicts, and faults decide the treatments", async () => {
  const games = (await daemon.post("/v1/games", await eventGames("league", 80, "--faults", "0.5"))).json.results.filter(
    (game) => game.receipt,
  );
  const tolerated = ({ code }) => ["wrong_points", "wrong_total", "timed_out_win", "aborted"].includes(code);
  const expected = games.map(({ verdict: { findings } }) => {
    if (!findings.every(tolerated)) return "held findings";
    return findings.length ? "recomputed" : "verified";
  });
  assert.equal(new Set(expected).size, 3);
  const table = await standings({ event: "league", accept: "aborted" });
  assert.deepEqual(treatments(table), expected);
  const rows = tally(games.map((game) => game.verdict).filter(({ findings }) => findings.every(tolerated)));
  assert.deepEqual(
    table.standings,
    rows.map((row, i) => ({ ...table.standings[i], ...row })),
  );
  const held = await standings({ event: "league", accept: "aborted", games: "held" });
  assert.deepEqual(
    held.games,
    table.games.filter((game) => game.treatment === "held"),
  );
});

test("a conflict is held, refuses certifying, and is settled by the latest ruling", async () => {
  const [record] = await eventGames("twins", 1);
  const twins = await upload(daemon, [record, resigned(record, { started: "2027-02-01T00:00:00Z" })]);
  assert.deepEqual(treatments(await standings({ event: "twins" })), ["held conflict", "held conflict"]);
  const refused = await daemon.post("/v1/tables", { event: "twins" });
  assert.equal(refused.status, 409);
  assert.deepEqual(
    refused.json.held.map((game) => game.digest),
    twins.map((game) => game.verdict.digest),
  );
  const folder = join(temporaryFolder(), "never");
  const tool = await daemon.jinhua(["certify", "--event", "twins", "-o", folder]);
  assert.deepEqual([tool.status, existsSync(folder)], [1, false]);
  assert.match(tool.stdout, new RegExp(`${twins[1].verdict.digest} +in conflict with another record`));

  await rule(daemon, twins[0], { accept: true });
  const ruled = await daemon.jinhua([
    "rule",
    twins[1].verdict.digest,
    "--points",
    "-5,7",
    "--forfeit",
    "--referee",
    "A",
    "--reason",
    "B",
  ]);
  assert.match(ruled.stdout, /counts with the points -5 and 7/);
  const table = await standings({ event: "twins" });
  assert.deepEqual(treatments(table), ["ruled outruled", "ruled"]);
  assert.deepEqual(
    table.standings.map((row) => [row.points, row.games, row.hands]),
    [
      [7, 1, 0],
      [-5, 1, 0],
    ],
  );

  await rule(daemon, twins[1], { exclude: true });
  assert.deepEqual(treatments(await standings({ event: "twins" })), ["ruled", "ruled excluded"]);
  const { json } = await daemon.get(`/v1/games/${twins[1].verdict.digest}`);
  assert.deepEqual(
    json.rulings.map((ruling) => ruling.decision),
    ["points", "exclude"],
  );
  const { bundle } = await certify(daemon, "twins", "--to", "2027-01-15T00:00:00Z");
  assert.equal((await check(daemon, bundle)).status, 0);
});

test("the latest result replaces a game, and a tie shares its rank", async () => {
  const [simulated] = await eventGames("hall", 1);
  const players = simulated.players.map((player, seat) => ({ ...player, account: "az"[seat] }));
  const record = resigned(simulated, { players });
  await upload(daemon, [record]);
  await attest(daemon, result("hall", record.id, ["a", "z"], 1));
  const rest = [
    result("hall", record.id, ["a", "z"], 9),
    result("hall", "2", ["c", "z"], 4),
    result("hall", "3", ["b", "z"], 4),
  ];
  await attest(daemon, ...rest);
  assert.deepEqual(
    (await attest(daemon, ...rest)).map((one) => one.stored),
    ["duplicate", "duplicate", "duplicate"],
  );
  const table = await standings({ event: "hall" });
  assert.deepEqual(treatments(table), ["replaced", "attested", "attested", "attested"]);
  assert.deepEqual(
    table.standings.map((row) => `${row.rank} ${row.account} ${row.points}`),
    ["1 a 9", "2 b 4", "2 c 4", "4 z -17"],
  );
  assert.equal(table.results.length, 4);
});

test("bad requests are refused with their cause, and enter nothing", async () => {
  const [game] = await upload(daemon, await eventGames("strict", 1));
  const rulings = `/v1/games/${game.verdict.digest}/rulings`;
  const good = result("strict", "r", ["a", "b"], 1);
  const { text: head } = await daemon.get("/v1/checkpoint");
  for (const [path, body, status, words] of [
    [rulings, signedOff, 422, /exactly one/],
    [rulings, { ...signedOff, accept: false }, 422, /exactly one/],
    [rulings, { ...signedOff, accept: true, points: [1, 2] }, 422, /exactly one/],
    [rulings, { ...signedOff, points: [1.5, 2] }, 422, /points/],
    [rulings, { ...signedOff, exclude: true, reason: "x\nreferee y" }, 422, /reason: .*one line/],
    [rulings, { ...signedOff, exclude: true, referee: " " }, 422, /referee must not be blank/],
    [`/v1/games/${"0".repeat(64)}/rulings`, { ...signedOff, accept: true }, 404, /nothing is stored/],
    ["/v1/results", { results: [good, { ...good, started: "2027-03-01 20:00" }] }, 422, /results\[1\]: started/],
    ["/v1/results", { results: [good, result("strict", "s", ["a", "a"], 1)] }, 422, /both players/],
    ["/v1/results", { results: [] }, 422, /1 to 10000/],
    ["/v1/tables", {}, 422, /needs an event/],
    ["/v1/tables", { event: "no such" }, 422, /no game in scope/],
    ["/v1/tables", { event: "strict", alow_held: true }, 422, /no option "alow_held"/],
    ["/v1/tables", { event: "strict", accept: ["abort"] }, 422, /accept: .*"abort"/],
    ["/v1/tables", { event: "strict", from: "1970-01-01T00:00:00+08:00" }, 422, /from: /],
    ["/v1/tables", { event: "strict", supersedes: "0".repeat(64) }, 422, /supersedes/],
  ]) {
    const reply = await daemon.post(path, body);
    assert.equal(reply.status, status, reply.text);
    assert.match(reply.json.detail, words);
  }
  for (const target of ["standings", "standings?event=x&rules=base", "consistency", "consistency?from=999999"])
    assert.equal((await daemon.get(`/v1/${target}`)).status, 400, target);
  assert.equal((await daemon.get("/v1/checkpoint")).text, head);
});

test("hosts must be chosen, and games of one that is no longer trusted are held", async () => {
  const other = await newHost();
  const first = await startDaemon({ trust: [vectorHost, other.key] });
  await upload(first, [...(await eventGames("open", 1)), ...(await eventGames("open", 1, "--host-key", other.file))]);
  const { status, json } = await first.get("/v1/standings?event=open");
  await first.stop();
  assert.deepEqual([status, json.hosts.sort()], [422, [vectorHost, other.key].sort()]);
  await withDaemon({ data: first.data }, async (second) => {
    assert.deepEqual(treatments(await standings({ event: "open", host: vectorHost }, second)), ["verified"]);
    const both = await standings({ event: "open", host: `${vectorHost},${other.key}` }, second);
    assert.deepEqual(treatments(both).sort(), ["held untrusted_host", "verified"]);
  });
});

test("a certified table is the standings of that moment, for ever", async () => {
  const records = await eventGames("final", 4);
  const games = await upload(daemon, records);
  const { players } = records[0];
  const roster = temporaryFile(
    "roster.csv",
    `Account;Key\r\n${players.map((one) => `${one.account};${one.key}\r\n`).join("")}`,
  );
  const options = ["--roster", roster, "--rules", "standard", "--from", records[0].started];
  const live = await daemon.jinhua(["standings", "--event", "final", "--json", ...options]);
  assertValid("table", JSON.parse(live.stdout));
  assert.deepEqual(new Set(treatments(JSON.parse(live.stdout))), new Set(["verified", "held off_roster"]));
  const { id, folder } = await certify(daemon, "final", "--allow-held", "--lang", "zh-Hant", ...options);
  const saved = (name) => readFileSync(join(folder, name));
  assert.equal(saved("table.json").toString(), live.stdout);
  assert.equal(sha256(saved("certificate")).toString("hex"), id);
  assert.match(saved("table.html").toString(), /<html lang="zh-Hant">[^]*認證成績表[^]*jinhua check --key/);
  assert.match(saved("table.csv").toString(), /^\ufeffrank,account,name,points,/);

  await rule(daemon, games[0], { exclude: true });
  const second = await certify(daemon, "final", "--supersedes", id, "--allow-held");
  assert.equal((await daemon.get(`/v1/tables/${second.id}`)).json.options.roster.length, players.length);
  for (const name of ["table.json", "table.csv", "table.html", "certificate", "bundle.tar.zst"])
    assert.deepEqual((await daemon.get(`/v1/tables/${id}/${name.replace(".tar.zst", "")}`)).bytes, saved(name), name);
  assert.deepEqual((await daemon.get(`/v1/tables/${id}`)).json.superseded_by, [second.id]);
  const { json } = await daemon.get("/v1/tables?event=final");
  assert.deepEqual(
    json.tables.map((table) => [table.id, table.supersedes]),
    [
      [second.id, id],
      [id, null],
    ],
  );
  assert.match(
    (await daemon.jinhua(["certify", "--event", "final", "-o", folder])).stderr,
    /has a certified table already/,
  );
  const again = temporaryFolder();
  await daemon.jinhua(["certify", "--table", id, "-o", again]);
  assert.deepEqual(readFileSync(join(again, "bundle.tar.zst")), saved("bundle.tar.zst"));
});

const attestWith = (event, ...args) =>
  daemon.jinhua(["attest", "--event", event, "--referee", "A", "--reason", "B", ...args]);

test("a sheet is entered whole or not at all, and its standings line up", async () => {
  const header = "编号,时间,账号1,姓名1,得分1,账号2,姓名2,得分2\r\n1,2027/3/1 20:00,007,王芳,16,7,Ana,-16\r\n";
  const bad = temporaryFile("bad.csv", `${header}2,2027/3/1 21:00,007,王芳,x,7,Ana,8\r\n`);
  const refused = await attestWith("sheet", bad, "--timezone", "Asia/Shanghai");
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /line 3, column E \(得分1\): expected whole points[^]*nothing was entered/);
  assert.deepEqual((await standings({ event: "sheet" })).games, []);

  const good = temporaryFile(
    "good.csv",
    (await run("iconv", ["-f", "UTF-8", "-t", "GB18030"], { input: header })).bytes,
  );
  assert.match((await attestWith("sheet", good, "--encoding", "gb18030")).stderr, /no time zone/);
  assert.equal((await attestWith("sheet", good, "--timezone", "Asia/Shangai")).status, 2);
  const options = ["--encoding", "gb18030", "--timezone", "Asia/Shanghai", "--distinct-accounts"];
  assert.equal((await attestWith("sheet", good, ...options)).status, 0);
  assert.equal((await standings({ event: "sheet" })).games[0].started, "2027-03-01T20:00:00+08:00");
  const { stdout } = await daemon.jinhua(["standings", "--event", "sheet"]);
  assert.match(stdout, /^Rank {2}Account {2}Name {2}Points.*\n {3}1 {2}007 {6}王芳 {6}16.*\n {3}2 {2}7 {8}Ana {6}-16/);
});

test("a time in the hour that the clocks skip or repeat is refused", async () => {
  const sheet = (time) => temporaryFile("t.csv", `id,started,account1,points1,account2,points2\n1,${time},a,1,b,-1\n`);
  const read = (time) => attestWith("zones", sheet(time), "--timezone", "Europe/Berlin", "--dry-run");
  assert.match((await read("2026/10/25 3:30")).stdout, /2026-10-25T03:30:00\+01:00/);
  assert.match((await read("2026/10/25 1:30")).stdout, /2026-10-25T01:30:00\+02:00/);
  for (const time of ["2026/10/25 2:30", "2026/3/29 2:30"])
    assert.match((await read(time)).stderr, /clocks of Europe\/Berlin change/);
});

test("transcripts are replayed before they are entered", async () => {
  const transcripts = await eventGames("old", 2, "--transcript");
  const file = (records) => temporaryFile("games.json", JSON.stringify(records));
  const due = transcripts.map((record) => [...record.log.at(-1).points]);
  transcripts[1].log.at(-1).points[0] += 100;
  const refused = await attestWith("old", file(transcripts));
  assert.equal(refused.status, 1);
  assert.match(refused.stderr, /flagged[^]*does not replay cleanly/);
  assert.match((await attestWith("old", file(await eventGames("old", 1)))).stderr, /use `jinhua upload`/);
  assert.match((await attestWith("old", file([transcripts[0], transcripts[0]]))).stderr, /two results have the id/);
  assert.deepEqual((await standings({ event: "old" })).games, []);
  assert.equal((await attestWith("old", file(transcripts), "--accept", "wrong_total")).status, 0);
  assert.deepEqual(
    (await standings({ event: "old" })).games.map((game) => game.points),
    due,
  );
});
