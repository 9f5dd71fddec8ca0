// The JavaScript seat at a real host: what goes wrong at a table, and what a dishonest host may try.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { createContext, runInContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { Seat, checkSignatures, signerFromPem, upload } from "../../tools/js/jinhua.js";
import { honestGame, vectorGames } from "./games.mjs";
import { jsonLines, newHost, root, vectorLines, withDaemon } from "./harness.mjs";
import { Table, nodePrimitives, startHost, stopAll, withTable } from "./live.mjs";

after(stopAll);

const { record: honestRecord } = await honestGame();

test("it gives each vector's digest, or its signature finding", async () => {
  let checked = 0;
  for (const { record, verdict: { status, digest, findings } } of await vectorGames()) {
    const found = await checkSignatures(record, nodePrimitives).catch((error) => error.code);
    const expected = status === "unauthentic" ? findings[0].code : digest;
    // A transcript has no digest. What else makes a record malformed is not all for the seat to know.
    if (status !== "malformed") assert.equal(found, expected ?? "malformed");
    checked += found === digest;
  }
  assert.ok(checked > 100);
});

test("spelling changes no digest, and a spoiled record has none", async () => {
  let checked = 0;
  for (const { about, text, statuses, digest } of jsonLines((await vectorLines("spellings")).join("\n"))) {
    const record = await Promise.resolve(text).then(JSON.parse).catch(() => undefined);
    // JSON.parse hides a repeated member, and refuses what is not one value.
    if (!record?.log || /repeat|twice|duplicate/.test(about)) continue;
    const found = await checkSignatures(record).catch((error) => error.code);
    assert.equal(found === digest && digest !== undefined, statuses[0] === "verified", about);
    checked++;
  }
  assert.ok(checked > 20);
});

test("a discard that loses to a timeout is refused, and is not signed again", () =>
  withTable({}, async (host, table) => {
    const seat = table.seats[await table.playUntil(host, "discard")];
    const [discard, late] = [seat.legal.at(-1), await table.move("discard")];
    const [first, ...rest] = (await host.ask({ type: "timeout", table: table.id, at: seat.log.length }, late))
      .sort((a, b) => (b.seat === seat.number) - (a.seat === seat.number));
    // The player taps again while the timeout is still being checked.
    const [, tap] = await Promise.allSettled([seat.receive(first.message), seat.play(discard)]);
    assert.equal(tap.reason.code, "stale");
    await table.deliver(rest);
    assert.deepEqual([seat.refused.code, seat.log.at(-1).act], ["stale", "timeout"]);
    await assert.rejects(seat.play(discard), { code: "not_legal" });
  }));

test("a claim that loses to the next draw is refused", () =>
  withTable({ hands: 3 }, async (host, table) => {
    const seat = table.seats[await table.playUntil(host, "chow")];
    await table.exchange(host, { type: "timeout", table: table.id, at: seat.log.length }, await table.move("chow"));
    assert.deepEqual([seat.refused.code, seat.log.at(-1).act], ["stale", "draw"]);
  }));

test("messages may be lost, repeated or late, and a seat may restart", () =>
  withTable({ hands: 2 }, async (host, table) => {
    await table.playUntil(host, "discard");
    const move = await table.move("discard");
    const late = await host.ask(move);
    await table.exchange(host, move, ...table.syncs());
    await host.ask(await table.move("pass"));
    await table.exchange(host, table.syncs().find((_, number) => table.seats[number].legal.length));
    await table.exchange(host, await table.move("discard"));
    const before = table.seats.map(({ log, legal, view }) => structuredClone({ log, legal, view }));
    assert.deepEqual(await table.deliver([...late, ...late]), []);
    assert.deepEqual(table.seats.map(({ log, legal, view }) => ({ log, legal, view })), before);

    await table.restartSeat(0);
    await table.exchange(host, table.syncs()[0]);
    assert.deepEqual([table.seats[0].log, table.seats[0].legal], [before[0].log, before[0].legal]);
  }));

test("an entry slipped in, changed, sealed or out of form is refused, live or after a restart", () =>
  withTable({}, async (host, table) => {
    const number = await table.playUntil(host, "discard");
    const { header, log } = structuredClone({ ...table.seats[number] });
    const { sig, ...unsigned } = (await table.move("discard")).message.entry;
    const [{ message: theirs }] = await host.ask(table.from(1 - number, { type: "sync", at: 0 }));
    const refuses = async (entries, code) => {
      await assert.rejects(table.seats[number].receive({ from: 0, header, entries, legal: [] }), { code });
      assert.ok([0, log.length].includes(table.seats[number].log.length));
    };
    await refuses(log.map((entry) => ({ ...entry, t: 1 + entry.t })), "second_history");
    for (let restarts = 0; restarts < 2; restarts++) {
      await refuses([...log, unsigned], "missing_signature");
      await refuses([...log, { ...unsigned, sig, t: 1 + unsigned.t }], "bad_signature");
      await refuses([...log, { ...unsigned, sig, note: "unsigned text" }], "malformed");
      await refuses([...log, { ...unsigned, sig, seat: `${number}` }], "malformed");
      await table.restartSeat(number);
    }
    await refuses(theirs.entries, "sealed");
    await table.exchange(host, ...table.syncs());
  }));

