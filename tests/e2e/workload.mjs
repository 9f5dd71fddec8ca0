// Work for a daemon that is about to fail, and the audit of everything that it acknowledged.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import {
  jinhua, jinhuad, outputOf, startDaemon, storeArguments, temporaryFolder, upkeep, withDaemon,
} from "./harness.mjs";
import { asHostSigned } from "./host_signed.mjs";

/** Lines of one-hand games by the vectors' host, in the event "simulated". */
export async function shortGames(count, ...args) {
  const { stdout } = await jinhua(["simulate", "--games", String(count), "--hands", "1", ...args]);
  return stdout.split("\n").filter(Boolean);
}

/** The checkpoint that a note or a receipt ends with. */
export function headOf(text) {
  const [, name, size, root] = text.match(/(\S+)\n(\d+)\n(\S+)\n\n— [^\n]+\n$/);
  return { name, size: Number(size), root };
}

const parent = (left, right) => createHash("sha256").update("\x01").update(left).update(right).digest();

/** RFC 9162, section 2.1.4.2: another algorithm than the daemon's. */
function provesGrowth(older, newer, proof) {
  const path = proof.map((hash) => Buffer.from(hash, "base64"));
  if (!(older.size & (older.size - 1))) path.unshift(Buffer.from(older.root, "base64"));
  let [first, second] = [older.size - 1, newer.size - 1];
  const climb = () => ([first, second] = [first >> 1, second >> 1]);
  while (first & 1) climb();
  let [oldRoot, newRoot] = [path[0], path[0]];
  for (const hash of path.slice(1)) {
    if (first & 1 || first === second) {
      [oldRoot, newRoot] = [parent(hash, oldRoot), parent(hash, newRoot)];
      while (first && !(first & 1)) climb();
    } else {
      newRoot = parent(newRoot, hash);
    }
    climb();
  }
  return second === 0 && oldRoot.toString("base64") === older.root && newRoot.toString("base64") === newer.root;
}

async function assertGrewFrom(daemon, older, newer) {
  if (older.size === newer.size) return assert.equal(older.root, newer.root);
  const { status, json } = await daemon.get(`/v1/consistency?from=${older.size}&to=${newer.size}`);
  assert.ok(status === 200 && provesGrowth(older, newer, json.proof), `${older.size} leaves are not consistent`);
}

/** The daemon's ledger begins with the one that this checkpoint or receipt was signed for. */
export async function assertExtends(daemon, note) {
  await assertGrewFrom(daemon, headOf(note), headOf((await daemon.get("/v1/checkpoint")).text));
}

