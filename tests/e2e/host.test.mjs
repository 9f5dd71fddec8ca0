// `jinhua host` as a game server meets it: its journal, its clocks, its records and its uploads.
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { jinhua, jsonLines, newHost, temporaryFolder, until, withDaemon } from "./harness.mjs";
import { Table, playGame, startHost, stopAll, withTable } from "./live.mjs";

after(stopAll);

test("a finished game goes to the folder, and its id is never used again", async () => {
  const host = await startHost({ args: ["--name", "金華棋牌"] });
  const id = "../第一桌/1";
  const { table, verdict } = await playGame(host, id, { hands: 2, event: "cup", rules: { base: 2 } });
  const { digest, points, file } = await until(() => host.event("finished", id));
  assert.deepEqual([verdict.status, digest, points], ["verified", verdict.digest, verdict.points]);
  assert.equal(dirname(file), join(host.data, "records"));
  const record = JSON.parse(readFileSync(file, "utf8"));
  assert.deepEqual(record, table.seats[0].record);
  assert.deepEqual([record.host.name, record.event, record.rules], ["金華棋牌", "cup", { base: 2 }]);
  assert.equal(record.log.filter((entry) => entry.sig).length, 3);
  for (const name of ["", "journal", "host.key"]) assert.equal(statSync(join(host.data, name)).mode & 0o077, 0);

  const again = await host.crash();
  await until(async () => (await again.ask(), again.tables.length === 0));
  await again.ask(table.opening);
  assert.deepEqual([again.key, again.event("error", id).code], [host.key, "id_in_use"]);
  await table.restartSeat(1);
  await table.exchange(again, table.syncs()[1]);
  assert.deepEqual(table.seats[1].record, record);
  await again.stop();
});

test("after kill -9 at any moment, every table goes on and no seat sees two histories", async () => {
  let host = await startHost();
  const tables = await Promise.all(["a", "b", "c", "d"].map((id) => Table.create(id)));
  let [requests, crashes] = [tables.map((table) => table.opening), 0];
  for (let round = 1; tables.some((table) => table.seats.some((seat) => !seat.record)); round++) {
    const answered = host.ask(...requests);
    const crashesNow = round % 7 === 0 && crashes < 15;
    if (crashesNow) host = await sleep(crashes++ % 3).then(() => host.crash());
    const lines = await answered;
    for (const table of tables) await table.deliver(lines);
    const moves = await Promise.all(tables.map((table) => table.move()));
    requests = crashesNow ? tables.flatMap((table) => table.syncs()) : moves.filter(Boolean);
  }
  for (const table of tables) assert.equal((await table.finish(host)).status, "verified");
  await host.stop();
  assert.ok(crashes > 1);
  const { status, stdout } = await jinhua(["verify", "--json", "--trust", host.key, join(host.data, "records")]);
  assert.deepEqual([status, jsonLines(stdout).map((verdict) => verdict.id)], [0, ["a", "b", "c", "d"]]);
});

test("what cannot be journalled is never said", async () => {
  // With SIGXFSZ ignored, the file size limit fails a write as a full disk would.
  const wrapper = ["sh", "-c", 'trap "" XFSZ; ulimit -f 12; exec "$@"', "sh"];
  const full = await startHost({ wrapper });
  const table = await Table.create("t", { hands: 8 });
  for (await table.exchange(full, table.opening); full.tables; ) await table.exchange(full, await table.move());
  assert.equal(await full.exited, 2);
  assert.match(full.stderr, /journal: File too large/);

  const host = await startHost({ data: full.data });
  const told = await host.ask();
  assert.deepEqual(told.map(({ message }) => message.from), table.seats.map((seat) => seat.log.length));
  await table.deliver(told);
  await table.exchange(host, await table.move());
  assert.ok(table.seats[0].log.length > told[0].message.from);
  await host.stop();
});

test("the clocks finish a game that both players walk away from, and drop one that is never joined", async () => {
  const host = await startHost();
  const left = await Table.create("left", { turn_ms: 1, claim_ms: 1, rules: { dead_tiles: 100 } });
  await left.exchange(host, left.opening, (await Table.create("unjoined", { join_ms: 1 })).opening);
  for (let joins = 0; joins < 2; joins++) await left.exchange(host, await left.move());
  await until(() => host.event("finished", "left") && host.event("abandoned", "unjoined"));
  await left.exchange(host);
  const { hands, timeouts } = await left.finish(host);
  assert.deepEqual([hands[0].outcome, timeouts[0] + timeouts[1]], ["draw", 9]);
  await host.stop();
  assert.equal(readdirSync(join(host.data, "records")).length, 1);
});