test("a secret is revealed under one header only, and only to the expected host", () =>
  withTable({}, async (host, table) => {
    const [{ message }] = await host.ask({ ...table.opening, table: "second" });
    await assert.rejects(table.seats[0].receive(message), { code: "second_header" });
    const who = { ...table.seats[0].offer, signer: table.signers[0] };
    for (const changes of [{}, { account: "0003" }, { hostKey: who.key }])
      await assert.rejects((await Seat.create({ ...who, ...changes })).receive(message), { code: "wrong_header" });
    const weak = { ...message.header, host: { ...message.header.host, key: `01${"00".repeat(31)}` } };
    await assert.rejects((await Seat.create(who)).receive({ ...message, header: weak }), { code: "malformed" });
  }));

test("a record that is not the seat's own game, or is sealed, is refused", async () => {
  const [host, table] = [await startHost(), await Table.create("t")];
  await table.exchange(host, table.opening);
  await table.playUntil(host, "discard");
  const [{ message }] = await host.ask({ type: "abort", table: "t" });
  const [seat] = table.seats;
  const sealed = { ...seat.header, log: [...seat.log, ...message.entries] };
  for (const record of [honestRecord, sealed])
    await assert.rejects(seat.receive({ ...message, record }), { code: "wrong_record" });
  await seat.receive(message);
  assert.equal(seat.record.log.at(-3).act, "abort");
  await host.stop();
});

test("a concealed kong is salted, and reaches the opponent sealed", async () => {
  const [host, table] = [await startHost(), await Table.create("t", { hands: 256 })];
  await table.exchange(host, table.opening);
  const kongOf = (seat) => seat.legal.find((move) => move.concealed);
  // Seats that never claim, and keep what they have most of, come to hold four of a kind.
  for (let seat; !kongOf((seat = table.seats.find((each) => each.legal.length))); ) {
    const copies = ({ tile }) => seat.view.seats?.[seat.number].held.filter((held) => held === tile).length;
    const [discard] = seat.legal.filter(({ act }) => act === "discard").sort((a, b) => copies(a) - copies(b));
    await table.exchange(host, table.from(seat.number, await seat.play(discard ?? seat.legal.at(-1))));
  }
  const seat = table.seats.find(kongOf);
  const at = seat.log.length;
  await table.exchange(host, table.from(seat.number, await seat.play(kongOf(seat))));
  const other = table.seats[1 - seat.number];
  assert.match(seat.log[at].salt, /^[0-9a-f]{32}$/);
  assert.deepEqual(Object.keys(other.log[at]).sort(), ["act", "seal", "seat", "sig", "t"]);
  assert.deepEqual(other.view.seats[seat.number].melds.at(-1), { kind: "concealed_kong" });
  await host.stop();
});

test("with its own signer and hash it plays where there is nothing but JavaScript, as in a mini-game", async () => {
  const source = readFileSync(join(root, "tools/js/jinhua.js"), "utf8").replaceAll(/^export /gm, "");
  const BareSeat = runInContext(`${source}; Seat`, createContext({}));
  const { file, key } = await newHost();
  const signer = await signerFromPem(readFileSync(file, "utf8").replaceAll("\n", "\r\n"));
  assert.equal(signer.key, key);
  const [host, table] = [await startHost(), await Table.create("t")];
  table.seats[0] = await BareSeat.create({ signer, name: "小游戏 🀄", account: "wx", primitives: nodePrimitives });
  await table.exchange(host, { ...table.opening, players: table.seats.map((seat) => seat.offer) });
  assert.equal((await table.finish(host)).status, "verified");
  await host.stop();
});

test("upload gives the daemon's answer, or why the game was not stored", () =>
  withDaemon({}, async (daemon) => {
    assert.equal((await upload(`${daemon.url}/`, honestRecord)).stored, "new");
    const { stored, verdict } = await upload(daemon.url, honestRecord, { gzip: false });
    assert.deepEqual([stored, verdict.status], ["duplicate", "verified"]);
    const altered = { ...honestRecord, note: "altered" };
    await assert.rejects(upload(daemon.url, altered), { code: "not_stored", message: /unauthentic/ });
  }));

test("upload is gzipped, and retries a busy, cut or silent server for as long as it is told", async (t) => {
  const answers = [
    (response) => response.writeHead(503, { "Retry-After": "0" }).end(),
    (response) => response.destroy(),
    (response) => response.end('{"results": [{"stored": "new"}]}'),
  ];
  const seen = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    seen.push([request.url, request.headers.authorization, JSON.parse(gunzipSync(body)).id]);
    (answers.shift() ?? ((it) => it.writeHead(502).end()))(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => (server.closeAllConnections(), server.close()));
  const url = `http://127.0.0.1:${server.address().port}`;
  assert.equal((await upload(url, honestRecord, { token: "key", pauseMs: 1 })).stored, "new");
  assert.deepEqual(seen.splice(0), Array(3).fill(["/v1/games", "Bearer key", honestRecord.id]));
  await assert.rejects(upload(url, honestRecord, { attempts: 2, pauseMs: 1 }), { code: "unreachable", message: /502/ });
  assert.equal(seen.length, 2);
  answers.push(() => {}, () => {});
  await assert.rejects(upload(url, honestRecord, { attempts: 2, pauseMs: 1, timeoutMs: 50 }), {
    code: "unreachable",
    message: /no answer in 50 ms/,
  });
});
