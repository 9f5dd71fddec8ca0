// What the tests of tables share: games with chosen headers, referees' requests, and certified folders.
import assert from "node:assert/strict";
import { join } from "node:path";

import { jinhua, jsonLines, temporaryFolder } from "./harness.mjs";
import { sha256, testKey } from "./keys.mjs";

const testKeys = ["host", ...Array.from({ length: 10 }, (_, n) => `player ${n}`)].map(testKey);
const signers = new Map(testKeys.map(({ key, sign }) => [key, sign]));

function headerText({ id, event, started, note = "", hands, host, players }) {
  const party = ({ key, commit, name }) => `${key} ${commit} ${name}`;
  const seats = players.map((player) => `player ${party(player)}\naccount ${player.account}\n`).join("");
  const game = `id ${id}\nevent ${event}\nstarted ${started}\nnote ${note}\nhands ${hands}\nrules \n`;
  return `jinhua/1\n${game}host ${party(host)}\n${seats}log\n`;
}

function entryLine({ t = 0, act, seat, tile, tiles, salt, points = [], secret }) {
  const words = [tile, tiles?.join("")].filter(Boolean);
  const shown = salt ? [sha256(`${salt} ${words[0]}`).toString("hex")] : words;
  return [t, act, seat, ...shown, ...points, secret].filter((word) => word !== undefined).join(" ");
}

/** A simulated game under the standard rules, signed again with changes to its header. */
export function resigned(original, changes) {
  const record = { ...structuredClone(original), ...changes };
  let link = sha256(headerText(record));
  for (const entry of record.log) {
    link = sha256(link, entryLine(entry));
    const bySeat = ["join", "discard", "chow", "pong", "kong", "win"].includes(entry.act);
    if (entry.sig) entry.sig = signers.get((bySeat ? record.players[entry.seat] : record.host).key)(link);
  }
  return record;
}

/** Records of an event, signed by the vectors' host. */
export async function eventGames(event, count, ...args) {
  return jsonLines(
    (await jinhua(["simulate", "--event", event, "--games", String(count), "--hands", "2", ...args])).stdout,
  );
}

/** Stores the records, and gives each one's {verdict, receipt}. */
export async function upload(daemon, records) {
  const { status, json, text } = await daemon.post("/v1/games", records);
  assert.equal(status, 200, text);
  return json.results;
}

export const signedOff = { referee: "李明", reason: "Heard both players" };

export async function rule(daemon, game, decision) {
  const { status, json, text } = await daemon.post(`/v1/games/${game.verdict.digest}/rulings`, {
    ...signedOff,
    ...decision,
  });
  assert.equal(status, 201, text);
  return json;
}

export function result(event, id, accounts, points) {
  const players = accounts.map((account) => ({ account, name: `Player ${account}` }));
  return { id, event, started: "2027-03-01T20:00:00+08:00", players, points: [points, 0 - points], ...signedOff };
}

export async function attest(daemon, ...results) {
  const { status, json, text } = await daemon.post("/v1/results", { results });
  assert.equal(status, 201, text);
  return json.results;
}

/** Runs `jinhua certify`. Gives {id, folder, bundle}. */
export async function certify(daemon, event, ...args) {
  const folder = join(temporaryFolder(), "table");
  const { status, stdout, stderr } = await daemon.jinhua(["certify", "--event", event, "-o", folder, ...args]);
  assert.equal(status, 0, stderr);
  return { id: stdout.match(/[0-9a-f]{64}/)[0], folder, bundle: join(folder, "bundle.tar.zst") };
}

export const verifierKey = async (daemon) => (await daemon.get("/v1/key", { token: null })).text.trim();

/** Runs `jinhua check` with the daemon's key. */
export const check = async (daemon, ...args) => jinhua(["check", "--key", await verifierKey(daemon), ...args]);
