// Records that only the host signs: from the format to a checked bundle.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { check } from "./events.mjs";
import {
  asLines, jinhua, jsonLines, outputOf, root, temporaryFile, upkeep, vectorHost, withDaemon,
} from "./harness.mjs";
import { asHostSigned, asTranscript } from "./host_signed.mjs";
import { workedDigest } from "./manual.mjs";

const read = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));
const full = read("schema/example.json");

async function verdictsOf(records, trust = ["--trust", vectorHost]) {
  return jsonLines((await jinhua(["verify", "--json", ...trust, "-"], { input: asLines(records) })).stdout);
}

const simulated = async (...args) => jsonLines((await jinhua(["simulate", "--hands", "2", ...args])).stdout);

test("a host-signed record is vouched with trust, and consistent without", async () => {
  const record = asHostSigned(full);
  assert.deepEqual(read("schema/example-host-signed.json"), record);
  const [trusted] = await verdictsOf([record]);
  const [untrusted] = await verdictsOf([record], []);
  assert.deepEqual([trusted.status, trusted.signed_by, trusted.wall_checked], ["vouched", "host", false]);
  assert.deepEqual([untrusted.status, untrusted.signed_by, untrusted.digest], ["consistent", "host", trusted.digest]);
  assert.equal((await jinhua(["verify", "--trust", vectorHost, "-"], { input: asLines([record]) })).status, 0);
});

test("the manual's worked example chains to the record's digest", async () => {
  assert.equal((await verdictsOf([asHostSigned(full)]))[0].digest, workedDigest("host-signed-"));
});

test("simulated records are those that the manual's recipe gives, and conflict with no full ones", async () => {
  const records = await simulated("--games", "10", "--host-signed");
  assert.deepEqual(records, records.map((record) => asHostSigned(record)));
  assert.notEqual(records[0].id, (await simulated("--games", "1"))[0].id);
  assert.equal((await jinhua(["simulate", "--games", "1", "--host-signed", "--transcript"])).status, 2);
});

test("neither form can be made from the other without the host's key", async () => {
  const stripped = asTranscript(full);
  stripped.host.key = full.host.key;
  stripped.log.at(-1).sig = full.log.at(-1).sig;
  const dressed = structuredClone(full);
  dressed.log.at(-1).sig = asHostSigned(full).log.at(-1).sig;
  for (const verdict of await verdictsOf([stripped, dressed]))
    assert.deepEqual([verdict.status, verdict.signed_by], ["unauthentic", "nobody"]);
});

test("a change after signing is unauthentic, and a part of a full record is malformed", async () => {
  const hash = full.host.commit;
  const changes = [
    ["unauthentic", (record) => delete record.log.at(-1).sig],
    ["unauthentic", (record) => record.log.splice(-3)],
    ["unauthentic", (record) => (record.players[0].account = "0003")],
    ["unauthentic", (record) => record.log[1].tiles.reverse()],
    ["unauthentic", (record) => (record.log[3].sig = record.log.at(-1).sig)],
    ["malformed", (record) => (record.players[1].key = full.players[1].key)],
    ["malformed", (record) => (record.players[0].commit = hash)],
    ["malformed", (record) => (record.host.commit = hash)],
    ["malformed", (record) => (record.log.at(-1).secret = hash)],
    ["malformed", (record) => (record.log[1].salt = hash.slice(32))],
    ["malformed", (record) => record.log.unshift(full.log[0])],
  ];
  const records = changes.map(([, change]) => {
    const record = asHostSigned(full);
    change(record);
    return record;
  });
  assert.deepEqual((await verdictsOf(records)).map(({ status }) => status), changes.map(([status]) => status));
});

test("a log that stops at a player's entry has the host's signature there", async () => {
  const [verdict] = await verdictsOf([asHostSigned(full, ({ log }) => log.splice(4))]);
  assert.deepEqual([verdict.status, verdict.signed_by, verdict.trusted], ["incomplete", "host", true]);
});

function swapSeats(record) {
  record.players.reverse();
  for (const entry of record.log) {
    if ("seat" in entry) entry.seat = 1 - entry.seat;
    entry.points?.reverse();
  }
}

const SAME_PLAY = {
  "only the id": () => {},
  times: (record) => {
    record.started = "2028-01-01T00:00:00Z";
    for (const entry of record.log) delete entry.t;
  },
  "the order of tiles": ({ log }) => log.forEach((entry) => entry.tiles?.reverse()),
  seats: swapSeats,
  accounts: ({ players }) => players.forEach((player) => (player.account += "x")),
  "rules and payments": (record) => {
    record.rules = { base: 4 };
    for (const entry of record.log) entry.points &&= entry.points.map((points) => 2 * points);
  },
};

