// A small game server. It pairs players and carries their messages; `jinhua host` does everything about mahjong.
// Run as: node server.mjs JINHUA DATA_FOLDER HOST_KEY_FILE
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createInterface } from "node:readline";

const [jinhua, data, keyFile] = process.argv.slice(2);
const host = spawn(jinhua, ["host", "--data", data, "--host-key", keyFile, "--name", "Example club"], {
  stdio: ["pipe", "pipe", "inherit"],
});
/** Always through JSON.stringify, so that what a player sends stays inside its member. @param {object} request */
const tellHost = (request) => host.stdin.write(`${JSON.stringify(request)}\n`);

/** @typedef {{offer: unknown, stream: import("node:http").ServerResponse, table?: string, seat?: number}} Player */
/** By ticket, which stands in for a login. @type {Map<string, Player>} */
const players = new Map();
/** @type {Map<string, Player[]>} */
const tables = new Map();
/** @type {Player[]} */
const waiting = [];

/** Answers with a ticket, then with each of the seat's messages on a line. @param {Player} player */
function sitDown(player) {
  const ticket = randomUUID();
  players.set(ticket, player);
  player.stream.on("close", () => players.delete(ticket));
  player.stream.writeHead(200, { ticket }).flushHeaders();
  if (waiting.push(player) < 2) return;
  const [table, pair] = [randomUUID(), waiting.splice(0)];
  pair.forEach((each, seat) => Object.assign(each, { table, seat }));
  tables.set(table, pair);
  // People need some seconds to read a settlement screen. The example's bots do not.
  const terms = { event: "example", hands: 2, pause_ms: 100 };
  tellHost({ type: "open", table, ...terms, players: pair.map((each) => each.offer) });
}

createInterface({ input: host.stdout }).on("line", (line) => {
  const { type, table, seat, message, reason } = JSON.parse(line);
  if (type === "message") tables.get(table)?.[seat].stream.write(`${JSON.stringify(message)}\n`);
  if (type === "error") console.error(`jinhua host: ${reason}`);
  if (type === "finished" || type === "abandoned") {
    tables.get(table)?.forEach((player) => player.stream.end());
    tables.delete(table);
  }
  // A real server pays the game out first, once for each table. Until this, every start of the host repeats the line.
  if (type === "finished" && host.stdin.writable) tellHost({ type: "ack", table });
});

/** @param {import("node:http").IncomingMessage} request */
async function readJson(request) {
  let body = "";
  for await (const text of request.setEncoding("utf8")) if ((body += text).length > 4096) throw new Error("too long");
  return JSON.parse(body);
}

const server = createServer(async (request, response) => {
  const body = await readJson(request).catch(() => undefined);
  const player = players.get(String(request.headers.ticket));
  if (body && request.url === "/sit") return sitDown({ offer: body, stream: response });
  if (!body || !player?.table) return void response.writeHead(400).end();
  // The server says which seat is speaking. The player does not.
  tellHost({ type: "message", table: player.table, seat: player.seat, message: body });
  response.writeHead(204).end();
});
server.listen(0, "127.0.0.1", () => {
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.error(`listening on http://127.0.0.1:${port}`);
});
host.on("exit", (status) => process.exit(status ?? 1));
process.on("SIGTERM", () => host.stdin.end());
