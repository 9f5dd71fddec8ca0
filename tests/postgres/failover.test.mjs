// What only PostgreSQL does: several daemons on one database, a database that goes away, and migrating into one.
import assert from "node:assert/strict";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { test } from "node:test";

import { eventGames, result, rule, upload } from "../e2e/events.mjs";
import { handlessGame } from "../e2e/handless.mjs";
import { jinhuad, startDaemon, temporaryFolder, until, withDaemon } from "../e2e/harness.mjs";
import { Workload, assertSound, headOf, shortGames } from "../e2e/workload.mjs";
import { psql, schemaUrl, startPostgres } from "./server.mjs";

// With this default, a daemon that did not ask for durable commits would lose some in the crash below.
const postgres = await startPostgres({ synchronous_commit: "off", wal_writer_delay: "10s" });
const lines = await shortGames(1500);

let schemas = 0;
const newDatabase = () => schemaUrl(postgres.url, `t${schemas++}`);
const on = (url, data) => ({ data, args: ["--database", url] });
const storeOf = (daemon) => ["--data", daemon.data, ...daemon.options.args];
const statusOf = async (daemon, path) => (await daemon.get(path)).status;

function copySecrets(from) {
  const folder = temporaryFolder();
  for (const name of ["daemon.key", "admin.token"]) cpSync(join(from, name), join(folder, name));
  return folder;
}

/** Runs `use` with two daemons that share a new database and their secrets. */
async function withPair(use) {
  const url = await newDatabase();
  await withDaemon(on(url), (first) => withDaemon(on(url, copySecrets(first.data)), (second) => use(first, second)));
}

test("two daemons that get the same games at once agree on duplicates and conflicts", () =>
  withPair(async (first, second) => {
    const send = async (daemon, line) => (await daemon.post("/v1/games", line)).json.results[0];
    for (let i = 0; i < 30; i++) {
      const [line, rival] = ["one", "another"].map((history) => handlessGame({ id: `g${i}`, seed: history + i }));
      const [a, b, c] = await Promise.all([send(first, line), send(second, line), send(second, rival)]);
      assert.deepEqual([a.stored, b.stored].sort(), ["duplicate", "new"]);
      assert.deepEqual((await first.get(`/v1/games/${c.verdict.digest}`)).json.conflicts, [a.verdict.digest]);
      assert.deepEqual((await second.get(`/v1/games/${a.verdict.digest}`)).json.conflicts, [c.verdict.digest]);
    }
    assert.equal((await first.get("/v1/checkpoint")).text, (await second.get("/v1/checkpoint")).text);
    await assertSound(storeOf(first));
  }));

test("two daemons make one entry of rival results, and of a repeated ruling or table", () =>
  withPair(async (...daemons) => {
    const atOnce = (request) => Promise.all([...daemons, ...daemons].map(request));
    for (const game of await upload(daemons[0], await eventGames("cup", 8))) {
      const id = game.verdict.digest;
      const results = await atOnce((daemon, n) =>
        daemon.post("/v1/results", { results: [result("cup", id, [`a${n}`, "b"], 1)] }),
      );
      assert.deepEqual(results.map(({ status }) => status).sort(), [201, 409, 409, 409]);
      const rulings = await atOnce((daemon) => rule(daemon, game, { accept: true }));
      const tables = await atOnce(async (daemon) => (await daemon.post("/v1/tables", { event: "cup" })).json);
      for (const answers of [rulings, tables])
        assert.deepEqual(answers.map(({ stored }) => stored).sort(), ["duplicate", "duplicate", "duplicate", "new"]);
    }
    await assertSound(storeOf(daemons[0]));
  }));