test("the same play under another id is a conflict, and so is other play under the same id", () =>
  withDaemon({}, async (daemon) => {
    const upload = async (record) => (await daemon.post("/v1/games", asLines([record]))).json.results[0];
    const { digest } = (await upload(asHostSigned(full))).verdict;
    assert.equal((await upload(asHostSigned(full))).stored, "duplicate");
    for (const [id, edit] of Object.entries(SAME_PLAY))
      assert.ok((await upload(asHostSigned({ ...full, id }, edit))).conflicts.includes(digest), id);

    const [other, another] = await simulated("--games", "2", "--host-signed");
    assert.deepEqual((await upload(other)).conflicts, []);
    assert.deepEqual((await upload(asHostSigned({ ...another, id: full.id }))).conflicts, [digest]);
    for (const id of ["undealt 1", "undealt 2"]) {
      const undealt = await upload(asHostSigned({ ...full, id, log: [{ act: "end", points: [0, 0] }] }));
      assert.deepEqual([undealt.stored, undealt.conflicts], ["new", []]);
    }
  }));

test("they are stored, found, ruled on, counted and bundled, always as the host's word", () =>
  withDaemon({}, async (daemon) => {
    const [sound, overpaid, original] = await simulated("--games", "3", "--host-signed");
    const records = [
      sound,
      asHostSigned(overpaid, ({ log }) => (log.at(-1).points[0] += 1)),
      original,
      asHostSigned({ ...original, id: "copy" }),
      ...(await simulated("--games", "1")),
    ];
    const uploaded = await daemon.jinhua(["upload", "-"], { input: asLines(records) });
    assert.match(uploaded.stdout, /\[the host's word\] flagged/);
    const digests = (await verdictsOf(records)).map(({ digest }) => digest);
    assert.deepEqual((await daemon.get(`/v1/games/${digests[0]}/record`)).json, sound);
    assert.equal((await daemon.get(`/v1/games/${digests[0]}/replay`)).json.verdict.status, "vouched");
    assert.match((await daemon.get("/metrics")).text, /outcome="vouched"} 3\n/);
    const signers = async (status) =>
      (await daemon.get(`/v1/games?status=${status}`)).json.games.map((game) => game.signed_by).join();
    const found = await Promise.all(["vouched", "flagged", "verified"].map(signers));
    assert.deepEqual(found, ["host,host,host", "host", "all"]);
    assert.match((await daemon.jinhua(["games", "--status", "flagged"])).stdout, /\[the host's word\] flagged/);

    const standings = async (query = "") => (await daemon.get(`/v1/standings?event=simulated${query}`)).json;
    const outcomes = (table) => digests.map((digest) => table.games.find((game) => game.digest === digest).treatment);
    assert.deepEqual(outcomes(await standings()), ["vouched", "recomputed", "held", "held", "verified"]);
    const strict = await standings("&signed_by=all");
    assert.deepEqual(outcomes(strict), ["held", "held", "held", "held", "verified"]);
    assert.deepEqual(strict.games.find((game) => game.digest === digests[0]).causes, ["host_signed"]);

    const rule = (digest, decision) => daemon.jinhua(["rule", digest, decision, "--referee", "R", "--reason", "Twice"]);
    await rule(digests[2], "--accept");
    await rule(digests[3], "--exclude");
    assert.match((await daemon.jinhua(["standings", "--event", "simulated"])).stdout, /on the host's word: 3\./);

    async function certified(options) {
      const { id } = (await daemon.post("/v1/tables", { event: "simulated", ...options })).json;
      const file = (name) => daemon.get(`/v1/tables/${id}/${name}`);
      const bundle = temporaryFile("bundle.tar.zst", (await file("bundle")).bytes);
      const checked = await check(daemon, bundle);
      assert.equal(checked.status, 0, checked.stderr);
      return { said: checked.stdout, html: (await file("table.html")).text, csv: (await file("table.csv")).text };
    }
    const { said, html, csv } = await certified({});
    for (const text of [said, html]) assert.match(text, /on the host's word: 3\./);
    assert.match(csv, /,keys,host_signed\r\n/);
    assert.match((await certified({ signed_by: "all", allow_held: true })).html, /Signatures required/);

    await daemon.stop();
    await outputOf(upkeep(daemon.data, "fsck"));
  }));
