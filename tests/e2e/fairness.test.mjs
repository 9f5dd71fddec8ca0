// One client cannot shut out another: not of memory, of the workers' time, or of downloads.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";

import { MiB, conflicting, manyResults, postFrom, wordyFindings, zeros } from "./costly.mjs";
import { simulate, zstd } from "./games.mjs";
import { newHost, startDaemon, until, withDaemon } from "./harness.mjs";
import { head, metric, open, parseReplies } from "./sockets.mjs";

const host = await newHost();
const [game] = await simulate(host, 1, "--hands", "1");
const [signedThroughout] = await simulate(host, 1, "--hands", "4", "--all-signatures");
const signatures = JSON.parse(signedThroughout).log.filter((entry) => entry.sig).length;
const costly = await zstd(signedThroughout.repeat(Math.floor(30000 / signatures)));
const padded = (bytes) => game + " ".repeat(bytes);
const waiting = (daemon, lane) => metric(daemon, `jinhua_waiting_requests{lane="${lane}"}`);

test("a client that has filled the queue gives way, in memory and in turns", () =>
  withDaemon({ trust: [host.key], args: ["--workers", "2", "--max-queued", "64MiB"] }, async (daemon) => {
    const answered = [];
    const send = (client, name, body) =>
      postFrom(daemon, client, "/v1/games", body).then(({ status }) => answered.push(`${name} ${status}`));
    const flood = [send(2, "costly", costly), send(2, "costly", costly)];
    await until(() => waiting(daemon, "large"));
    for (const count of [2, 3]) {
      flood.push(send(2, "blanks", Buffer.alloc(19 * MiB, " ")));
      await until(async () => (await waiting(daemon, "large")) >= count);
    }
    await send(3, "modest", padded(3 * MiB));
    await send(3, "large", padded(10 * MiB));
    assert.deepEqual(answered.filter((line) => !line.startsWith("costly")), ["modest 200", "blanks 503", "large 200"]);
    await Promise.all(flood);
    // The client may take only a third for a while, which its second costly upload may or may not fit into.
    assert.ok(answered.includes("costly 200"));
    assert.equal(answered.at(-1), "blanks 413");
    await until(async () => (await metric(daemon, "jinhua_queued_bytes")) === 0);
  }));

test("a large upload lets another client's go between its slices", () =>
  withDaemon({ trust: [host.key], args: ["--workers", "2"] }, async (daemon) => {
    const long = postFrom(daemon, 2, "/v1/games", costly).then(() => "long");
    await until(() => metric(daemon, 'jinhua_uploaded_records_total{outcome="verified"}'));
    const short = postFrom(daemon, 3, "/v1/games", padded(5 * MiB)).then(() => "short");
    assert.equal(await Promise.race([long, short]), "short");
    await long;
  }));

test("stalled downloads hold up neither standings nor other downloads, and still arrive whole", () =>
  withDaemon({ args: ["--request-timeout", "600"] }, async (daemon) => {
    const result = { event: "e", started: "2027-03-01T00:00:00Z", points: [1, -1], referee: "r" };
    const players = [{ account: "a" }, { account: "b" }];
    const reason = () => randomBytes(1500).toString("base64");
    const results = Array.from({ length: 3500 }, (_, i) => ({ ...result, players, id: `g${i}`, reason: reason() }));
    assert.equal((await daemon.post("/v1/results", { results })).status, 201);
    const path = `/v1/tables/${(await daemon.post("/v1/tables", { event: "e" })).json.id}/bundle`;
    const stalled = [];
    for (const [number, wanted] of [path, "/v1/standings?event=e"].flatMap((each) => Array(4).fill(each)).entries()) {
      const socket = (await open(daemon, { localAddress: `127.0.0.${1 + (number % 3)}` })).pause();
      socket.write(head(`GET ${wanted}`, `Authorization: Bearer ${daemon.token}`).replace("HTTP/1.1", "HTTP/1.0"));
      stalled.push(socket);
    }
    assert.equal((await daemon.get("/v1/standings?event=e")).status, 200);
    const { bytes } = await daemon.get(path);
    const text = await stalled[0].resume().received;
    assert.ok(bytes.equals(Buffer.from(text.slice(text.indexOf("\r\n\r\n") + 4), "latin1")));
    for (const socket of stalled) socket.destroy();
    await until(async () => (await metric(daemon, "jinhua_queued_bytes")) === 0);
  }));