test("a daemon with another key, or none, refuses to start", async () => {
  const url = await newDatabase();
  await withDaemon(on(url), () => {});
  const stranger = await withDaemon({}, (daemon) => copySecrets(daemon.data));
  await assert.rejects(startDaemon(on(url, stranger)), /is not this store's key/);
  await assert.rejects(startDaemon(on(url)), /has no daemon.key/);
  await assert.rejects(startDaemon(on(await newDatabase(), stranger)), /holds no store/);
});

test("of daemons that start at once on an empty database, one makes the store", async () => {
  const url = await newDatabase();
  const starts = await Promise.allSettled([1, 2, 3].map(() => startDaemon(on(url))));
  await Promise.all(starts.map(({ value }) => value?.stop()));
  const refusals = starts.filter(({ reason }) => reason).map(({ reason }) => /has no daemon.key/.test(reason.message));
  assert.deepEqual(refusals, [true, true]);
});

test("one of two daemons killed, and then the database, during uploads: nothing acknowledged is lost", () =>
  withPair(async (first, second) => {
    const work = new Workload(lines);
    const progress = () => {
      work.share = work.digests.length + 400;
      return until(() => work.digests.length >= work.share - 300);
    };
    const trouble = (async () => {
      await progress();
      await second.kill();
      await progress();
      await postgres.stop("immediate");
      for (const path of ["/readyz", "/v1/games", "/v1/checkpoint"]) assert.equal(await statusOf(first, path), 503);
      assert.equal((await first.post("/v1/games", lines[0])).status, 503);
      assert.equal(await statusOf(first, "/healthz"), 200);
      await postgres.start();
      await progress();
    })();
    await Promise.all([work.runUntil(first, trouble), work.runUntil(second, trouble)]);
    assert.equal(await statusOf(first, "/readyz"), 200);
    await work.audit(first);
    await assertSound(storeOf(first));
  }));

test("after the database restarts, the very next requests succeed", async () =>
  withDaemon(on(await newDatabase()), async (daemon) => {
    for (const line of lines.slice(0, 2)) {
      await postgres.stop();
      await postgres.start();
      assert.equal((await daemon.post("/v1/games", line)).status, 200);
      for (let i = 0; i < 10; i++) assert.equal(await statusOf(daemon, "/v1/games"), 200);
    }
  }));

/**
 * Stands between a daemon and the database. With `fault` set to "cut", it cuts the line instead of reporting the next
 * write's commit; with "stall", it passes on no answer from that write on.
 */
async function startRelay(url) {
  const relay = {};
  const server = createServer((client) => {
    const database = connect(postgres.port, "127.0.0.1");
    let fault;
    client.pipe(database);
    database.on("data", (bytes) => {
      if (relay.fault && bytes.includes("INSERT 0 1\0")) [fault, relay.fault] = [relay.fault, undefined];
      if (fault === "cut" && bytes.includes("COMMIT\0")) client.destroy();
      else if (fault !== "stall") client.write(bytes);
    });
    for (const [socket, other] of [[client, database], [database, client]])
      socket.unref().on("error", () => {}).on("close", () => other.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(relay, { url: url.replace(`:${postgres.port}/`, `:${server.address().port}/`) });
}

test("a commit whose outcome is unknown is not acknowledged, and its retry is a duplicate", async () => {
  const url = await newDatabase();
  const relay = await startRelay(url);
  await withDaemon(on(relay.url), async (daemon) => {
    relay.fault = "cut";
    assert.equal((await daemon.post("/v1/games", lines[0])).status, 503);
    assert.equal(await psql(url, "SELECT count(*) FROM leaves"), "1");
    const [{ stored, receipt }] = (await daemon.post("/v1/games", lines[0])).json.results;
    assert.deepEqual([stored, headOf(receipt).size], ["duplicate", 1]);
  });
});

test("a daemon that stalls while it appends loses the lock to the others", async () => {
  const url = await newDatabase();
  const relay = await startRelay(url);
  await withDaemon(on(relay.url), (stalled) =>
    withDaemon(on(url, copySecrets(stalled.data)), async (other) => {
      relay.fault = "stall";
      const lost = stalled.post("/v1/games", lines[0]);
      await until(() => !relay.fault);
      assert.equal((await other.post("/v1/games", lines[0])).json.results[0].stored, "new");
      assert.equal((await lost).status, 503);
    }),
  );
});

test("a daemon that finds the ledger shorter than it signed stops signing, and serves verdicts still", async () => {
  const url = await newDatabase();
  const data = await withDaemon(on(url), async (daemon) => {
    const { digest } = (await daemon.post("/v1/games", lines.slice(0, 3).join("\n"))).json.results[0].verdict;
    await psql(url, "DELETE FROM leaves WHERE leaf = 2");
    for (const path of ["/readyz", "/v1/checkpoint", `/v1/games/${digest}/receipt`])
      assert.equal(await statusOf(daemon, path), 503);
    assert.equal((await daemon.post("/v1/games", lines[3])).status, 503);
    assert.equal((await daemon.post("/v1/tables", { event: "simulated" })).status, 503);
    assert.equal(await statusOf(daemon, `/v1/games/${digest}`), 200);
    await until(() => /shorter than the checkpoint/.test(daemon.log));
    return daemon.data;
  });
  await assert.rejects(startDaemon(on(url, data)), /shorter than the checkpoint/);
});

test("the password reaches no log and no reply", async () => {
  const url = (await newDatabase()).replace("jinhua@", "jinhua:hunter2@");
  const anyPort = ["--listen", "127.0.0.1:0"];
  const said = await withDaemon(on(url), async (daemon) => {
    await postgres.stop();
    const replies = [await daemon.get("/readyz"), await daemon.post("/v1/games", lines[0])];
    const runs = [await jinhuad(["fsck", ...storeOf(daemon)]), await jinhuad([...storeOf(daemon), ...anyPort])];
    await postgres.start();
    return [daemon.log, ...replies.map(({ text }) => text), ...runs.map(({ stderr }) => stderr)].join("\n");
  });
  assert.match(said, /PostgreSQL: connection to server/);
  assert.doesNotMatch(said, /hunter2/);
});

test("a database that cannot hold Chinese names is refused", async () => {
  await psql(postgres.url, "CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'");
  await assert.rejects(startDaemon(on(postgres.url.replace(/postgres$/, "latin"))), /--encoding=UTF8/);
});

test("migrate keeps the root and every receipt, and retires the source", async () => {
  const [url, work] = [await newDatabase(), new Workload(lines.slice(0, 60))];
  const migrate = (data, database = url) => jinhuad(["migrate", "--data", data, "--database", database]);
  const { data, checkpoint } = await withDaemon({}, async (daemon) => {
    await work.runUntil(daemon, until(() => !work.unsent.length && work.tables.length && work.rulings.length));
    assert.match((await migrate(daemon.data)).stderr, /in use by another jinhuad/);
    return { data: daemon.data, checkpoint: (await daemon.get("/v1/checkpoint")).text };
  });
  assert.ok((await migrate(data)).stdout.includes(headOf(checkpoint).root));
  await assert.rejects(startDaemon({ data }), /retired/);
  assert.match((await jinhuad(["fsck", "--data", data])).stderr, /retired/);
  assert.match((await migrate(data)).stderr, /in this database already/);
  assert.match((await migrate(data, await newDatabase())).stderr, /migrated to another database/);
  await withDaemon(on(url, data), async (daemon) => {
    assert.equal((await daemon.get("/v1/checkpoint")).text, checkpoint);
    assert.equal((await daemon.post("/v1/games", lines[60])).json.results[0].stored, "new");
    await work.audit(daemon);
    await assertSound(storeOf(daemon));
  });
});

test("a migrate that was cut off, before or after it retired the source, is finished by running it again", async () => {
  const [url, earlier] = [await newDatabase(), temporaryFolder()];
  const data = await withDaemon({}, async (daemon) => {
    await daemon.post("/v1/games", lines.slice(0, 20).join("\n"));
    return daemon.data;
  });
  cpSync(data, earlier, { recursive: true });
  const migrate = async (folder) => (await jinhuad(["migrate", "--data", folder, "--database", url])).status;
  assert.equal(await migrate(data), 0);
  assert.equal(await migrate(earlier), 2);
  for (const [folder, unfinished] of [[data, ""], [earlier, "DELETE FROM index_keys WHERE game > 9"]]) {
    await psql(url, `UPDATE ledger SET state = 1; ${unfinished}`);
    await assert.rejects(startDaemon(on(url, data)), /unfinished copy/);
    assert.equal(await migrate(folder), 0);
    await assertSound(["--data", folder, "--database", url]);
  }
});

test("a referee's token that one daemon makes or revokes counts at once on the other", () =>
  withPair(async (first, second) => {
    const { id, token } = (await first.post("/v1/referees", { name: "王芳" })).json;
    assert.equal((await second.get("/v1/whoami", { token })).json.referee, "王芳");
    await first.post(`/v1/referees/${id}/revoke`);
    assert.equal((await second.get("/v1/whoami", { token })).status, 401);
  }));
