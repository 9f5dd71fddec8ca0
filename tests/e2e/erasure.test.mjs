// Erasing an account leaves none of its bytes, and leaves the ledger, its tables and their bundles sound.
import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ACCOUNT, NAME, assertGone, erase, fill, standingsOf, withPerson } from "./erasures.mjs";
import { attest, certify, check, eventGames, resigned, result, rule, upload } from "./events.mjs";
import {
  newHost, run, startDaemon, temporaryFile, temporaryFolder, upkeep, vectorHost, withDaemon,
} from "./harness.mjs";
import { unpackRelease } from "./releases.mjs";
import { metric } from "./sockets.mjs";
import { headOf, restoredFrom } from "./workload.mjs";

test("nothing goes without a confirmation, a choice for each table, and the admin token", () =>
  withDaemon({}, async (daemon) => {
    const { games } = await fill(daemon);
    const { id } = await certify(daemon, "cup");
    const shown = await erase(daemon, ["--dry-run"]);
    assert.match(shown.stdout, new RegExp(`${NAME}.*games: 2\n.*: 4\n.*notes: 2\n.*rosters: 1\n.*${id}`, "s"));
    for (const [args, input] of [[["--keep-tables"], ""], [["--keep-tables"], "no\n"], [["--yes"], ""], [[], "yes\n"]])
      assert.equal((await erase(daemon, args, input)).status, 2);
    const body = { account: ACCOUNT, reason: "Asked", confirm: true };
    assert.equal((await daemon.post("/v1/erasures", body, { token: null })).status, 401);
    assert.equal((await daemon.post("/v1/erasures", body)).json.tables[0].id, id);
    assert.equal((await daemon.get(`/v1/games/${games[0].verdict.digest}`)).status, 200);
    assert.match((await erase(daemon, [], "withdraw\nyes\n")).stdout, /Erased.*Withdrawn/s);
  }));

test("the bytes go, the links answer 410, and everybody keeps their points and receipts", () =>
  withDaemon({}, async (daemon) => {
    const { records, games, attested } = await fill(daemon);
    const old = await certify(daemon, "cup");
    const [before, head] = [await standingsOf(daemon), (await daemon.get("/v1/checkpoint")).text];
    const { status, stdout, stderr } = await erase(daemon, ["--yes", "--withdraw-tables", "--json"]);
    assert.equal(status, 0, stderr);
    const { alias, receipts } = JSON.parse(stdout);
    await assertGone(daemon);
    assert.match((await check(daemon, temporaryFile("receipt", receipts[0]))).stdout, /jinhua-erasure\/1/);
    assert.equal((await daemon.get("/v1/erasures")).json.erasures[0].reason, "Asked for by *");

    const link = `/games/${games[0].verdict.digest}`;
    const files = ["", "/table.json", "/bundle"].map((file) => `/v1/tables/${old.id}${file}`);
    for (const path of [link, ...["", "/record", "/replay", "/receipt"].map((end) => `/v1${link}${end}`), ...files])
      assert.equal((await daemon.get(path)).status, 410, path);
    const again = await daemon.post("/v1/games", records);
    assert.deepEqual(again.json.results.map((one) => one.reason ?? one.stored), [
      "erased", "erased", "duplicate", "duplicate",
    ]);
    assert.equal(await metric(daemon, 'jinhua_uploaded_records_total{outcome="refused"}'), 2);
    await assertGone(daemon);

    const after = await standingsOf(daemon);
    const rows = ({ standings }) => standings.map(({ rank, points, games: count }) => [rank, points, count]);
    assert.deepEqual(rows(after), rows(before));
    assert.deepEqual(after.standings.filter(({ account }) => account === alias).map(({ keys }) => keys), [[]]);
    const erased = after.games.filter((game) => game.erased).map(({ treatment }) => treatment);
    assert.deepEqual(erased.sort(), ["attested", "erased", "ruled"]);

    const found = await daemon.get(`/v1/games?account=${alias}`);
    assert.deepEqual(found.json.games.map(({ paid }) => paid), [null, null]);
    for (const path of ["/v1/changes", "/v1/audit?event=cup", "/v1/games?event=cup", "/v1/settings?event=cup"]) {
      const { status: code, text } = await daemon.get(path);
      assert.ok(code === 200 && !text.includes(ACCOUNT) && !text.includes("stand-in\""), `${path}: ${text}`);
    }

    const proof = temporaryFile("proof", (await daemon.get(`/v1/consistency?from=${headOf(head).size}`)).text);
    const now = temporaryFile("now", (await daemon.get("/v1/checkpoint")).text);
    assert.equal((await check(daemon, now, "--since", temporaryFile("old", head), "--proof", proof)).status, 0);
    const held = temporaryFile("receipts", [...games, attested].map(({ receipt }) => receipt).join(""));
    const checked = await check(daemon, (await certify(daemon, "cup")).bundle, "--receipt", held);
    assert.equal(checked.status, 0, checked.stderr);
    assert.equal(checked.stdout.match(/Not replayed, as it was erased/g).length, 2);
    assert.match(checked.stdout, /^Games that could not be replayed: 2\..*\nPartly checked bundle/s);
    assert.doesNotMatch(checked.stdout, /Good bundle|said to be pruned/);

    const [later] = await eventGames("later", 1, "--seed", "later");
    const [fresh] = await upload(daemon, [withPerson(later, 0, { id: "new" })]);
    assert.equal((await daemon.get(`/v1/games/${fresh.verdict.digest}`)).status, 200);
  }));