/** Gives a function for numbers from 0 up to 1, which are the same in every run. */
export function seededRandom() {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

export const assertSound = (args) => outputOf(jinhuad(["fsck", ...args]));

/** The data folder of a stopped store with the first five short games. */
export const smallStore = () =>
  withDaemon({}, async (daemon) => {
    await daemon.post("/v1/games", (await shortGames(5)).join("\n"));
    return daemon.data;
  });

/** The data folder of a copy of this store, restored from a backup. */
export async function restoredFrom(original) {
  const [backup, data] = ["backup", "data"].map((name) => join(temporaryFolder(), name));
  await outputOf(upkeep(original, "backup", backup));
  await outputOf(upkeep(data, "restore", backup));
  return data;
}

export class Workload {
  digests = [];
  rulings = [];
  tables = [];
  erased = [];
  restored = 0;
  #victims = 0;
  #prunedTo = temporaryFolder();
  #pruning = new AbortController();
  #model;
  #roots = new Map();
  #fresh = new Set();

  /** Each game is sent until it is acknowledged. `share` is how many of them may be sent so far. */
  constructor(lines) {
    this.unsent = [...lines];
    this.share = Infinity;
    this.#model = JSON.parse(lines[0]);
  }

  noteHead(text) {
    const { size, root } = headOf(text);
    assert.equal(this.#roots.get(size) ?? root, root, `two roots were signed for ${size} leaves`);
    this.#roots.set(size, root);
  }

  /** The reply if it is a success. A daemon that is gone or unavailable gives undefined; any other answer fails. */
  async #attempt(request) {
    const reply = await request.catch(() => undefined);
    assert.ok(!reply || [200, 201, 503].includes(reply.status), reply?.text);
    if (reply?.status < 300) return reply;
    await sleep(5);
  }

  async upload(daemon) {
    if (!this.unsent.length || this.digests.length >= this.share) return sleep(2);
    const lines = this.unsent.splice(0, 1 + (this.digests.length % 3));
    const reply = await this.#attempt(daemon.post("/v1/games", lines.join("\n")));
    if (!reply) return this.unsent.unshift(...lines);
    for (const { stored, verdict, receipt } of reply.json.results) {
      if (stored === "new") assert.ok(!this.#fresh.has(verdict.digest), "a game was new twice");
      this.#fresh.add(verdict.digest);
      this.digests.push(verdict.digest);
      this.noteHead(receipt);
    }
  }

  async rule(daemon) {
    const digest = this.digests.at(-1);
    if (!digest) return sleep(2);
    const ruling = { referee: "Referee", reason: `ruling ${this.rulings.length}`, accept: true };
    const reply = await this.#attempt(daemon.post(`/v1/games/${digest}/rulings`, ruling));
    if (!reply) return;
    this.rulings.push({ digest, reason: ruling.reason });
    this.noteHead(reply.json.receipt);
  }

  /** Only the first games are in scope, so that a table stays quick to make. */
  async certify(daemon) {
    if (!this.digests.length) return sleep(2);
    const options = { event: "simulated", to: "2027-01-01T00:30:00Z", allow_held: true };
    const reply = await this.#attempt(daemon.post("/v1/tables", options));
    if (!reply) return;
    this.tables.push({ id: reply.json.id, hash: reply.json.files["table.json"] });
    this.noteHead(reply.json.receipt);
  }

  /** It runs beside the daemon, and outlives that unless it is killed too. */
  async prune(daemon) {
    const args = ["--before", "2100-01-01T00:00:00Z", "--held", "--to", this.#prunedTo];
    const [store, signal] = [await storeArguments(daemon.data), this.#pruning.signal];
    try {
      const { status, stdout, stderr } = await jinhuad(["prune", ...store, ...args], { signal, killSignal: "SIGKILL" });
      assert.equal(status, 0, stdout + stderr);
    } catch (error) {
      if (error.name !== "AbortError") throw error;
    }
  }

  killPruning() {
    this.#pruning.abort();
    this.#pruning = new AbortController();
  }

  /** Uploads the files of the pruned games. Every game then has its moves, or else they were lost. */
  async restore(daemon) {
    const count = async (status) => {
      let found = 0;
      for (const digest of this.digests) found += (await daemon.get(`/v1/games/${digest}/record`)).status === status;
      return found;
    };
    this.restored = await count(410);
    for (const name of readdirSync(this.#prunedTo).filter((name) => name.endsWith(".jsonl.zst"))) {
      const { json } = await daemon.post("/v1/games", readFileSync(join(this.#prunedTo, name)));
      for (const { stored, reason } of json.results) assert.ok(stored === "duplicate" || reason === "erased", name);
    }
    assert.equal(await count(200), this.digests.length, "the moves of a pruned game were lost");
  }

  /** Each victim has one game, outside the event that is certified. */
  async erase(daemon) {
    const account = `victim-${this.#victims++}`;
    const game = asHostSigned(this.#model, (record) => {
      Object.assign(record, { id: account.replace("victim", "v"), event: "erased" });
      record.players[0].account = account;
    });
    const stored = await this.#attempt(daemon.post("/v1/games", JSON.stringify(game)));
    const reply = stored && (await this.#attempt(daemon.post("/v1/erasures", { account, reason: "r", confirm: true })));
    if (!reply) return;
    this.erased.push(stored.json.results[0].verdict.digest);
    this.noteHead(reply.json.receipts[0]);
  }

  async watch(daemon) {
    const reply = await this.#attempt(daemon.get("/v1/checkpoint"));
    if (reply) this.noteHead(reply.text);
  }

  /** Does the usual kinds of work and the further ones at once, until `ending` settles. */
  async runUntil(daemon, ending, further = []) {
    let isOver = false;
    const repeat = async (step) => {
      while (!isOver) await this[step](daemon);
    };
    const loops = ["upload", "upload", "upload", "rule", "certify", "watch", ...further].map(repeat);
    await Promise.all([ending.finally(() => (isOver = true)), ...loops]);
  }

  /** Nothing acknowledged is lost, and every checkpoint ever served is consistent with the last. */
  async audit(daemon) {
    const games = new Map();
    for (const digest of this.digests) {
      const { status, json } = await daemon.get(`/v1/games/${digest}`);
      assert.equal(status, 200, `game ${digest} was lost`);
      games.set(digest, json);
    }
    for (const { digest, reason } of this.rulings)
      assert.ok(games.get(digest).rulings.some((ruling) => ruling.reason === reason), `${reason} was lost`);
    for (const { id, hash } of this.tables) {
      const { bytes } = await daemon.get(`/v1/tables/${id}/table.json`);
      assert.equal(createHash("sha256").update(bytes).digest("hex"), hash, `table ${id} was lost`);
    }
    for (const digest of this.erased)
      assert.equal((await daemon.get(`/v1/games/${digest}`)).status, 410, `game ${digest} came back`);
    await this.watch(daemon);
    const last = headOf((await daemon.get("/v1/checkpoint")).text);
    for (const [size, root] of this.#roots) if (size) await assertGrewFrom(daemon, { size, root }, last);
  }
}

/** Kills a busy daemon at seeded moments, and then audits it. `data` is a folder to go on with. Gives the workload. */
export async function killRepeatedly(kills, data) {
  const gamesPerLife = 25;
  const work = new Workload(await shortGames(kills * gamesPerLife, "--seed", "kill"));
  const random = seededRandom();
  let daemon = await startDaemon({ data });
  for (let life = 1; life <= kills; life++) {
    work.share = life * gamesPerLife;
    // The moment is within a few times one round of work, so that a slow machine is killed at work too.
    const start = performance.now();
    for (const step of ["upload", "rule", "certify", "erase"]) await work[step](daemon);
    const killing = sleep((performance.now() - start) * 2 * random()).then(async () => {
      await daemon.kill();
      if (life % 2) work.killPruning();
    });
    await work.runUntil(daemon, killing, ["prune", "erase"]);
    daemon = await daemon.restart();
  }
  await work.restore(daemon);
  await work.audit(daemon);
  await daemon.stop();
  await assertSound(await storeArguments(daemon.data));
  return work;
}
