// A game server for the tests of live play: a real `jinhua host`, JavaScript seats, and a network that they control.
import assert from "node:assert/strict";
import { createHash, createPublicKey, randomBytes, verify } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Seat, generateKeyPair, signerFromKeyPair } from "../../tools/js/jinhua.js";
import { build, jinhua, launch, temporaryFolder } from "./harness.mjs";

/** In place of WebCrypto, whose every call goes through a thread pool. */
export const nodePrimitives = {
  sha256: (bytes) => createHash("sha256").update(bytes).digest(),
  verify(key, message, signature) {
    const jwk = { kty: "OKP", crv: "Ed25519", x: Buffer.from(key).toString("base64url") };
    return verify(null, message, createPublicKey({ format: "jwk", key: jwk }), signature);
  },
  random: randomBytes,
};

const started = [];

/** For after(): a host that a failed test has left running would keep the tests from ending. */
export const stopAll = () => started.forEach((host) => host.child.kill("SIGKILL"));

class Host {
  stderr = "";
  /** Every line so far but the seats' messages and the answers to ask(). */
  events = [];
  #messages = [];
  #waiting = [];

  constructor(child, options) {
    Object.assign(this, { child, options, data: options.data });
    child.stdin.on("error", () => {}); // Tests kill it.
    child.stderr.setEncoding("utf8").on("data", (text) => (this.stderr += text));
    this.exited = once(child, "close").then(([status, signal]) => status ?? signal);
    createInterface({ input: child.stdout }).on("line", (text) => {
      let line;
      try {
        line = JSON.parse(text);
      } catch (error) {
        if (!child.killed) throw error;
      }
      if (line?.type === "status") this.#waiting.shift()(line);
      else if (line) (line.type === "message" ? this.#messages : this.events).push(line);
    });
  }

  /** The next `status` line, or undefined if it exits first. */
  status() {
    return Promise.race([new Promise((resolve) => this.#waiting.push(resolve)), this.exited.then(() => undefined)]);
  }

  /** Sends requests (values, or lines as text), and gives all the seats' messages that have come by their end. */
  async ask(...requests) {
    const lines = [...requests, { type: "status" }].map((it) => (typeof it === "string" ? it : JSON.stringify(it)));
    this.child.stdin.write(`${lines.join("\n")}\n`);
    this.tables = (await this.status())?.tables;
    return this.#messages.splice(0);
  }

  event(type, table) {
    return this.events.find((event) => event.type === type && event.table === table);
  }

  async stop() {
    this.child.stdin.end();
    assert.deepEqual([await this.exited, this.stderr], [0, ""]);
  }

  /** SIGKILL, and a new host on the same folder. */
  async crash(changes) {
    this.child.kill("SIGKILL");
    await this.exited;
    assert.equal(this.stderr, "");
    return startHost({ ...this.options, ...changes });
  }
}

/** `wrapper` is a command that runs the host, such as ["strace", ...]. `programs` is another build's folder. */
export async function startHost(options = {}) {
  const { data = join(temporaryFolder(), "host"), args = [], wrapper = [], programs = build } = options;
  const [program, ...rest] = [...wrapper, join(programs, "jinhua"), "host", "--data", data, ...args];
  const host = new Host(launch(program, rest), { data, args, wrapper });
  started.push(host);
  const status = await host.status();
  assert.ok(status, host.stderr);
  return Object.assign(host, { key: status.key, tables: status.tables });
}

/** Wins and claims whenever it can, and otherwise throws a tile that it has only once. */
export function choose({ legal, view, number }) {
  const isSingle = ({ tile }) => view.seats[number].held.filter((held) => held === tile).length === 1;
  return legal.find((move) => move.act !== "discard" || isSingle(move)) ?? legal[0];
}

export class Table {
  /** The table is not open until `table.opening` has been sent. Its seats have new keys, or `signers`. */
  static async create(id, terms = {}, signers = undefined) {
    signers ??= await Promise.all([0, 1].map(() => generateKeyPair().then(signerFromKeyPair)));
    const table = Object.assign(new Table(), { id, signers, seats: [] });
    for (const seat of [0, 1]) await table.restartSeat(seat);
    table.opening = { type: "open", table: id, hands: 1, ...terms, players: table.seats.map((seat) => seat.offer) };
    return table;
  }

  async restartSeat(seat) {
    const who = { name: ["王芳", "Lin Wei"][seat], account: `000${seat + 1}`, signer: this.signers[seat] };
    this.seats[seat] = await Seat.create({ ...who, primitives: nodePrimitives });
  }

  from(seat, message) {
    return { type: "message", table: this.id, seat, message };
  }

  syncs() {
    return this.seats.map((seat, number) => this.from(number, seat.sync()));
  }

  /** Gives the seats their messages, and returns what they ask for in turn. */
  async deliver(lines) {
    const requests = [];
    for (const { seat, message } of lines.filter((line) => line.table === this.id)) {
      const reply = await this.seats[seat].receive(message);
      if (reply) requests.push(this.from(seat, reply));
    }
    return requests;
  }

  /** Sends requests and delivers the answers, until the seats ask for nothing more. */
  async exchange(host, ...requests) {
    do requests = await this.deliver(await host.ask(...requests));
    while (requests.length);
  }

  /** The next move of the seat that has one, as a request. */
  async move(act) {
    const number = this.seats.findIndex((seat) => seat.legal.length);
    const seat = this.seats[number];
    return seat && this.from(number, await seat.play(seat.legal.find((move) => move.act === act) ?? choose(seat)));
  }

  /** Plays until a seat may make this act, and gives its number; with no act, to the end. */
  async playUntil(host, act) {
    while (!this.seats[0].record) {
      const number = this.seats.findIndex((seat) => seat.legal.some((move) => move.act === act));
      if (number >= 0) return number;
      await this.exchange(host, await this.move());
    }
    assert.equal(act, undefined, `the game ended with no chance of a ${act}`);
  }

  /** Plays to the end, and requires that both seats hold one record, in which nobody is blamed. */
  async finish(host) {
    await this.playUntil(host);
    assert.deepEqual(this.seats[1].record, this.seats[0].record);
    const input = JSON.stringify(this.seats[0].record);
    const verdict = JSON.parse((await jinhua(["verify", "--json", "--trust", host.key, "-"], { input })).stdout);
    assert.ok(verdict.trusted && verdict.wall_checked);
    assert.deepEqual(verdict.findings.filter(({ code }) => code !== "timed_out_win"), []);
    return verdict;
  }
}

/** Runs `use` with a host and a table that has been opened, and plays the game out afterwards. */
export async function withTable(terms, use) {
  const [host, table] = [await startHost(), await Table.create("t1", terms)];
  try {
    await table.exchange(host, table.opening);
    await use(host, table);
    await table.finish(host);
  } finally {
    await host.stop();
  }
}

/** Opens a table and plays it to the end. Gives {table, verdict}. */
export async function playGame(host, id, terms) {
  const table = await Table.create(id, terms);
  await table.exchange(host, table.opening);
  return { table, verdict: await table.finish(host) };
}