test("a table that is kept still checks, after its opponent's erasure too, and can be withdrawn later", () =>
  withDaemon({}, async (daemon) => {
    const { records } = await fill(daemon);
    const { id, folder } = await certify(daemon, "cup");
    assert.equal((await erase(daemon, ["--yes", "--keep-tables"])).status, 0);
    for (const account of ["bo", records[0].players[1].account]) {
      const erased = await daemon.post("/v1/erasures", { account, reason: "Asked", confirm: true, tables: "keep" });
      assert.equal(erased.status, 201, erased.text);
    }
    assert.deepEqual((await daemon.get(`/v1/tables/${id}/table.json`)).bytes, readFileSync(join(folder, "table.json")));
    const kept = await check(daemon, temporaryFile("b.tar.zst", (await daemon.get(`/v1/tables/${id}/bundle`)).bytes));
    assert.equal(kept.status, 0, kept.stderr);
    assert.match(kept.stdout, /Not replayed, as it was erased/);
    assert.equal((await check(daemon, (await certify(daemon, "cup")).bundle)).status, 0);
    assert.match((await erase(daemon, ["--yes", "--withdraw", id])).stdout, /Withdrawn/);
    await assertGone(daemon);
  }));

test("a bundle that calls a game erased fails without the erasure that lists it", () =>
  withDaemon({}, async (daemon) => {
    await fill(daemon);
    await erase(daemon, ["--yes"]);
    const folder = temporaryFolder();
    await run("tar", ["-xf", (await certify(daemon, "cup")).bundle, "-C", folder]);
    writeFileSync(join(folder, "erasures/000001.txt"), "");
    const { bytes } = await run("tar", ["-c", "-C", folder, ...readdirSync(folder)]);
    const { status, stderr } = await check(daemon, temporaryFile("bundle.tar", bytes));
    assert.equal(status, 1);
    assert.match(stderr, /no erasure in the ledger lists it/);
  }));

test("a bundle with pruned games does not pass until they are uploaded again, and check names them", () =>
  withDaemon({}, async (daemon) => {
    const { records } = await fill(daemon);
    await upkeep(daemon.data, "prune", "--before", "2100-01-01T00:00:00Z");
    const { id, bundle } = await certify(daemon, "cup");
    const { status, stdout, stderr } = await check(daemon, bundle);
    assert.equal(status, 1);
    assert.match(stderr, /lacks the records of pruned games/);
    assert.equal(stdout.match(/Not replayed, as it was pruned/g).length, 4);
    assert.match(stdout, /^Games that could not be replayed: 4\..*other accounts.*\n.*said to be pruned: 4\./);
    assert.doesNotMatch(stdout, /Good bundle/);
    await upload(daemon, records);
    const whole = await check(daemon, temporaryFile("b.tar.zst", (await daemon.get(`/v1/tables/${id}/bundle`)).bytes));
    assert.equal(whole.status, 0, whole.stderr);
    assert.match(whole.stdout, /Good bundle/);
  }));

