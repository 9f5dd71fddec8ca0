// Requests that are small to send and costly to serve, and a way to send them from several addresses.
import { once } from "node:events";
import { request } from "node:http";

import { honestGame, zstd } from "./games.mjs";
import { handlessGame } from "./handless.mjs";

export const MiB = 1 << 20;

/** Posts with the admin token from 127.0.0.`client`, and gives {status, length} of the reply. */
export async function postFrom(daemon, client, path, body) {
  const headers = { authorization: `Bearer ${daemon.token}` };
  const sent = request(daemon.url + path, { method: "POST", localAddress: `127.0.0.${client}`, agent: false, headers });
  // A refusal may close the connection while the body is still going out.
  const [response] = await once(sent.on("error", () => {}).end(body), "response");
  let length = 0;
  for await (const chunk of response) length += chunk.length;
  return { status: response.statusCode, length };
}

/** An object whose one member is a list of zeros, of just under so many bytes. */
export const zeros = (member, bytes) => zstd(`{"${member}":[${"0,".repeat(bytes / 2 - 20)}0]}`);

/** The most results that one request may have, in nearly the most bytes. */
export function manyResults() {
  const result = { event: "e", started: "2027-03-01T00:00:00Z", points: [1, -1], referee: "r" };
  const results = Array.from({ length: 10000 }, (_, i) => ({
    ...result,
    id: `g${i}`,
    players: [{ account: `a${i}`, name: "A" }, { account: `b${i}`, name: "B" }],
    reason: "long, ".repeat(100) + i,
  }));
  return zstd(JSON.stringify({ results }));
}

/** Games that share one id, and then copies of the first, each of whose results lists the others. */
export function conflicting(copies) {
  const games = Array.from({ length: 101 }, (_, seed) => handlessGame({ id: "same", seed: String(seed) }));
  return Promise.all([zstd(games.join("\n")), zstd(games[0].repeat(copies))]);
}

/** Transcripts with so many findings each, which all name a player whose name is as long as JSON can make it. */
export async function wordyFindings(copies, findings) {
  const { format, id, started } = (await honestGame()).record;
  const players = [0, 1].map((seat) => ({ name: '"'.repeat(256), account: '"'.repeat(255) + seat }));
  const log = [{ act: "start", seat: 0, tile: "1m" }, { act: "abort" }];
  for (let i = 1; i < findings; i++) log.push({ act: "discard", seat: 0, tile: "1m" });
  return zstd(JSON.stringify({ format, id, started, hands: 1, host: { name: "h" }, players, log }).repeat(copies));
}

/** The same, with enough honest games after them that the limit on findings lets so many through. */
export async function mostFindings() {
  const { line } = await honestGame();
  const copies = Math.ceil(900000 / JSON.parse(line).log.length);
  return Buffer.concat([await wordyFindings(1, 65000), await zstd(line.repeat(copies))]);
}