/** Stops the host in the dealer's first turn. A loaded machine may miss the turn, and then tries a longer one. */
async function stopInTurn(host, turn_ms) {
  const [table, before] = [await Table.create(`t${turn_ms}`, { turn_ms }), performance.now()];
  await table.exchange(host, table.opening);
  for (let joins = 0; joins < 2; joins++) await table.exchange(host, await table.move());
  host.child.kill("SIGSTOP");
  if (performance.now() - before < turn_ms - 50) return table;
  host.child.kill("SIGCONT");
  return stopInTurn(host, 2 * turn_ms);
}

test("a host that was held up reads the moves that came in time before it looks at its clocks", async () => {
  const host = await startHost();
  const table = await stopInTurn(host, 500);
  const dealer = table.seats.find((seat) => seat.legal.length);
  const exchange = table.exchange(host, " ".repeat(60000), " ".repeat(60000), await table.move("discard"));
  await sleep(table.opening.turn_ms + 100);
  host.child.kill("SIGCONT");
  await exchange;
  assert.deepEqual([dealer.refused, dealer.log[5].act], [undefined, "discard"]);
  await host.stop();
});

test("bad lines are answered, and play goes on", () =>
  withTable({}, async (host, table) => {
    await table.exchange(host, "", "{", "x".repeat(300000), `\ufeff${JSON.stringify(table.syncs()[0])}\r`);
    assert.deepEqual(host.events.map(({ line, code }) => [line, code]), [[4, "malformed"], [5, "malformed"]]);
    assert.match(host.events[1].reason, /longer than the limit of 65536 bytes/);
  }));

test("refusals are in the host's language", async () => {
  const input = '{"type": "abort", "table": "t"}';
  const { stdout } = await jinhua(["host", "--data", join(temporaryFolder(), "h"), "--lang", "zh-Hans"], { input });
  assert.match(jsonLines(stdout)[1].reason, /牌桌/);
});

test("it refuses a folder that is in use, another key, a lost key and a damaged journal", async () => {
  const host = await startHost();
  const table = await Table.create("t");
  await table.exchange(host, table.opening);
  await table.playUntil(host, "discard");
  const refusal = async (...args) => {
    const { status, stdout, stderr } = await jinhua(["host", "--data", host.data, ...args]);
    assert.deepEqual([status, stdout], [2, ""]);
    return stderr;
  };
  assert.match(await refusal(), /another host is using this folder/);
  await host.stop();
  assert.match(await refusal("--host-key", (await newHost()).file), /table t: .* another host key/);
  const journal = join(host.data, "journal");
  writeFileSync(journal, readFileSync(journal, "utf8").replace("王芳", "王方"));
  assert.match(await refusal(), /journal is damaged after byte \d+/);
  rmSync(join(host.data, "host.key"));
  assert.match(await refusal(), /host\.key: No such file/);
});

test("a record that cannot be stored waits in the journal", async () => {
  const records = join(temporaryFolder(), "records");
  const host = await startHost({ args: ["--records", records] });
  rmSync(records, { recursive: true });
  await playGame(host, "t");
  assert.equal((await until(() => host.event("error", "t"))).code, "store_failed");
  mkdirSync(records);
  const again = await host.crash();
  assert.equal(dirname((await until(() => again.event("finished", "t"))).file), records);
  await again.stop();
});

test("uploads never hold up play, and are retried through restarts until the game is stored", async (t) => {
  const silent = createServer(() => {});
  await once(silent.listen(0, "127.0.0.1"), "listening");
  t.after(() => (silent.closeAllConnections(), silent.close()));
  const { file, key } = await newHost();
  const to = (url) => ({ args: ["--host-key", file, "--server", url] });
  let host = await startHost(to(`http://127.0.0.1:${silent.address().port}`));
  const [{ verdict }] = await Promise.all([playGame(host, "first"), once(silent, "request")]);
  await playGame(host, "second");

  await withDaemon({}, async (distrustful) => {
    host = await host.crash(to(distrustful.url));
    assert.match((await until(() => host.event("error", "first"))).reason, /untrusted_host/);
    await distrustful.kill();
    await withDaemon({ trust: [key], listen: `127.0.0.1:${distrustful.port}` }, async (daemon) => {
      const { digest, status, receipt } = await until(() => host.event("uploaded", "first"));
      assert.deepEqual([digest, status], [verdict.digest, "verified"]);
      assert.match(receipt, /^c2sp\.org\/tlog-proof/);
      await playGame(host, "third");
      await host.stop();
      assert.equal((await daemon.get("/v1/games")).json.games.length, 3);
    });
  });
  assert.deepEqual(readdirSync(join(host.data, "outbox")), []);
});