test("a referee can still rule on an erased game, and a short account is not seen in others' reasons", () =>
  withDaemon({}, async (daemon) => {
    const [first, second] = await eventGames("cup", 2);
    const players = [{ ...first.players[0], account: "7", name: "" }, first.players[1]];
    const games = await upload(daemon, [resigned(first, { players }), second]);
    await rule(daemon, games[0], { accept: true, reason: "7 was late by 17 minutes" });
    await rule(daemon, games[1], { accept: true, reason: "By rule 7" });
    await daemon.post("/v1/erasures", { account: "7", reason: "Asked", confirm: true });
    await rule(daemon, games[0], { exclude: true, reason: "Void" });
    const reasons = (await standingsOf(daemon)).rulings.map(({ reason }) => reason);
    assert.deepEqual(reasons, ["* was late by 17 minutes", "By rule 7", "Void"]);
  }));

test("one account at two hosts is two people", async () => {
  const other = await newHost();
  await withDaemon({ trust: [vectorHost, other.key] }, async (daemon) => {
    const own = await eventGames("cup", 1, "--players", "2");
    await upload(daemon, own);
    const [others] = await upload(daemon, await eventGames("other", 1, "--players", "2", "--host-key", other.file));
    const body = { account: own[0].players[0].account, reason: "Asked", confirm: true };
    await attest(daemon, result("other", "r1", [body.account, "bo"], 7));
    assert.equal((await daemon.post("/v1/erasures", body)).json.hosts.length, 2);
    const { json } = await daemon.post("/v1/erasures", { ...body, host: [vectorHost] });
    assert.deepEqual([json.games, json.entries], [1, 0]);
    assert.equal((await daemon.get(`/v1/games/${others.verdict.digest}`)).status, 200);
  });
});

test("many games take several leaves, in a restored backup too, and readers do not keep the bytes", async () => {
  let daemon = await startDaemon();
  const records = (await eventGames("cup", 160)).map((record) => withPerson(record, 0));
  await upload(daemon, records);
  const data = await restoredFrom(daemon.data);
  await daemon.stop();
  daemon = await startDaemon({ data });
  let isOver = false;
  const read = async () => {
    while (!isOver) assert.equal((await daemon.get("/v1/standings?event=cup")).status, 200);
  };
  const erasing = daemon.post("/v1/erasures", { account: ACCOUNT, reason: "Asked", confirm: true });
  const [{ json }] = await Promise.all([erasing.finally(() => (isOver = true)), read(), read()]);
  assert.deepEqual([json.games, json.receipts.length], [160, 2]);
  await assertGone(daemon);
  await daemon.stop();
  assert.match((await upkeep(data, "reverify")).stdout, /pruned or erased: 160 games/);
});

test("a store of the first release is erased too, and a table of its that is kept still checks", async () => {
  const { data } = await unpackRelease("0.1.0");
  await withDaemon({ data }, async (daemon) => {
    const [{ id }] = (await daemon.get("/v1/tables")).json.tables;
    const [{ account }] = (await daemon.get(`/v1/tables/${id}/table.json`)).json.standings;
    const { json } = await daemon.post("/v1/erasures", { account, reason: "Asked", confirm: true, tables: "keep" });
    assert.ok(json.games > 0, JSON.stringify(json));
    const bundle = temporaryFile("bundle.tar.zst", (await daemon.get(`/v1/tables/${id}/bundle`)).bytes);
    assert.equal((await check(daemon, bundle)).status, 0);
    assert.match((await upkeep(data, "fsck")).stdout, /is sound.*erased/s);
  });
});
