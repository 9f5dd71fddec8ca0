// Referees' tokens and notes, players' links, and a table's files for the office.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { attest, certify, check, eventGames, result, upload } from "./events.mjs";
import {
  jinhuad, outputOf, startDaemon, storeArguments, temporaryFile, temporaryFolder, withDaemon,
} from "./harness.mjs";
import { unpackRelease } from "./releases.mjs";
import { restoredFrom } from "./workload.mjs";

let daemon;
before(async () => (daemon = await startDaemon()));
after(() => daemon.stop());

const open = (path) => daemon.get(path, { token: null });

const tool = async (...args) => (await outputOf(daemon.jinhua(args))).trim();

test("a referee's token enters that name, keeps notes private, and stops when it is revoked", async () => {
  const token = await tool("referees", "--add", "王芳");
  const asReferee = ["--token-file", temporaryFile("token", token)];
  const [{ verdict }] = await upload(daemon, await eventGames("named", 1));
  const path = `/v1/games/${verdict.digest}`;
  assert.deepEqual((await daemon.get("/v1/whoami", { token })).json, { role: "referee", referee: "王芳" });
  const asAnother = { accept: true, referee: "李明", reason: "seen" };
  assert.equal((await daemon.post(`${path}/rulings`, asAnother, { token })).status, 422);
  assert.equal((await daemon.post(`${path}/rulings`, asAnother)).status, 201);
  const note = `${"记".repeat(600)}SECRET`;
  await tool("rule", verdict.digest, "--points", "3,-3", "--reason", "seen", "--note", note, ...asReferee);
  const sheet = "id,started,account1,account2,points1,points2\npaper,2027-03-01T20:00:00Z,x,y,4,-4\n";
  const attesting = ["attest", "--event", "named", "--reason", "paper", temporaryFile("r.csv", sheet), ...asReferee];
  assert.equal(JSON.parse(await tool(...attesting, "--dry-run", "--json")).results[0].referee, "王芳");
  await tool(...attesting);

  const [{ id }] = (await daemon.get("/v1/referees")).json.referees;
  const game = await open(path);
  assert.deepEqual(game.json.rulings.map((ruling) => ruling.referee_token), [undefined, id]);
  assert.match(await tool("referees", "--notes", verdict.digest, ...asReferee), /王芳.*SECRET/);
  assert.equal((await open(`${path}/notes`)).status, 401);
  const { folder } = await certify(daemon, "named");
  const table = readFileSync(join(folder, "table.json"), "utf8");
  assert.equal(JSON.parse(table).results[0].referee_token, id);
  assert.doesNotMatch(table + game.text, /SECRET/);
  assert.equal((await check(daemon, folder)).status, 0);

  for (const target of ["/v1/referees", "/v1/tables", "/v1/links"])
    assert.equal((await daemon.post(target, {}, { token })).status, 401);
  for (const name of readdirSync(daemon.data).filter((name) => /\.db/.test(name)))
    assert.ok(!readFileSync(join(daemon.data, name)).includes(token), name);
  await tool("referees", "--revoke", "王芳");
  for (const wrong of [token, `${token}0`])
    assert.equal((await daemon.get("/v1/events", { token: wrong })).status, 401);
  assert.equal((await jinhuad(["fsck", ...(await storeArguments(daemon.data))])).status, 0);
});

test("a link opens one table until it is taken back, and leads to a published correction", async () => {
  await attest(daemon, result("cup", "1", ["007", "8"], 5), result("cup", "2", ["8", "9"], 2));
  const first = await certify(daemon, "cup");
  const linkOf = async (...args) => new URL(await tool("publish", ...args)).searchParams.get("table");
  const link = await linkOf("--table", first.id, "--qr", join(temporaryFolder(), "qr.svg"));
  assert.equal(await linkOf("--table", first.id), link);
  const path = `/v1/published/${link}`;
  const { json: own } = await open(`${path}/rows?account=007`);
  assert.deepEqual([own.standings.length, own.games.map(({ id }) => id)], [3, ["1"]]);
  assert.equal((await open(`/v1/published/${first.id}`)).status, 404);

  const { bytes } = await open(`${path}/files.zip`);
  const checkZip = (content) => check(daemon, temporaryFile("t.zip", content));
  assert.match((await checkZip(bytes)).stdout, /Good bundle/);
  assert.equal((await checkZip(bytes.subarray(0, -200))).status, 1);

  const live = await linkOf("--event", "cup");
  await attest(daemon, result("cup", "3", ["9", "10"], 1));
  assert.equal((await open(`/v1/published/${live}/rows`)).json.standings.length, 4);
  const second = await certify(daemon, "cup", "--supersedes", first.id);
  const { corrected, correction } = (await open(path)).json;
  assert.deepEqual([corrected, correction], [true, null]);
  const next = await linkOf("--table", second.id);
  assert.equal((await open(path)).json.correction, next);
  const again = await daemon.jinhua(["certify", "--table", first.id, "-o", join(temporaryFolder(), "old")]);
  assert.match(again.stderr, new RegExp(`corrected by ${second.id}`));

  await tool("publish", "--revoke", link);
  for (const part of ["", "/rows", "/files.zip", "/qr.svg?site=x"]) assert.equal((await open(path + part)).status, 404);
});

test("a backup has the tokens", async () => {
  const token = await tool("referees", "--add", "赵强");
  await withDaemon({ data: await restoredFrom(daemon.data) }, async (other) => {
    assert.equal((await other.get("/v1/whoami", { token })).json.referee, "赵强");
  });
});

test("a table of the first release is published only if it names no game from outside it", async () => {
  await withDaemon({ data: (await unpackRelease("0.1.0")).data }, async (old) => {
    const { tables } = (await old.get("/v1/tables")).json;
    assert.ok(tables.length > 0);
    for (const { id } of tables) {
      const { conflicting } = (await old.get(`/v1/tables/${id}/table.json`)).json;
      assert.equal((await old.post("/v1/links", { table: id })).status, conflicting.length > 0 ? 409 : 201);
      assert.equal((await old.get(`/v1/tables/${id}/table.xlsx`)).status, 200);
    }
  });
});
