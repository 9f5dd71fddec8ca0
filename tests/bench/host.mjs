// Signed moves a second through one `jinhua host` process with its journal on, at 1,000 tables.
//
// Play goes in rounds: the seats of all tables choose and sign while the clock is stopped, and it runs only from the
// first byte sent to the last byte answered. So the figure is the host's alone. Passes are answered but not counted.
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { Seat } from "../../tools/js/jinhua.js";
import { build, jsonLines, launch, temporaryFolder } from "../e2e/harness.mjs";
import { nodePrimitives } from "../e2e/live.mjs";

const TABLES = 1000;
const TIMED_SECONDS = 3;
const HOUR = 3600000;

// The seats take the host's signatures on trust: checking them would only make the driver slower. The empty
// message is their test of the verifier, and a yes to it would have them check every signature themselves.
const primitives = { ...nodePrimitives, verify: (key, message) => message.length > 0 };

function newSeat(account) {
  const { publicKey, privateKey } = generateKeyPairSync("ed25519");
  const key = publicKey.export({ type: "spki", format: "der" }).subarray(-32).toString("hex");
  const signer = { key, sign: (bytes) => sign(null, bytes, privateKey) };
  return Seat.create({ signer, name: account, account, primitives });
}

/** Sends the requests, then a `status`, whose answer comes last. Gives the seconds that took, and the lines. */
function exchange(host, requests) {
  const text = [...requests, { type: "status" }].map((request) => `${JSON.stringify(request)}\n`).join("");
  return new Promise((resolve, reject) => {
    const [chunks, start] = [[], performance.now()];
    const fail = (status) => reject(new Error(`jinhua host exited with ${status}`));
    host.once("exit", fail).stdout.on("data", (chunk) => {
      chunks.push(chunk);
      // Of the lines that these games bring, only a `status` ends in an array.
      if (Buffer.concat(chunks.slice(-2).map((it) => it.subarray(-3))).toString().endsWith("]}\n")) {
        const seconds = (performance.now() - start) / 1000;
        host.off("exit", fail).stdout.removeAllListeners("data");
        resolve({ seconds, lines: jsonLines(Buffer.concat(chunks).toString()) });
      }
    });
    host.stdin.write(text);
  });
}

/** Each seat that may move takes its first choice: a win or a claim if it has one. */
async function answer(tables, lines) {
  const requests = [];
  for (const { type, table, seat, message, reason } of lines) {
    if (type === "error" || message?.refused) throw new Error(reason ?? message.refused.reason);
    if (type !== "message") continue;
    const player = tables[table][seat];
    await player.receive(message);
    if (player.legal.length) requests.push({ type, table, seat, message: await player.play(player.legal[0]) });
  }
  return requests;
}

export async function measure() {
  const host = launch(join(build, "jinhua"), ["host", "--data", join(temporaryFolder(), "host")], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(host.stdout, "data");
  const tables = {};
  for (let table = 0; table < TABLES; table++) tables[table] = [await newSeat("0001"), await newSeat("0002")];
  const terms = { type: "open", hands: 8, join_ms: HOUR, turn_ms: HOUR, claim_ms: HOUR };
  const openings = Object.entries(tables).map(([table, seats]) => ({
    ...terms,
    table,
    players: seats.map((seat) => seat.offer),
  }));

  let [{ lines }, moves, seconds] = [await exchange(host, openings), 0, 0];
  while (seconds < TIMED_SECONDS) {
    const requests = await answer(tables, lines);
    const round = await exchange(host, requests);
    moves += requests.filter(({ message }) => message.type === "move").length;
    seconds += round.seconds;
    lines = round.lines;
  }
  host.stdin.end();
  await once(host, "exit");
  return { tables: lines.at(-1).tables.length, movesPerSecond: Math.round(moves / seconds) };
}