test("replies that are ready together all arrive, though they would not fit in memory", async () => {
  const [long] = await simulate(host, 1, "--hands", "100");
  const first = await startDaemon({ trust: [host.key] });
  const [{ verdict }] = (await first.post("/v1/games", long)).json.results;
  const path = `/v1/games/${verdict.digest}/record`;
  const { bytes } = await first.get(path);
  await first.stop();
  const args = ["--max-upload", "512KiB", "--max-queued", "1MiB"];
  await withDaemon({ data: first.data, args }, async (daemon) => {
    const sockets = await Promise.all(Array.from({ length: 24 }, () => open(daemon)));
    for (const socket of sockets) socket.write(head(`GET ${path}`, "Connection: close"));
    for (const socket of sockets) assert.equal(parseReplies(await socket.received)[0]?.body.length, bytes.length);
  });
});

test("a refusal for want of memory arrives, even when it is not enough to make room", () =>
  withDaemon({ args: ["--max-upload", "1MiB", "--max-queued", "2MiB"] }, async (daemon) => {
    // Chunks that have been read stay in memory until their connection closes.
    const sockets = await Promise.all(Array.from({ length: 4 }, () => open(daemon)));
    const chunks = `400\r\n${" ".repeat(1024)}\r\n`.repeat(900);
    for (const socket of sockets) socket.write(head("POST /v1/games", "Transfer-Encoding: chunked") + chunks);
    const [refusal] = parseReplies(await Promise.race(sockets.map((socket) => socket.received)));
    assert.equal(refusal?.status, 503);
    for (const socket of sockets) socket.destroy();
  }));

test("a sheet counts for the memory of its rows, so a long one is read and countless short ones are not", async () => {
  const sheet = (count, row) =>
    ["id,started,account1,account2,points1,points2,reason", ...Array.from({ length: count }, row)].join("\r\n");
  const path = "/v1/sheets/results?event=e&referee=r";
  const long = sheet(10000, (_, i) => `g${i},2027-03-01T00:00:00Z,a${i},b${i},1,-1,${"长".repeat(200)}`);
  await withDaemon({}, async (daemon) => {
    assert.equal((await daemon.post(path, long + "\r\n,,,,,,".repeat(100000))).json.results.length, 10000);
  });
  await withDaemon({ args: ["--max-upload", "1MiB", "--max-queued", "16MiB"] }, async (daemon) => {
    assert.equal((await daemon.post(path, sheet(100000, () => "a"))).status, 413);
  });
});

test("JSON whose tree would not fit is refused, and the largest honest request is not", () =>
  withDaemon({}, async (daemon) => {
    const bombs = { "/v1/results": await zeros("results", 8 * MiB), "/v1/standings": await zeros("accept", 2 * MiB) };
    for (const [path, body] of Object.entries(bombs)) {
      const { status, json } = await daemon.post(path, body);
      assert.deepEqual([status, /memory/.test(json.detail)], [413, true]);
    }
    assert.equal((await postFrom(daemon, 1, "/v1/results", await manyResults())).status, 201);
  }));

test("a reply names only so many conflicts, so it does not outgrow its memory once games are stored", () =>
  withDaemon({ args: ["--max-upload", "1MiB", "--max-queued", "16MiB"] }, async (daemon) => {
    const [games, copies] = await conflicting(3000);
    assert.equal((await daemon.post("/v1/games", games)).status, 200);
    const { status, json } = await daemon.post("/v1/games", copies);
    assert.equal(status, 200);
    const counts = json.results.map(({ conflicts, other_conflicts }) => [conflicts.length, other_conflicts]);
    assert.deepEqual(counts, [...Array(200).fill([100, undefined]), ...Array(2800).fill([1, 99])]);
  }));

test("findings count for as much as their players' names make them", () =>
  withDaemon({ args: ["--max-upload", "1MiB", "--max-queued", "8MiB"] }, async (daemon) => {
    for (const path of ["/v1/verify", "/v1/replay"]) {
      assert.equal((await daemon.post(path, await wordyFindings(1, 1000))).status, 200);
      assert.match((await daemon.post(path, await wordyFindings(1, 9000))).json.detail, /memory/);
    }
  }));
